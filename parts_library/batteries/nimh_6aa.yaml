# yaml-language-server: $schema=../part.schema.json
kind: Battery
description: Six rechargeable AA cells in a holder. Figures are typical of its class.
mass_kg: 0.19
voltage_v: [6, 8.4]
capacity_ah: 2
bodies:
  - {name: holder, box: [0.058, 0.094, 0.008], pos: [0, 0, 0.004], color: [0.03, 0.03, 0.03]}
  - {name: cell, cylinder: {radius_m: 0.007, length_m: 0.05}, pos: [0, -0.0375, 0.01], rpy: [0, 1.5707963268, 0], repeat: {count: 6, step: [0, 0.015, 0]}, color: [0.05, 0.42, 0.2]}
