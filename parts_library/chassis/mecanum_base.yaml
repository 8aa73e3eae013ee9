# yaml-language-server: $schema=../part.schema.json
kind: Mecanum_four_wheel
description: Four-wheel mecanum base. Figures are typical of its class.
mass_kg: 0.8
connectors:
  wheel_mount_front_left: {pos: [0.1, 0.1, -0.02], dir: [0, 1, 0]}
  wheel_mount_front_right: {pos: [0.1, -0.1, -0.02], dir: [0, -1, 0]}
  wheel_mount_rear_left: {pos: [-0.1, 0.1, -0.02], dir: [0, 1, 0]}
  wheel_mount_rear_right: {pos: [-0.1, -0.1, -0.02], dir: [0, -1, 0]}
  battery_tray: {pos: [-0.04, 0, 0.02], dir: [0, 0, 1]}
  driver_tray: {pos: [0.08, 0, 0.02], dir: [0, 0, 1]}
  top: {pos: [0.02, 0, 0.02], dir: [0, 0, 1]}
bodies:
  - {name: deck, slab: {points: [[0.13, 0.08], [-0.13, 0.08], [-0.13, -0.08], [0.13, -0.08]], height_m: 0.006, round_m: 0.02}, pos: [0, 0, 0.017], color: [0.55, 0.58, 0.62]}
  - {name: bracket, box: [0.042, 0.003, 0.055], pos: [0.1, 0.1015, -0.0135], mirror: [x, y], color: [0.2, 0.21, 0.23]}
  - {name: arrow, slab: {points: [[0.122, 0.012], [0.122, -0.012], [0.14, 0]], height_m: 0.0006}, pos: [0, 0, 0.02], color: [0.92, 0.92, 0.9]}
