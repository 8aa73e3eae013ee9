# yaml-language-server: $schema=../part.schema.json
kind: Ackermann
description: Car with a differential on each axle. A motor on the rear seat drives it; one on the front seat makes it four-wheel drive. Figures are typical of its class.
mass_kg: 1.1
connectors:
  wheel_mount_front_left: {pos: [0.15, 0.13, -0.02], dir: [0, 1, 0], steering: {axis: [0, 0, 1], max_angle_rad: 0.6}}
  wheel_mount_front_right: {pos: [0.15, -0.13, -0.02], dir: [0, -1, 0], steering: {axis: [0, 0, 1], max_angle_rad: 0.6}}
  wheel_mount_rear_left: {pos: [-0.15, 0.13, -0.02], dir: [0, 1, 0]}
  wheel_mount_rear_right: {pos: [-0.15, -0.13, -0.02], dir: [0, -1, 0]}
  motor_seat_rear: {pos: [-0.07, 0, -0.02], dir: [-1, 0, 0], driveline: {turns: [wheel_mount_rear_left, wheel_mount_rear_right], reduction: 1}}
  motor_seat_front: {pos: [0.07, 0, -0.02], dir: [1, 0, 0], driveline: {turns: [wheel_mount_front_left, wheel_mount_front_right], reduction: 1}}
  battery_tray: {pos: [-0.05, 0, 0.02], dir: [0, 0, 1]}
  driver_tray: {pos: [0.04, 0, 0.02], dir: [0, 0, 1]}
  top: {pos: [-0.12, 0, 0.02], dir: [0, 0, 1]}
bodies:
  - {name: deck, slab: {points: [[0.16, 0.055], [-0.16, 0.055], [-0.16, -0.055], [0.16, -0.055]], height_m: 0.006, round_m: 0.03}, pos: [0, 0, 0.017], color: [0.95, 0.45, 0.08]}
  - {name: axle, cylinder: {radius_m: 0.004, length_m: 0.26}, pos: [0.15, 0, -0.02], rpy: [1.5707963268, 0, 0], mirror: [x], color: [0.72, 0.73, 0.76]}
  - {name: differential, sphere: {radius_m: 0.018}, pos: [0.15, 0, -0.02], mirror: [x], color: [0.2, 0.21, 0.23]}
  - {name: hanger, box: [0.02, 0.006, 0.04], pos: [0.15, 0.07, -0.006], mirror: [x, y], color: [0.2, 0.21, 0.23]}
  - {name: motor_plate, box: [0.003, 0.042, 0.055], pos: [0.0715, 0, -0.0135], mirror: [x], color: [0.2, 0.21, 0.23]}
  - {name: prop_shaft, cylinder: {radius_m: 0.003, length_m: 0.05}, pos: [0.112, 0, -0.02], rpy: [0, 1.5707963268, 0], mirror: [x], color: [0.72, 0.73, 0.76]}
  - {name: arrow, slab: {points: [[0.162, 0.012], [0.162, -0.012], [0.18, 0]], height_m: 0.0006}, pos: [0, 0, 0.02], color: [0.92, 0.92, 0.9]}
