# yaml-language-server: $schema=../part.schema.json
kind: Track
description: Rubber track with a 360 mm run behind its sprocket. Figures are typical of its class.
mass_kg: 1.3
belt: {travel_per_turn_m: 0.387, width_m: 0.06, run: {from: [-0.36, 0, -0.07], to: [0, 0, -0.07]}}
bodies:
  - {name: belt, slab: {points: [[0, 0], [-0.36, 0]], height_m: 0.06, round_m: 0.0658, wall_m: 0.0084}, rpy: [1.5707963268, 0, 0], color: [0.06, 0.06, 0.07]}
  - {name: lug, box: [0.015, 0.06, 0.0084], pos: [0, 0, 0.0658], repeat: {count: 13, step: [-0.03, 0, 0]}, mirror: [z], color: [0.06, 0.06, 0.07]}
  - {name: sprocket, cylinder: {radius_m: 0.0476, length_m: 0.036}, rpy: [1.5707963268, 0, 0], color: [0.95, 0.45, 0.08]}
  - {name: tooth, box: [0.014, 0.036, 0.0112], pos: [0.0504, 0, 0], repeat: {count: 10, around: [0, 1, 0]}, color: [0.95, 0.45, 0.08]}
  - {name: idler, cylinder: {radius_m: 0.0574, length_m: 0.036}, pos: [-0.36, 0, 0], rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
  - {name: road_wheel, cylinder: {radius_m: 0.028, length_m: 0.036}, pos: [-0.1152, 0, -0.0294], rpy: [1.5707963268, 0, 0], repeat: {count: 3, step: [-0.0648, 0, 0]}, color: [0.72, 0.73, 0.76]}
  - {name: frame, box: [0.36, 0.048, 0.021], pos: [-0.18, 0, 0], color: [0.2, 0.21, 0.23]}
