# yaml-language-server: $schema=../part.schema.json
kind: Ackermann
description: Aluminium plate of any size for a car, with a differential on each axle. A motor on the rear seat drives it. Figures are typical of its class.
density_kg_m3: 2700
parameters:
  length: {default: 0.36, least: 0.3, most: 2, description: Of the plate, handle: [length / 2, 0, 0]}
  width: {default: 0.16, least: 0.1, most: 2, description: Of the plate, handle: [0, width / 2, 0]}
  thickness: {default: 0.003, least: 0.001, most: 0.03, description: Of the plate}
  wheelbase: {default: length - 0.06, least: 0.2, most: length - 0.04, description: From the rear axle to the front one, handle: [wheelbase / 2, mount_spacing / 2, 0]}
  mount_spacing: {default: width + 0.1, least: width + 0.03, most: width + 0.5, description: From the left mounts to the right ones, handle: [-wheelbase / 2, mount_spacing / 2, -thickness - axle_drop]}
  axle_drop: {default: 0.035, least: 0.02, most: 0.3, description: From the plate's underside down to the axles, handle: [wheelbase / 2, mount_spacing / 2, -thickness - axle_drop]}
  steering_limit: {default: 0.6, least: 0.1, most: 1.2, unit: rad, description: How far a front wheel turns each way}
connectors:
  wheel_mount_front_left: {pos: [wheelbase / 2, mount_spacing / 2, -thickness - axle_drop], dir: [0, 1, 0], steering: {axis: [0, 0, 1], max_angle_rad: steering_limit}}
  wheel_mount_front_right: {pos: [wheelbase / 2, -mount_spacing / 2, -thickness - axle_drop], dir: [0, -1, 0], steering: {axis: [0, 0, 1], max_angle_rad: steering_limit}}
  wheel_mount_rear_left: {pos: [-wheelbase / 2, mount_spacing / 2, -thickness - axle_drop], dir: [0, 1, 0]}
  wheel_mount_rear_right: {pos: [-wheelbase / 2, -mount_spacing / 2, -thickness - axle_drop], dir: [0, -1, 0]}
  motor_seat_rear: {pos: [0.03 - wheelbase / 2, 0, -thickness - axle_drop], dir: [-1, 0, 0], driveline: {turns: [wheel_mount_rear_left, wheel_mount_rear_right], reduction: 1}}
  motor_seat_front: {pos: [wheelbase / 2 - 0.03, 0, -thickness - axle_drop], dir: [1, 0, 0], driveline: {turns: [wheel_mount_front_left, wheel_mount_front_right], reduction: 1}}
  servo_seat: {pos: [length / 2 - 0.03, 0, 0], dir: [0, 0, -1], accepts: [Motor]}
  battery_tray: {pos: [-0.04, 0, 0], dir: [0, 0, 1]}
  driver_tray: {pos: [0.055, 0, 0], dir: [0, 0, 1]}
  top: {pos: [0.005, 0, 0], dir: [0, 0, 1]}
  top_rear: {pos: [0.03 - length / 2, 0, 0], dir: [0, 0, 1]}
bodies:
  - {name: plate, box: [length, width, thickness], pos: [0, 0, -thickness / 2], color: [0.95, 0.45, 0.08]}
  - {name: axle, cylinder: {radius_m: 0.004, length_m: mount_spacing}, pos: [wheelbase / 2, 0, -thickness - axle_drop], rpy: [pi / 2, 0, 0], mirror: [x], color: [0.72, 0.73, 0.76]}
  - {name: differential, sphere: {radius_m: 0.01}, pos: [wheelbase / 2, 0, -thickness - axle_drop], mirror: [x], color: [0.2, 0.21, 0.23]}
  - {name: hanger, box: [0.02, 0.004, axle_drop + 0.008], pos: [wheelbase / 2, width / 2 - 0.002, -thickness - (axle_drop + 0.008) / 2], mirror: [x, y], color: [0.2, 0.21, 0.23]}
  - {name: motor_plate, box: [0.003, 0.04, axle_drop + 0.015], pos: [wheelbase / 2 - 0.0285, 0, -thickness - (axle_drop + 0.015) / 2], mirror: [x], color: [0.2, 0.21, 0.23]}
  - {name: arrow, slab: {points: [[-0.018, 0.014], [-0.018, -0.014], [-0.002, 0]], height_m: 0.0006}, pos: [length / 2, 0, 0], color: [0.92, 0.92, 0.9]}
