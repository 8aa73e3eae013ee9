# yaml-language-server: $schema=../part.schema.json
kind: Tricycle
description: Tricycle whose front wheel steers and drives. Figures are typical of its class.
mass_kg: 0.8
connectors:
  wheel_mount_front: {pos: [0.15, 0, -0.02], dir: [0, 1, 0], steering: {axis: [0, 0, 1], max_angle_rad: 0.6}}
  wheel_mount_rear_left: {pos: [-0.12, 0.12, -0.02], dir: [0, 1, 0]}
  wheel_mount_rear_right: {pos: [-0.12, -0.12, -0.02], dir: [0, -1, 0]}
  battery_tray: {pos: [-0.03, 0, 0.032], dir: [0, 0, 1]}
  driver_tray: {pos: [0.06, 0, 0.032], dir: [0, 0, 1]}
  top: {pos: [-0.09, 0, 0.032], dir: [0, 0, 1]}
bodies:
  - {name: deck, slab: {points: [[-0.14, 0.08], [-0.14, -0.08], [0.15, 0.01], [0.15, -0.01]], height_m: 0.006, round_m: 0.02}, pos: [0, 0, 0.029], color: [0.75, 0.1, 0.08]}
  - {name: kingpin, cylinder: {radius_m: 0.004, length_m: 0.05}, pos: [0.15, 0, 0.005], color: [0.72, 0.73, 0.76]}
  - {name: axle, cylinder: {radius_m: 0.004, length_m: 0.24}, pos: [-0.12, 0, -0.02], rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
  - {name: hanger, box: [0.02, 0.006, 0.054], pos: [-0.12, 0.085, -0.001], mirror: [y], color: [0.2, 0.21, 0.23]}
  - {name: arrow, slab: {points: [[0.117, 0.012], [0.117, -0.012], [0.135, 0]], height_m: 0.0006}, pos: [0, 0, 0.032], color: [0.92, 0.92, 0.9]}
