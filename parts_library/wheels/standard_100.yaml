# yaml-language-server: $schema=../part.schema.json
kind: Standard
description: 100 mm wheel with a rubber tyre. Figures are typical of its class.
mass_kg: 0.11
bodies:
  - {name: tyre, lathe: {profile: [[0.039, -0.012], [0.047, -0.012], [0.05, -0.0072], [0.05, 0.0072], [0.047, 0.012], [0.039, 0.012]]}, rpy: [1.5707963268, 0, 0], color: [0.06, 0.06, 0.07]}
  - {name: rim, lathe: {profile: [[0.034, -0.0108], [0.039, -0.0108], [0.039, 0.0108], [0.034, 0.0108]]}, rpy: [1.5707963268, 0, 0], color: [0.1, 0.33, 0.7]}
  - {name: spoke, box: [0.026, 0.012, 0.007], pos: [0.022, 0, 0], repeat: {count: 6, around: [0, 1, 0]}, color: [0.1, 0.33, 0.7]}
  - {name: hub, cylinder: {radius_m: 0.01, length_m: 0.0216}, rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
