# yaml-language-server: $schema=../part.schema.json
kind: Track
description: The mirror image of track_unit, for a right side whose motor is at the front too. Figures are typical of its class.
mass_kg: 0.18
belt: {travel_per_turn_m: 0.1935, width_m: 0.03, run: {from: [0, 0, -0.035], to: [0.16, 0, -0.035]}}
bodies:
  - {name: belt, slab: {points: [[0, 0], [0.16, 0]], height_m: 0.03, round_m: 0.0329, wall_m: 0.0042}, rpy: [1.5707963268, 0, 0], color: [0.06, 0.06, 0.07]}
  - {name: lug, box: [0.006667, 0.03, 0.0042], pos: [0, 0, 0.0329], repeat: {count: 13, step: [0.013333, 0, 0]}, mirror: [z], color: [0.06, 0.06, 0.07]}
  - {name: sprocket, cylinder: {radius_m: 0.0238, length_m: 0.018}, rpy: [1.5707963268, 0, 0], color: [0.95, 0.45, 0.08]}
  - {name: tooth, box: [0.007, 0.018, 0.0056], pos: [0.0252, 0, 0], repeat: {count: 10, around: [0, 1, 0]}, color: [0.95, 0.45, 0.08]}
  - {name: idler, cylinder: {radius_m: 0.0287, length_m: 0.018}, pos: [0.16, 0, 0], rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
  - {name: road_wheel, cylinder: {radius_m: 0.014, length_m: 0.018}, pos: [0.0512, 0, -0.0147], rpy: [1.5707963268, 0, 0], repeat: {count: 3, step: [0.0288, 0, 0]}, color: [0.72, 0.73, 0.76]}
  - {name: frame, box: [0.16, 0.024, 0.0105], pos: [0.08, 0, 0], color: [0.2, 0.21, 0.23]}
