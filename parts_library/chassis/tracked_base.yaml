# yaml-language-server: $schema=../part.schema.json
kind: Tracked
description: Tracked hull with its motors at opposite ends, for two track_unit. Figures are typical of its class.
mass_kg: 0.6
com_m: [0.013, 0, 0.008]  # ballast in the nose balances the battery
connectors:
  wheel_mount_left: {pos: [0.08, 0.06, -0.01], dir: [0, 1, 0]}
  wheel_mount_right: {pos: [-0.08, -0.06, -0.01], dir: [0, -1, 0]}
  battery_tray: {pos: [-0.05, 0, 0.02], dir: [0, 0, 1]}
  driver_tray: {pos: [0.04, 0, 0.02], dir: [0, 0, 1]}
  top: {pos: [-0.008, 0, 0.02], dir: [0, 0, 1]}
bodies:
  - {name: deck, slab: {points: [[0.108, 0.051], [-0.108, 0.051], [-0.108, -0.051], [0.108, -0.051]], height_m: 0.006, round_m: 0.012}, pos: [0, 0, 0.017], color: [0.33, 0.4, 0.2]}
  - {name: side, slab: {points: [[-0.11, 0.014], [0.11, 0.014], [0.095, -0.03], [-0.095, -0.03]], height_m: 0.003}, pos: [0, 0.0615, 0], rpy: [1.5707963268, 0, 0], mirror: [y], color: [0.33, 0.4, 0.2]}
  - {name: arrow, slab: {points: [[0.098, 0.012], [0.098, -0.012], [0.116, 0]], height_m: 0.0006}, pos: [0, 0, 0.02], color: [0.92, 0.92, 0.9]}
