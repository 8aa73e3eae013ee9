# yaml-language-server: $schema=../part.schema.json
kind: Diff_drive
description: Four-wheel skid-steer base with one motor a side, through belts. Figures are typical of its class.
mass_kg: 0.9
connectors:
  wheel_mount_front_left: {pos: [0.09, 0.12, -0.02], dir: [0, 1, 0]}
  wheel_mount_front_right: {pos: [0.09, -0.12, -0.02], dir: [0, -1, 0]}
  wheel_mount_rear_left: {pos: [-0.09, 0.12, -0.02], dir: [0, 1, 0]}
  wheel_mount_rear_right: {pos: [-0.09, -0.12, -0.02], dir: [0, -1, 0]}
  motor_seat_left: {pos: [0, 0.08, -0.01], dir: [0, 1, 0], driveline: {turns: [wheel_mount_front_left, wheel_mount_rear_left], reduction: 1.5}}
  motor_seat_right: {pos: [0, -0.08, -0.01], dir: [0, -1, 0], driveline: {turns: [wheel_mount_front_right, wheel_mount_rear_right], reduction: 1.5}}
  battery_tray: {pos: [-0.04, 0, 0.02], dir: [0, 0, 1]}
  driver_tray: {pos: [0.08, 0, 0.02], dir: [0, 0, 1]}
  top: {pos: [0.02, 0, 0.02], dir: [0, 0, 1]}
bodies:
  - {name: deck, slab: {points: [[0.12, 0.083], [-0.12, 0.083], [-0.12, -0.083], [0.12, -0.083]], height_m: 0.006, round_m: 0.02}, pos: [0, 0, 0.017], color: [0.95, 0.45, 0.08]}
  - {name: belt_cover, slab: {points: [[-0.09, -0.02], [0.09, -0.02], [0, -0.002]], height_m: 0.016, round_m: 0.018}, pos: [0, 0.095, 0], rpy: [1.5707963268, 0, 0], mirror: [y], color: [0.2, 0.21, 0.23]}
  - {name: axle, cylinder: {radius_m: 0.003, length_m: 0.02}, pos: [0.09, 0.11, -0.02], rpy: [1.5707963268, 0, 0], mirror: [x, y], color: [0.72, 0.73, 0.76]}
  - {name: arrow, slab: {points: [[0.112, 0.012], [0.112, -0.012], [0.13, 0]], height_m: 0.0006}, pos: [0, 0, 0.02], color: [0.92, 0.92, 0.9]}
