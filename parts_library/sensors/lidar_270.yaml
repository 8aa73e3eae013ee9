# yaml-language-server: $schema=../part.schema.json
kind: Lidar
description: 2D lidar that sweeps 270 degrees about +X, 10 m. Figures are typical of its class.
mass_kg: 0.13
power_w: 3.6
rate_hz: 40
range_m: [0.06, 10]
samples: 1081
fov_rad: 4.712389
origin_m: [0, 0, 0.047]
bodies:
  - {name: base, box: [0.05, 0.05, 0.035], pos: [0, 0, 0.0175], color: [0.2, 0.21, 0.23]}
  - {name: window, lathe: {profile: [[0, 0.035], [0.023, 0.035], [0.02, 0.06], [0, 0.06]]}, color: [0.03, 0.03, 0.03]}
  - {name: cap, cylinder: {radius_m: 0.021, length_m: 0.01}, pos: [0, 0, 0.065], color: [0.85, 0.4, 0.08]}
