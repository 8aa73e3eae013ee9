# yaml-language-server: $schema=../part.schema.json
kind: Component
description: Two-plate arm link, 120 mm between its pivots. Figures are typical of its class.
mass_kg: 0.05
connectors:
  root: {pos: [0, 0, 0], dir: [0, 1, 0]}
  tip: {pos: [0, 0, 0.12], dir: [0, 1, 0]}
bodies:
  - {name: plate, slab: {points: [[0, 0], [0, 0.12]], height_m: 0.005, round_m: 0.014}, pos: [0, 0.0135, 0], rpy: [1.5707963268, 0, 0], mirror: [y], color: [0.95, 0.45, 0.08]}
  - {name: spacer, box: [0.014, 0.022, 0.03], pos: [0, 0, 0.06], color: [0.2, 0.21, 0.23]}
  - {name: pin, cylinder: {radius_m: 0.004, length_m: 0.045}, rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
