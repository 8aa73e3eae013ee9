# yaml-language-server: $schema=../part.schema.json
kind: Mecanum
description: 80 mm mecanum wheel for the front right or rear left. Figures are typical of its class.
mass_kg: 0.14
radius_m: 0.04
grip_angle_rad: 0.7854
bodies:
  - {name: plate, cylinder: {radius_m: 0.032, length_m: 0.0024}, pos: [0, 0.0148, 0], rpy: [1.5707963268, 0, 0], mirror: [y], color: [0.95, 0.76, 0.1]}
  - {name: hub, cylinder: {radius_m: 0.012, length_m: 0.0336}, rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
  - {name: roller, lathe: {profile: [[0, -0.0168], [0.005178, -0.0168], [0.007116, -0.0084], [0.0076, 0], [0.007116, 0.0084], [0.005178, 0.0168], [0, 0.0168]], segments: 12}, pos: [0, 0, -0.0324], rpy: [0, 1.5707963268, 0.7854], repeat: {count: 10, around: [0, 1, 0]}, color: [0.06, 0.06, 0.07]}
