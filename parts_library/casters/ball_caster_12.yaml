# yaml-language-server: $schema=../part.schema.json
kind: Caster
description: 12 mm ball caster that stands 20 mm tall. Figures are typical of its class.
mass_kg: 0.01
bodies:
  - {name: ball, sphere: {radius_m: 0.006}, pos: [0, 0.014, 0], color: [0.72, 0.73, 0.76]}
  - {name: cup, cylinder: {radius_m: 0.0069, length_m: 0.0152}, pos: [0, 0.0076, 0], rpy: [1.5707963268, 0, 0], color: [0.2, 0.21, 0.23]}
  - {name: flange, slab: {points: [[-0.0078, 0], [0.0078, 0]], height_m: 0.002, round_m: 0.0042}, pos: [0, 0.001, 0], rpy: [1.5707963268, 0, 0], color: [0.2, 0.21, 0.23]}
