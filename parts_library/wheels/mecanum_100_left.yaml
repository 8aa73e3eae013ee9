# yaml-language-server: $schema=../part.schema.json
kind: Mecanum
description: 100 mm mecanum wheel for the front left or rear right. Figures are typical of its class.
mass_kg: 0.38
radius_m: 0.05
grip_angle_rad: -0.7854
bodies:
  - {name: plate, cylinder: {radius_m: 0.04, length_m: 0.003}, pos: [0, 0.0185, 0], rpy: [1.5707963268, 0, 0], mirror: [y], color: [0.72, 0.73, 0.76]}
  - {name: hub, cylinder: {radius_m: 0.015, length_m: 0.042}, rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
  - {name: roller, lathe: {profile: [[0, -0.021], [0.006473, -0.021], [0.008895, -0.0105], [0.0095, 0], [0.008895, 0.0105], [0.006473, 0.021], [0, 0.021]], segments: 12}, pos: [0, 0, -0.0405], rpy: [0, 1.5707963268, -0.7854], repeat: {count: 10, around: [0, 1, 0]}, color: [0.06, 0.06, 0.07]}
