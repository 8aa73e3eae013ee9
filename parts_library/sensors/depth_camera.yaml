# yaml-language-server: $schema=../part.schema.json
kind: Depth_camera
description: Stereo depth and colour camera, looking along +X, 10 m. Figures are typical of its class.
mass_kg: 0.075
power_w: 2.5
rate_hz: 15
pixels: [640, 480]
fov_rad: 1.5
range_m: [0.2, 10]
origin_m: [0.0145, 0, 0.0125]
bodies:
  - {name: case, box: [0.025, 0.09, 0.025], pos: [0, 0, 0.0125], color: [0.6, 0.61, 0.63]}
  - {name: lens, cylinder: {radius_m: 0.006, length_m: 0.001}, pos: [0.013, -0.028, 0.0125], rpy: [0, 1.5708, 0], repeat: {count: 3, step: [0, 0.028, 0]}, color: [0.03, 0.03, 0.03]}
