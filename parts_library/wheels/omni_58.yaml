# yaml-language-server: $schema=../part.schema.json
kind: Omni_wheel
description: 58 mm omni wheel with two rows of rollers. Figures are typical of its class.
mass_kg: 0.06
radius_m: 0.029
bodies:
  - {name: disc, cylinder: {radius_m: 0.02088, length_m: 0.0203}, rpy: [1.5707963268, 0, 0], color: [0.05, 0.5, 0.52]}
  - {name: hub, cylinder: {radius_m: 0.0058, length_m: 0.0261}, rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
  - {name: outer_roller, lathe: {profile: [[0, -0.00957], [0.004145, -0.00957], [0.005388, -0.004785], [0.0058, 0], [0.005388, 0.004785], [0.004145, 0.00957], [0, 0.00957]], segments: 12}, pos: [0.0232, 0.00638, 0], repeat: {count: 6, around: [0, 1, 0]}, color: [0.06, 0.06, 0.07]}
  - {name: inner_roller, lathe: {profile: [[0, -0.00957], [0.004145, -0.00957], [0.005388, -0.004785], [0.0058, 0], [0.005388, 0.004785], [0.004145, 0.00957], [0, 0.00957]], segments: 12}, pos: [0, -0.00638, 0.0232], rpy: [0, 1.5707963268, 0], repeat: {count: 6, around: [0, 1, 0]}, color: [0.06, 0.06, 0.07]}
