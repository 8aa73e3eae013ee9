# yaml-language-server: $schema=../part.schema.json
kind: Component
description: Slotted square aluminium extrusion of any size that stands on its end, as a mast does. Figures are typical of its class.
density_kg_m3: 2700
parameters:
  length: {default: 0.2, least: 0.01, most: 3, handle: [0, 0, length]}
  width: {default: 0.02, least: 0.01, most: 0.1, description: Of each side, handle: [width / 2, 0, length / 2]}
connectors:
  top: {pos: [0, 0, length], dir: [0, 0, 1]}
bodies:
  - {name: corner, box: [0.27 * width, 0.27 * width, length], pos: [0.365 * width, 0.365 * width, length / 2], mirror: [x, y], color: [0.72, 0.73, 0.76]}
  - {name: core, box: [0.3 * width, 0.3 * width, length], pos: [0, 0, length / 2], color: [0.5, 0.51, 0.54]}
  - {name: web, box: [0.2 * width, 0.08 * width, length], pos: [0.19 * width, 0.19 * width, length / 2], rpy: [0, 0, pi / 4], mirror: [x, y], color: [0.5, 0.51, 0.54]}
