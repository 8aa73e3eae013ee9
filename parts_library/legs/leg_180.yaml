# yaml-language-server: $schema=../part.schema.json
kind: Leg
description: Three-joint leg that hangs under a body, knee to the rear, with its servos. Figures are typical of its class.
mass_kg: 0.26
mates_by: mount
connectors:
  mount: {pos: [0, 0, 0], dir: [0, 0, -1]}
joints:
  roll:
    pos: [0, 0, -0.015]
    axis: [1, 0, 0]
    range_rad: [-0.6, 0.6]
    servo: &servo {stall_torque_nm: 4, no_load_speed_rad_s: 10, armature_kg_m2: 0.002}
  hip: {pos: [0, 0, -0.045], axis: [0, 1, 0], range_rad: [-1.2, 1.2], servo: *servo}
  knee: {pos: [-0.055, 0, -0.115], axis: [0, 1, 0], range_rad: [-1.1, 1.1], servo: *servo}
foot: {pos: [0, 0, -0.185], radius_m: 0.012}
bodies:
  - {name: roll_servo, cylinder: {radius_m: 0.015, length_m: 0.05}, pos: [0, 0, -0.015], rpy: [0, 1.5708, 0], mass_kg: 0.065, color: [0.03, 0.03, 0.03]}
  - {name: hip_servo, cylinder: {radius_m: 0.017, length_m: 0.036}, pos: [0, 0, -0.045], rpy: [0, 1.5708, 1.5708], mass_kg: 0.065, color: [0.03, 0.03, 0.03], moves_with: roll}
  - {name: thigh, box: [0.024, 0.02, 0.08902], pos: [-0.0275, 0, -0.08], rpy: [0, 2.47562, 3.14159], color: [0.9, 0.35, 0.05], moves_with: hip}
  - {name: knee_servo, cylinder: {radius_m: 0.015, length_m: 0.03}, pos: [-0.055, 0, -0.115], rpy: [0, 1.5708, 1.5708], mass_kg: 0.065, color: [0.03, 0.03, 0.03], moves_with: hip}
  - {name: shin, box: [0.012, 0.012, 0.08902], pos: [-0.0275, 0, -0.15], rpy: [0, 2.47562, 0], color: [0.72, 0.73, 0.76], moves_with: knee}
  - {name: foot, sphere: {radius_m: 0.012}, pos: [0, 0, -0.185], color: [0.03, 0.03, 0.03], moves_with: knee}
