# yaml-language-server: $schema=../part.schema.json
kind: Battery
description: 2-cell lithium-polymer pack, 1300 mAh. Figures are typical of its class.
mass_kg: 0.075
voltage_v: [6.6, 8.4]
capacity_ah: 1.3
bodies:
  - {name: pack, slab: {points: [[0.013, 0.031], [-0.013, 0.031], [-0.013, -0.031], [0.013, -0.031]], height_m: 0.015, round_m: 0.004}, pos: [0, 0, 0.0075], color: [0.4, 0.22, 0.6]}
  - {name: label, box: [0.0204, 0.035, 0.0006], pos: [0, 0, 0.015], color: [0.92, 0.92, 0.9]}
  - {name: lead, cylinder: {radius_m: 0.0018, length_m: 0.012}, pos: [0.003, 0.04, 0.0075], rpy: [1.5707963268, 0, 0], mirror: [x], color: [0.75, 0.1, 0.08]}
  - {name: plug, box: [0.014, 0.008, 0.008], pos: [0, 0.048, 0.0075], color: [0.95, 0.76, 0.1]}
