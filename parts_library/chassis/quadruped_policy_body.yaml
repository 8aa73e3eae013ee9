# yaml-language-server: $schema=../part.schema.json
kind: Legged
description: Body for four leg_180 legs, which walks by a trained policy. Figures are typical of its class.
mass_kg: 0.9
policy:
  file: quadruped_policy.onnx
  observations: [gyro, gravity, joint_positions, command, lag, clock]
  action_scale: 0.5
  rate_hz: 100
  clock: {frequency_hz: 2.5, phases: [0]}
  top_twist: [0.33, 0.33, 1.7]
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
  - {name: trunk, slab: {points: [[0.135, 0.075], [-0.135, 0.075], [-0.135, -0.075], [0.135, -0.075]], height_m: 0.04, round_m: 0.018}, color: [0.1, 0.33, 0.7]}
  - {name: arrow, slab: {points: [[0.115, 0.014], [0.115, -0.014], [0.138, 0]], height_m: 0.0006}, pos: [0, 0, 0.02], color: [0.92, 0.92, 0.9]}
