# yaml-language-server: $schema=../part.schema.json
kind: Lidar
description: Spinning 3D lidar, 16 channels over 30 degrees, 100 m. Figures are typical of its class.
mass_kg: 0.83
power_w: 8
rate_hz: 10
range_m: [0.4, 100]
samples: 900
channels: 16
vertical_fov_rad: 0.523599
origin_m: [0, 0, 0.038]
bodies:
  - {name: base, cylinder: {radius_m: 0.052, length_m: 0.02}, pos: [0, 0, 0.01], color: [0.6, 0.61, 0.63]}
  - {name: window, cylinder: {radius_m: 0.05, length_m: 0.036}, pos: [0, 0, 0.038], color: [0.03, 0.05, 0.1]}
  - {name: cap, cylinder: {radius_m: 0.052, length_m: 0.016}, pos: [0, 0, 0.064], color: [0.6, 0.61, 0.63]}
