# yaml-language-server: $schema=../part.schema.json
kind: Component
description: Aluminium L-bracket of any size. Figures are typical of its class.
density_kg_m3: 2700
parameters:
  length: {default: 0.04, least: 2 * thickness, most: 1, description: Of its foot, handle: [length / 2, 0, thickness]}
  height: {default: 0.04, least: 2 * thickness, most: 1, handle: [-length / 2, 0, height]}
  width: {default: 0.025, least: 0.005, most: 3, handle: [0, width / 2, thickness]}
  thickness: {default: 0.003, least: 0.0005, most: 0.03}
connectors:
  face: {pos: [-length / 2, 0, (height + thickness) / 2], dir: [-1, 0, 0]}
bodies:
  - {name: foot, box: [length, width, thickness], pos: [0, 0, thickness / 2], color: [0.72, 0.73, 0.76]}
  - {name: upright, box: [thickness, width, height - thickness], pos: [(thickness - length) / 2, 0, (height + thickness) / 2], color: [0.72, 0.73, 0.76]}
