# yaml-language-server: $schema=../part.schema.json
kind: Component
description: Aluminium plate of any size. Figures are typical of its class.
density_kg_m3: 2700
parameters:
  length: {default: 0.1, least: 0.005, most: 3, handle: [length / 2, 0, thickness]}
  width: {default: 0.08, least: 0.005, most: 3, handle: [0, width / 2, thickness]}
  thickness: {default: 0.003, least: 0.0005, most: 0.1, handle: [0, 0, thickness]}
connectors:
  top: {pos: [0, 0, thickness], dir: [0, 0, 1]}
bodies:
  - {name: plate, box: [length, width, thickness], pos: [0, 0, thickness / 2], color: [0.72, 0.73, 0.76]}
