# yaml-language-server: $schema=../part.schema.json
kind: Force_torque
description: Six-axis force and torque sensor, with the tool on top. Figures are typical of its class.
mass_kg: 0.09
power_w: 1.5
rate_hz: 100
origin_m: [0, 0, 0.016]
bodies:
  - {name: body, cylinder: {radius_m: 0.0225, length_m: 0.012}, pos: [0, 0, 0.006], color: [0.6, 0.61, 0.63]}
  - {name: flange, cylinder: {radius_m: 0.02, length_m: 0.004}, pos: [0, 0, 0.014], color: [0.08, 0.2, 0.55]}
connectors:
  top: {pos: [0, 0, 0.016], dir: [0, 0, 1]}
