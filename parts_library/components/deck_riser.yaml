# yaml-language-server: $schema=../part.schema.json
kind: Component
description: Platform on four posts that lifts a sensor 50 mm. Figures are typical of its class.
mass_kg: 0.04
connectors:
  top: {pos: [0, 0, 0.05], dir: [0, 0, 1]}
bodies:
  - {name: plate, slab: {points: [[0.019, 0.029], [-0.019, 0.029], [-0.019, -0.029], [0.019, -0.029]], height_m: 0.003, round_m: 0.006}, pos: [0, 0, 0.0485], color: [0.2, 0.21, 0.23]}
  - {name: post, cylinder: {radius_m: 0.0025, length_m: 0.047}, pos: [0.019, 0.029, 0.0235], mirror: [x, y], color: [0.78, 0.6, 0.22]}
