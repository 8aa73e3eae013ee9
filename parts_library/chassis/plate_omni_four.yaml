# yaml-language-server: $schema=../part.schema.json
kind: Omni_drive
description: Aluminium plate of any size with an omni wheel across each corner. Figures are typical of its class.
density_kg_m3: 2700
parameters:
  length: {default: 0.26, least: 0.2, most: 2, description: Of the plate, handle: [length / 2, 0, 0]}
  width: {default: 0.26, least: 0.2, most: 2, description: Of the plate, handle: [0, width / 2, 0]}
  thickness: {default: 0.003, least: 0.001, most: 0.03, description: Of the plate}
  corner: {default: 0.06, least: 0.03, most: length * width / (length + width), description: How much of each side is cut off for a mount}
  axle_drop: {default: 0.035, least: 0.02, most: 0.3, description: From the plate's underside down to the axles, handle: [(length - corner) / 2, (width - corner) / 2, -thickness - axle_drop]}
connectors:
  wheel_mount_front_left: {pos: [(length - corner) / 2, (width - corner) / 2, -thickness - axle_drop], dir: [1, 1, 0]}
  wheel_mount_front_right: {pos: [(length - corner) / 2, -(width - corner) / 2, -thickness - axle_drop], dir: [1, -1, 0]}
  wheel_mount_rear_left: {pos: [-(length - corner) / 2, (width - corner) / 2, -thickness - axle_drop], dir: [-1, 1, 0]}
  wheel_mount_rear_right: {pos: [-(length - corner) / 2, -(width - corner) / 2, -thickness - axle_drop], dir: [-1, -1, 0]}
  battery_tray: {pos: [-0.03, 0, 0], dir: [0, 0, 1]}
  driver_tray: {pos: [0.07, 0, 0], dir: [0, 0, 1]}
  top: {pos: [0.015, 0, 0], dir: [0, 0, 1]}
  top_front: {pos: [length / 2 - 0.03, 0, 0], dir: [0, 0, 1]}
  top_rear: {pos: [0.03 - length / 2, 0, 0], dir: [0, 0, 1]}
bodies:
  - name: plate
    slab:
      points:
        - [length / 2, width / 2 - corner]
        - [length / 2, corner - width / 2]
        - [-length / 2, width / 2 - corner]
        - [-length / 2, corner - width / 2]
        - [length / 2 - corner, width / 2]
        - [length / 2 - corner, -width / 2]
        - [corner - length / 2, width / 2]
        - [corner - length / 2, -width / 2]
      height_m: thickness
    pos: [0, 0, -thickness / 2]
    color: [0.4, 0.22, 0.6]
  - {name: bracket, box: [0.003, 0.04, thickness + axle_drop + 0.015], pos: [(length - corner) / 2 + 0.00106, (width - corner) / 2 + 0.00106, -(thickness + axle_drop + 0.015) / 2], rpy: [0, 0, pi / 4], mirror: [x, y], color: [0.2, 0.21, 0.23]}
  - {name: arrow, slab: {points: [[-0.018, 0.014], [-0.018, -0.014], [-0.002, 0]], height_m: 0.0006}, pos: [length / 2, 0, 0], color: [0.92, 0.92, 0.9]}
