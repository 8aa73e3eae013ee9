# yaml-language-server: $schema=../part.schema.json
kind: Camera
description: Board camera on a foot, looking along +X. Figures are typical of its class.
mass_kg: 0.02
power_w: 0.8
rate_hz: 15
pixels: [640, 480]
fov_rad: 1.085
origin_m: [0.014, 0, 0.022]
bodies:
  - {name: board, box: [0.0016, 0.03, 0.03], pos: [0, 0, 0.022], color: [0.05, 0.42, 0.2]}
  - {name: foot, box: [0.016, 0.03, 0.007], pos: [0, 0, 0.0035], color: [0.2, 0.21, 0.23]}
  - {name: lens, cylinder: {radius_m: 0.007, length_m: 0.012}, pos: [0.0068, 0, 0.022], rpy: [0, 1.5708, 0], color: [0.03, 0.03, 0.03]}
