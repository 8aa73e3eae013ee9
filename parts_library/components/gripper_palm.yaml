# yaml-language-server: $schema=../part.schema.json
kind: Component
description: Wrist and rail of a parallel gripper. Figures are typical of its class.
mass_kg: 0.05
connectors:
  root: {pos: [0, 0, 0], dir: [0, 1, 0]}
  rail_l: {pos: [0, 0.004, 0.04], dir: [0, 1, 0]}
  rail_r: {pos: [0, -0.004, 0.04], dir: [0, 1, 0]}
bodies:
  - {name: wrist, slab: {points: [[0, 0], [0, 0.018]], height_m: 0.02, round_m: 0.012}, rpy: [1.5707963268, 0, 0], color: [0.2, 0.21, 0.23]}
  - {name: rail, box: [0.02, 0.08, 0.012], pos: [0, 0, 0.034], color: [0.2, 0.21, 0.23]}
