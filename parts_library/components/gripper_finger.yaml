# yaml-language-server: $schema=../part.schema.json
kind: Component
description: Finger of a parallel gripper. Figures are typical of its class.
mass_kg: 0.01
connectors:
  root: {pos: [0, 0, 0], dir: [0, 1, 0]}
bodies:
  - {name: finger, slab: {points: [[-0.008, 0], [0.008, 0], [0.004, 0.045], [-0.004, 0.045]], height_m: 0.006}, rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
