# yaml-language-server: $schema=../part.schema.json
kind: Lidar
description: Spinning 2D lidar, 12 m. Figures are typical of its class.
mass_kg: 0.11
power_w: 2
rate_hz: 10
range_m: [0.12, 12]
samples: 360
origin_m: [0, 0, 0.031]
bodies:
  - {name: base, slab: {points: [[0.018, 0.018], [-0.018, 0.018], [-0.018, -0.018], [0.018, -0.018]], height_m: 0.02, round_m: 0.009}, pos: [0, 0, 0.01], color: [0.03, 0.03, 0.03]}
  - {name: head, lathe: {profile: [[0, 0.02], [0.025, 0.02], [0.024, 0.038], [0.021, 0.041], [0, 0.041]]}, color: [0.2, 0.21, 0.23]}
  - {name: lens, cylinder: {radius_m: 0.004, length_m: 0.004}, pos: [0.0225, 0.006, 0.031], rpy: [0, 1.5708, 0], mirror: [y], color: [0.75, 0.1, 0.08]}
