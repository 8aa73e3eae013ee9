# yaml-language-server: $schema=../part.schema.json
kind: Standard
description: 125 mm wheel with a rubber tyre. Figures are typical of its class.
mass_kg: 0.24
bodies:
  - {name: tyre, lathe: {profile: [[0.04875, -0.016], [0.05875, -0.016], [0.0625, -0.0096], [0.0625, 0.0096], [0.05875, 0.016], [0.04875, 0.016]]}, rpy: [1.5707963268, 0, 0], color: [0.06, 0.06, 0.07]}
  - {name: rim, lathe: {profile: [[0.0425, -0.0144], [0.04875, -0.0144], [0.04875, 0.0144], [0.0425, 0.0144]]}, rpy: [1.5707963268, 0, 0], color: [0.75, 0.1, 0.08]}
  - {name: spoke, box: [0.0325, 0.016, 0.00875], pos: [0.0275, 0, 0], repeat: {count: 6, around: [0, 1, 0]}, color: [0.75, 0.1, 0.08]}
  - {name: hub, cylinder: {radius_m: 0.0125, length_m: 0.0288}, rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
