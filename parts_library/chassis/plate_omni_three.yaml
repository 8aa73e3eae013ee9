# yaml-language-server: $schema=../part.schema.json
kind: Omni_three_wheel
description: Round aluminium plate of any size for three omni wheels. Figures are typical of its class.
density_kg_m3: 2700
parameters:
  diameter: {default: 0.26, least: 0.2, most: 2, description: Of the plate, handle: [diameter / 2, 0, 0]}
  thickness: {default: 0.003, least: 0.001, most: 0.03, description: Of the plate}
  mount_radius: {default: diameter / 2, least: 0.08, most: diameter / 2, description: From the middle out to each mount, handle: [-mount_radius, 0, 0]}
  axle_drop: {default: 0.035, least: 0.02, most: 0.3, description: From the plate's underside down to the axles, handle: [-mount_radius, 0, -thickness - axle_drop]}
connectors:
  wheel_mount_1: {pos: [mount_radius / 2, mount_radius * 0.75 ** 0.5, -thickness - axle_drop], dir: [0.5, 0.75 ** 0.5, 0]}
  wheel_mount_2: {pos: [-mount_radius, 0, -thickness - axle_drop], dir: [-1, 0, 0]}
  wheel_mount_3: {pos: [mount_radius / 2, -mount_radius * 0.75 ** 0.5, -thickness - axle_drop], dir: [0.5, -(0.75 ** 0.5), 0]}
  battery_tray: {pos: [-0.03, 0, 0], dir: [0, 0, 1]}
  driver_tray: {pos: [0.07, 0, 0], dir: [0, 0, 1]}
  top: {pos: [0.015, 0, 0], dir: [0, 0, 1]}
  top_front: {pos: [diameter / 2 - 0.03, 0, 0], dir: [0, 0, 1]}
  top_rear: {pos: [0.03 - diameter / 2, 0, 0], dir: [0, 0, 1]}
bodies:
  - {name: plate, cylinder: {radius_m: diameter / 2, length_m: thickness}, pos: [0, 0, -thickness / 2], color: [0.05, 0.42, 0.2]}
  - {name: bracket, box: [0.003, 0.04, thickness + axle_drop + 0.015], pos: [-mount_radius - 0.0015, 0, -(thickness + axle_drop + 0.015) / 2], repeat: {count: 3, around: [0, 0, 1]}, color: [0.2, 0.21, 0.23]}
  - {name: arrow, slab: {points: [[-0.018, 0.014], [-0.018, -0.014], [-0.002, 0]], height_m: 0.0006}, pos: [diameter / 2, 0, 0], color: [0.92, 0.92, 0.9]}
