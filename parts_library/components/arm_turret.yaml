# yaml-language-server: $schema=../part.schema.json
kind: Component
description: Turning shoulder fork of a desk arm. Figures are typical of its class.
mass_kg: 0.08
connectors:
  root: {pos: [0, 0, 0], dir: [0, 0, 1]}
  tip: {pos: [0, 0, 0.04], dir: [0, 1, 0]}
bodies:
  - {name: disc, cylinder: {radius_m: 0.033, length_m: 0.008}, pos: [0, 0, 0.004], color: [0.95, 0.45, 0.08]}
  - {name: cheek, slab: {points: [[-0.008, 0.022], [0.008, 0.022], [0, 0.04]], height_m: 0.005, round_m: 0.016}, pos: [0, 0.0245, 0], rpy: [1.5707963268, 0, 0], mirror: [y], color: [0.95, 0.45, 0.08]}
