# yaml-language-server: $schema=../part.schema.json
kind: Legged
description: Aluminium plate of any size for four legs, which trots. Figures are typical of its class.
density_kg_m3: 2700
parameters:
  length: {default: 0.3, least: 0.22, most: 0.6, description: Of the plate, handle: [length / 2, 0, 0]}
  width: {default: 0.19, least: 0.15, most: 0.6, description: Of the plate, handle: [0, width / 2, 0]}
  thickness: {default: 0.003, least: 0.001, most: 0.03, description: Of the plate}
  leg_span: {default: length - 0.06, least: 0.16, most: length - 0.04, description: From the rear legs to the front ones, handle: [leg_span / 2, mount_spacing / 2, 0]}
  mount_spacing: {default: width - 0.04, least: 0.11, most: width, description: From the left mounts to the right ones, handle: [-leg_span / 2, mount_spacing / 2, 0]}
gait:
  phases: {leg_mount_front_left: 0, leg_mount_front_right: 0.5, leg_mount_rear_left: 0.5, leg_mount_rear_right: 0}
  duty: 0.5
  frequency_hz: 2.5
  lift_m: 0.02
  turns: [left, right]
  steps_aside: [left, right]
connectors:
  leg_mount_front_left: {pos: [leg_span / 2, mount_spacing / 2, -thickness], dir: [0, 0, -1]}
  leg_mount_front_right: {pos: [leg_span / 2, -mount_spacing / 2, -thickness], dir: [0, 0, -1]}
  leg_mount_rear_left: {pos: [-leg_span / 2, mount_spacing / 2, -thickness], dir: [0, 0, -1]}
  leg_mount_rear_right: {pos: [-leg_span / 2, -mount_spacing / 2, -thickness], dir: [0, 0, -1]}
  battery_tray: {pos: [-0.01, 0, 0], dir: [0, 0, 1]}
  top: {pos: [0.04, 0, 0], dir: [0, 0, 1]}
  top_front: {pos: [length / 2 - 0.03, 0, 0], dir: [0, 0, 1]}
  top_rear: {pos: [0.03 - length / 2, 0, 0], dir: [0, 0, 1]}
bodies:
  - {name: plate, box: [length, width, thickness], pos: [0, 0, -thickness / 2], color: [0.9, 0.35, 0.05]}
  - {name: arrow, slab: {points: [[-0.018, 0.014], [-0.018, -0.014], [-0.002, 0]], height_m: 0.0006}, pos: [length / 2, 0, 0], color: [0.92, 0.92, 0.9]}
