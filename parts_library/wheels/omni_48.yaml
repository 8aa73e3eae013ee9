# yaml-language-server: $schema=../part.schema.json
kind: Omni_wheel
description: 48 mm omni wheel with two rows of rollers. Figures are typical of its class.
mass_kg: 0.04
radius_m: 0.024
bodies:
  - {name: disc, cylinder: {radius_m: 0.01728, length_m: 0.0168}, rpy: [1.5707963268, 0, 0], color: [0.1, 0.33, 0.7]}
  - {name: hub, cylinder: {radius_m: 0.0048, length_m: 0.0216}, rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
  - {name: outer_roller, lathe: {profile: [[0, -0.00792], [0.00343, -0.00792], [0.004459, -0.00396], [0.0048, 0], [0.004459, 0.00396], [0.00343, 0.00792], [0, 0.00792]], segments: 12}, pos: [0.0192, 0.00528, 0], repeat: {count: 6, around: [0, 1, 0]}, color: [0.06, 0.06, 0.07]}
  - {name: inner_roller, lathe: {profile: [[0, -0.00792], [0.00343, -0.00792], [0.004459, -0.00396], [0.0048, 0], [0.004459, 0.00396], [0.00343, 0.00792], [0, 0.00792]], segments: 12}, pos: [0, -0.00528, 0.0192], rpy: [0, 1.5707963268, 0], repeat: {count: 6, around: [0, 1, 0]}, color: [0.06, 0.06, 0.07]}
