# yaml-language-server: $schema=../part.schema.json
kind: Diff_drive
description: Four-wheel skid-steer base with a motor on each wheel. Figures are typical of its class.
mass_kg: 0.8
connectors:
  wheel_mount_front_left: {pos: [0.09, 0.1, -0.02], dir: [0, 1, 0]}
  wheel_mount_front_right: {pos: [0.09, -0.1, -0.02], dir: [0, -1, 0]}
  wheel_mount_rear_left: {pos: [-0.09, 0.1, -0.02], dir: [0, 1, 0]}
  wheel_mount_rear_right: {pos: [-0.09, -0.1, -0.02], dir: [0, -1, 0]}
  battery_tray: {pos: [-0.04, 0, 0.02], dir: [0, 0, 1]}
  driver_tray: {pos: [0.08, 0, 0.02], dir: [0, 0, 1]}
  top: {pos: [0.02, 0, 0.02], dir: [0, 0, 1]}
bodies:
  - {name: deck, slab: {points: [[0.12, 0.083], [-0.12, 0.083], [-0.12, -0.083], [0.12, -0.083]], height_m: 0.006, round_m: 0.02}, pos: [0, 0, 0.017], color: [0.95, 0.76, 0.1]}
  - {name: bracket, box: [0.042, 0.003, 0.055], pos: [0.09, 0.1015, -0.0135], mirror: [x, y], color: [0.2, 0.21, 0.23]}
  - {name: arrow, slab: {points: [[0.112, 0.012], [0.112, -0.012], [0.13, 0]], height_m: 0.0006}, pos: [0, 0, 0.02], color: [0.92, 0.92, 0.9]}
