# yaml-language-server: $schema=../part.schema.json
kind: Component
description: Single-board computer, 85 by 56 mm. Figures are typical of its class.
mass_kg: 0.046
power_w: 5
bodies:
  - {name: board, slab: {points: [[0.0395, 0.025], [-0.0395, 0.025], [-0.0395, -0.025], [0.0395, -0.025]], height_m: 0.0016, round_m: 0.003}, pos: [0, 0, 0.0048], color: [0.05, 0.42, 0.2]}
  - {name: standoff, cylinder: {radius_m: 0.002, length_m: 0.004}, pos: [0.038, 0.024, 0.002], mirror: [x, y], color: [0.78, 0.6, 0.22]}
  - {name: port, box: [0.018, 0.014, 0.014], pos: [0.035, -0.018, 0.0126], repeat: {count: 3, step: [0, 0.018, 0]}, color: [0.72, 0.73, 0.76]}
  - {name: processor, box: [0.015, 0.015, 0.002], pos: [-0.01, 0, 0.0066], color: [0.72, 0.73, 0.76]}
  - {name: header, box: [0.05, 0.005, 0.008], pos: [-0.01, 0.024, 0.0096], color: [0.03, 0.03, 0.03]}
