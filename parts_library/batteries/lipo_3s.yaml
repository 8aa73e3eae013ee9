# yaml-language-server: $schema=../part.schema.json
kind: Battery
description: 3-cell lithium-polymer pack, 2200 mAh. Figures are typical of its class.
mass_kg: 0.18
voltage_v: [9.9, 12.6]
capacity_ah: 2.2
bodies:
  - {name: pack, slab: {points: [[0.013, 0.0485], [-0.013, 0.0485], [-0.013, -0.0485], [0.013, -0.0485]], height_m: 0.024, round_m: 0.004}, pos: [0, 0, 0.012], color: [0.1, 0.33, 0.7]}
  - {name: label, box: [0.0204, 0.0525, 0.0006], pos: [0, 0, 0.024], color: [0.92, 0.92, 0.9]}
  - {name: lead, cylinder: {radius_m: 0.0018, length_m: 0.012}, pos: [0.003, 0.0575, 0.012], rpy: [1.5707963268, 0, 0], mirror: [x], color: [0.75, 0.1, 0.08]}
  - {name: plug, box: [0.014, 0.008, 0.008], pos: [0, 0.0655, 0.012], color: [0.95, 0.76, 0.1]}
