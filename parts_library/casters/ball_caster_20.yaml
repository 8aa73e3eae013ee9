# yaml-language-server: $schema=../part.schema.json
kind: Caster
description: 20 mm ball caster that stands 30 mm tall. Figures are typical of its class.
mass_kg: 0.035
bodies:
  - {name: ball, sphere: {radius_m: 0.01}, pos: [0, 0.02, 0], color: [0.72, 0.73, 0.76]}
  - {name: cup, cylinder: {radius_m: 0.0115, length_m: 0.022}, pos: [0, 0.011, 0], rpy: [1.5707963268, 0, 0], color: [0.2, 0.21, 0.23]}
  - {name: flange, slab: {points: [[-0.013, 0], [0.013, 0]], height_m: 0.002, round_m: 0.007}, pos: [0, 0.001, 0], rpy: [1.5707963268, 0, 0], color: [0.2, 0.21, 0.23]}
