# yaml-language-server: $schema=../part.schema.json
kind: Mecanum
description: 60 mm mecanum wheel for the front right or rear left. Figures are typical of its class.
mass_kg: 0.085
radius_m: 0.03
grip_angle_rad: 0.7854
bodies:
  - {name: plate, cylinder: {radius_m: 0.024, length_m: 0.0018}, pos: [0, 0.0111, 0], rpy: [1.5707963268, 0, 0], mirror: [y], color: [0.95, 0.76, 0.1]}
  - {name: hub, cylinder: {radius_m: 0.009, length_m: 0.0252}, rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
  - {name: roller, lathe: {profile: [[0, -0.0126], [0.003884, -0.0126], [0.005337, -0.0063], [0.0057, 0], [0.005337, 0.0063], [0.003884, 0.0126], [0, 0.0126]], segments: 12}, pos: [0, 0, -0.0243], rpy: [0, 1.5707963268, 0.7854], repeat: {count: 10, around: [0, 1, 0]}, color: [0.06, 0.06, 0.07]}
