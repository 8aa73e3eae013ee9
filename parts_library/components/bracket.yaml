# yaml-language-server: $schema=../part.schema.json
kind: Component
description: Aluminium angle bracket, 40 mm a side. Figures are typical of its class.
mass_kg: 0.015
connectors:
  face: {pos: [-0.02, 0, 0.025], dir: [-1, 0, 0]}
bodies:
  - {name: foot, box: [0.04, 0.025, 0.003], pos: [0, 0, 0.0015], color: [0.72, 0.73, 0.76]}
  - {name: upright, box: [0.003, 0.025, 0.037], pos: [-0.0185, 0, 0.0215], color: [0.72, 0.73, 0.76]}
