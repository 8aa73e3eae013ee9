# yaml-language-server: $schema=../part.schema.json
kind: Caster
description: 25 mm ball caster that stands 40 mm tall. Figures are typical of its class.
mass_kg: 0.05
bodies:
  - {name: ball, sphere: {radius_m: 0.0125}, pos: [0, 0.0275, 0], color: [0.72, 0.73, 0.76]}
  - {name: cup, cylinder: {radius_m: 0.014375, length_m: 0.03}, pos: [0, 0.015, 0], rpy: [1.5707963268, 0, 0], color: [0.2, 0.21, 0.23]}
  - {name: flange, slab: {points: [[-0.01625, 0], [0.01625, 0]], height_m: 0.002, round_m: 0.00875}, pos: [0, 0.001, 0], rpy: [1.5707963268, 0, 0], color: [0.2, 0.21, 0.23]}
