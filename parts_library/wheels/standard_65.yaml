# yaml-language-server: $schema=../part.schema.json
kind: Standard
description: 65 mm wheel with a rubber tyre. Figures are typical of its class.
mass_kg: 0.035
bodies:
  - {name: tyre, lathe: {profile: [[0.02535, -0.013], [0.03055, -0.013], [0.0325, -0.0078], [0.0325, 0.0078], [0.03055, 0.013], [0.02535, 0.013]]}, rpy: [1.5707963268, 0, 0], color: [0.06, 0.06, 0.07]}
  - {name: rim, lathe: {profile: [[0.0221, -0.0117], [0.02535, -0.0117], [0.02535, 0.0117], [0.0221, 0.0117]]}, rpy: [1.5707963268, 0, 0], color: [0.95, 0.76, 0.1]}
  - {name: spoke, box: [0.0169, 0.013, 0.00455], pos: [0.0143, 0, 0], repeat: {count: 5, around: [0, 1, 0]}, color: [0.95, 0.76, 0.1]}
  - {name: hub, cylinder: {radius_m: 0.0065, length_m: 0.0234}, rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
