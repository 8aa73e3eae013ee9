# yaml-language-server: $schema=../part.schema.json
kind: Gps
description: Satellite receiver with a patch antenna on top. Figures are typical of its class.
mass_kg: 0.018
power_w: 0.15
rate_hz: 5
origin_m: [0, 0, 0.006]
bodies:
  - {name: board, box: [0.036, 0.028, 0.002], pos: [0, 0, 0.001], color: [0.08, 0.2, 0.55]}
  - {name: antenna, box: [0.025, 0.025, 0.004], pos: [0, 0, 0.004], color: [0.8, 0.68, 0.55]}
