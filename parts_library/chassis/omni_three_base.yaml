# yaml-language-server: $schema=../part.schema.json
kind: Omni_three_wheel
description: Triangular base with three omni wheels. Figures are typical of its class.
mass_kg: 0.55
connectors:
  wheel_mount_1: {pos: [0.06, 0.103923, -0.02], dir: [0.5, 0.866025, 0]}
  wheel_mount_2: {pos: [-0.12, 0, -0.02], dir: [-1, 0, 0]}
  wheel_mount_3: {pos: [0.06, -0.103923, -0.02], dir: [0.5, -0.866025, 0]}
  battery_tray: {pos: [-0.04, 0, 0.02], dir: [0, 0, 1]}
  driver_tray: {pos: [0.052, 0, 0.02], dir: [0, 0, 1]}
  top: {pos: [0.004, 0, 0.02], dir: [0, 0, 1]}
bodies:
  - {name: deck, slab: {points: [[0.091925, 0.077135], [0.020838, 0.118177], [-0.112763, 0.041042], [-0.112763, -0.041042], [0.020838, -0.118177], [0.091925, -0.077135]], height_m: 0.006, round_m: 0.008}, pos: [0, 0, 0.017], color: [0.05, 0.42, 0.2]}
  - {name: bracket, box: [0.003, 0.04, 0.052], pos: [-0.1215, 0, -0.012], repeat: {count: 3, around: [0, 0, 1]}, color: [0.2, 0.21, 0.23]}
  - {name: arrow, slab: {points: [[0.079, 0.012], [0.079, -0.012], [0.097, 0]], height_m: 0.0006}, pos: [0, 0, 0.02], color: [0.92, 0.92, 0.9]}
