# yaml-language-server: $schema=../part.schema.json
kind: Battery
description: 6-cell lithium-polymer pack, 5000 mAh. Figures are typical of its class.
mass_kg: 0.75
voltage_v: [19.8, 25.2]
capacity_ah: 5
bodies:
  - {name: pack, slab: {points: [[0.021, 0.071], [-0.021, 0.071], [-0.021, -0.071], [0.021, -0.071]], height_m: 0.05, round_m: 0.004}, pos: [0, 0, 0.025], color: [0.2, 0.21, 0.23]}
  - {name: label, box: [0.03, 0.075, 0.0006], pos: [0, 0, 0.05], color: [0.92, 0.92, 0.9]}
  - {name: lead, cylinder: {radius_m: 0.0018, length_m: 0.012}, pos: [0.003, 0.08, 0.025], rpy: [1.5707963268, 0, 0], mirror: [x], color: [0.75, 0.1, 0.08]}
  - {name: plug, box: [0.014, 0.008, 0.008], pos: [0, 0.088, 0.025], color: [0.95, 0.76, 0.1]}
