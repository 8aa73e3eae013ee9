# yaml-language-server: $schema=../part.schema.json
kind: Motor
description: 25 mm gearmotor, 12 V, 290 rpm. Figures are typical of its class.
mass_kg: 0.1
stall_torque_nm: 0.8
no_load_speed_rad_s: 30.4
rated_voltage_v: 12
stall_current_a: 4.5
no_load_current_a: 0.2
armature_kg_m2: 0.0003
connectors:
  shaft: {pos: [0, 0.02, 0], dir: [0, 1, 0]}
bodies:
  - {name: gearbox, cylinder: {radius_m: 0.0125, length_m: 0.021}, pos: [0, -0.0105, 0], rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
  - {name: can, cylinder: {radius_m: 0.0115, length_m: 0.031}, pos: [0, -0.0365, 0], rpy: [1.5707963268, 0, 0], color: [0.55, 0.56, 0.6]}
  - {name: encoder, cylinder: {radius_m: 0.011, length_m: 0.005}, pos: [0, -0.0545, 0], rpy: [1.5707963268, 0, 0], color: [0.03, 0.03, 0.03]}
  - {name: shaft, cylinder: {radius_m: 0.002, length_m: 0.02}, pos: [0, 0.01, 0], rpy: [1.5707963268, 0, 0], color: [0.78, 0.6, 0.22]}
