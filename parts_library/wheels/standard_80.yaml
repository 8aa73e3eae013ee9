# yaml-language-server: $schema=../part.schema.json
kind: Standard
description: 80 mm wheel with a rubber tyre. Figures are typical of its class.
mass_kg: 0.06
bodies:
  - {name: tyre, lathe: {profile: [[0.0312, -0.012], [0.0376, -0.012], [0.04, -0.0072], [0.04, 0.0072], [0.0376, 0.012], [0.0312, 0.012]]}, rpy: [1.5707963268, 0, 0], color: [0.06, 0.06, 0.07]}
  - {name: rim, lathe: {profile: [[0.0272, -0.0108], [0.0312, -0.0108], [0.0312, 0.0108], [0.0272, 0.0108]]}, rpy: [1.5707963268, 0, 0], color: [0.95, 0.45, 0.08]}
  - {name: spoke, box: [0.0208, 0.012, 0.0056], pos: [0.0176, 0, 0], repeat: {count: 5, around: [0, 1, 0]}, color: [0.95, 0.45, 0.08]}
  - {name: hub, cylinder: {radius_m: 0.008, length_m: 0.0216}, rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
