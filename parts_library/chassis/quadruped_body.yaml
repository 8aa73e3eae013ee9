# yaml-language-server: $schema=../part.schema.json
kind: Legged
description: Body for four legs, which trots. Figures are typical of its class.
mass_kg: 0.9
gait:
  phases: {leg_mount_front_left: 0, leg_mount_front_right: 0.5, leg_mount_rear_left: 0.5, leg_mount_rear_right: 0}
  duty: 0.5
  frequency_hz: 2.5
  lift_m: 0.02
  turns: [left, right]
  steps_aside: [left, right]
connectors:
  leg_mount_front_left: {pos: [0.12, 0.075, -0.02], dir: [0, 0, -1]}
  leg_mount_front_right: {pos: [0.12, -0.075, -0.02], dir: [0, 0, -1]}
  leg_mount_rear_left: {pos: [-0.12, 0.075, -0.02], dir: [0, 0, -1]}
  leg_mount_rear_right: {pos: [-0.12, -0.075, -0.02], dir: [0, 0, -1]}
  battery_tray: {pos: [-0.02, 0, 0.02], dir: [0, 0, 1]}
  top: {pos: [0.06, 0, 0.02], dir: [0, 0, 1]}
bodies:
  - {name: trunk, slab: {points: [[0.135, 0.075], [-0.135, 0.075], [-0.135, -0.075], [0.135, -0.075]], height_m: 0.04, round_m: 0.018}, color: [0.9, 0.35, 0.05]}
  - {name: arrow, slab: {points: [[0.115, 0.014], [0.115, -0.014], [0.138, 0]], height_m: 0.0006}, pos: [0, 0, 0.02], color: [0.92, 0.92, 0.9]}
