# yaml-language-server: $schema=../part.schema.json
kind: MotorDriver
description: Motor driver board with two channels. Figures are typical of its class.
mass_kg: 0.03
channels: 2
max_current_a: 10
bodies:
  - {name: board, slab: {points: [[0.0185, 0.0185], [-0.0185, 0.0185], [-0.0185, -0.0185], [0.0185, -0.0185]], height_m: 0.0016, round_m: 0.003}, pos: [0, 0, 0.0048], color: [0.75, 0.1, 0.08]}
  - {name: standoff, cylinder: {radius_m: 0.002, length_m: 0.004}, pos: [0.0175, 0.0175, 0.002], mirror: [x, y], color: [0.78, 0.6, 0.22]}
  - {name: fin, box: [0.01505, 0.0012, 0.012], pos: [-0.00645, -0.008, 0.0116], repeat: {count: 5, step: [0, 0.004, 0]}, color: [0.03, 0.03, 0.03]}
  - {name: terminal, box: [0.007, 0.009, 0.009], pos: [0.0165, -0.005, 0.0101], repeat: {count: 2, step: [0, 0.01, 0]}, color: [0.05, 0.42, 0.2]}
  - {name: capacitor, cylinder: {radius_m: 0.003, length_m: 0.009}, pos: [-0.0043, 0.0155, 0.0101], mirror: [y], color: [0.72, 0.73, 0.76]}
