# yaml-language-server: $schema=../part.schema.json
kind: Standard
description: 200 mm wheel with a rubber tyre. Figures are typical of its class.
mass_kg: 0.75
bodies:
  - {name: tyre, lathe: {profile: [[0.078, -0.025], [0.094, -0.025], [0.1, -0.015], [0.1, 0.015], [0.094, 0.025], [0.078, 0.025]]}, rpy: [1.5707963268, 0, 0], color: [0.06, 0.06, 0.07]}
  - {name: rim, lathe: {profile: [[0.068, -0.0225], [0.078, -0.0225], [0.078, 0.0225], [0.068, 0.0225]]}, rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
  - {name: spoke, box: [0.052, 0.025, 0.014], pos: [0.044, 0, 0], repeat: {count: 8, around: [0, 1, 0]}, color: [0.72, 0.73, 0.76]}
  - {name: hub, cylinder: {radius_m: 0.02, length_m: 0.045}, rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
