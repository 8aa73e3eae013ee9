# yaml-language-server: $schema=../part.schema.json
kind: Tracked
description: Aluminium plate of any size for two tracks, with its motors at opposite ends. Figures are typical of its class.
density_kg_m3: 2700
parameters:
  length: {default: 0.24, least: 0.2, most: 2, description: Of the plate, handle: [length / 2, 0, 0]}
  width: {default: 0.16, least: 0.14, most: 2, description: Of the plate, handle: [0, width / 2, 0]}
  thickness: {default: 0.003, least: 0.001, most: 0.03, description: Of the plate}
  wheelbase: {default: 0.16, least: 0.08, most: length - 0.04, description: From one sprocket forward to the other. Make it the tracks' length, handle: [wheelbase / 2, mount_spacing / 2, 0]}
  mount_spacing: {default: width, least: 0.13, most: width, description: From the left mounts to the right ones, handle: [-wheelbase / 2, mount_spacing / 2, 0]}
  axle_drop: {default: 0.035, least: 0.02, most: 0.3, description: From the plate's underside down to the axles, handle: [wheelbase / 2, mount_spacing / 2, -thickness - axle_drop]}
connectors:
  wheel_mount_left: {pos: [wheelbase / 2, mount_spacing / 2, -thickness - axle_drop], dir: [0, 1, 0]}
  wheel_mount_right: {pos: [-wheelbase / 2, -mount_spacing / 2, -thickness - axle_drop], dir: [0, -1, 0]}
  battery_tray: {pos: [-0.005, 0, 0], dir: [0, 0, 1]}
  driver_tray: {pos: [0.065, 0, 0], dir: [0, 0, 1]}
  top: {pos: [0.03, 0, 0], dir: [0, 0, 1]}
  top_rear: {pos: [0.03 - length / 2, 0, 0], dir: [0, 0, 1]}
bodies:
  - {name: plate, box: [length, width, thickness], pos: [0, 0, -thickness / 2], color: [0.33, 0.4, 0.2]}
  - {name: bracket, box: [0.04, 0.003, thickness + axle_drop + 0.015], pos: [wheelbase / 2, mount_spacing / 2 + 0.0015, -(thickness + axle_drop + 0.015) / 2], mirror: [x, y], color: [0.2, 0.21, 0.23]}
  - {name: arrow, slab: {points: [[-0.018, 0.014], [-0.018, -0.014], [-0.002, 0]], height_m: 0.0006}, pos: [length / 2, 0, 0], color: [0.92, 0.92, 0.9]}
