# yaml-language-server: $schema=../part.schema.json
kind: Component
description: Two-plate arm link, 140 mm between its pivots. Figures are typical of its class.
mass_kg: 0.06
connectors:
  root: {pos: [0, 0, 0], dir: [0, 1, 0]}
  tip: {pos: [0, 0, 0.14], dir: [0, 1, 0]}
bodies:
  - {name: plate, slab: {points: [[0, 0], [0, 0.14]], height_m: 0.005, round_m: 0.014}, pos: [0, 0.019, 0], rpy: [1.5707963268, 0, 0], mirror: [y], color: [0.92, 0.92, 0.9]}
  - {name: spacer, box: [0.014, 0.033, 0.03], pos: [0, 0, 0.07], color: [0.2, 0.21, 0.23]}
  - {name: pin, cylinder: {radius_m: 0.004, length_m: 0.056}, rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
