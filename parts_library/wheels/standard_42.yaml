# yaml-language-server: $schema=../part.schema.json
kind: Standard
description: 42 mm wheel with a rubber tyre. Figures are typical of its class.
mass_kg: 0.018
bodies:
  - {name: tyre, lathe: {profile: [[0.01638, -0.009], [0.01974, -0.009], [0.021, -0.0054], [0.021, 0.0054], [0.01974, 0.009], [0.01638, 0.009]]}, rpy: [1.5707963268, 0, 0], color: [0.06, 0.06, 0.07]}
  - {name: rim, lathe: {profile: [[0.01428, -0.0081], [0.01638, -0.0081], [0.01638, 0.0081], [0.01428, 0.0081]]}, rpy: [1.5707963268, 0, 0], color: [0.92, 0.92, 0.9]}
  - {name: spoke, box: [0.01092, 0.009, 0.00294], pos: [0.00924, 0, 0], repeat: {count: 3, around: [0, 1, 0]}, color: [0.92, 0.92, 0.9]}
  - {name: hub, cylinder: {radius_m: 0.0042, length_m: 0.0162}, rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
