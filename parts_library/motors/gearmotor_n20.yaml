# yaml-language-server: $schema=../part.schema.json
kind: Motor
description: 12 mm micro gearmotor, 6 V, 310 rpm. Figures are typical of its class.
mass_kg: 0.011
stall_torque_nm: 0.16
no_load_speed_rad_s: 32.5
rated_voltage_v: 6
stall_current_a: 1.6
no_load_current_a: 0.07
armature_kg_m2: 0.00003
connectors:
  shaft: {pos: [0, 0.012, 0], dir: [0, 1, 0]}
bodies:
  - {name: gearbox, cylinder: {radius_m: 0.006, length_m: 0.009}, pos: [0, -0.0045, 0], rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
  - {name: can, cylinder: {radius_m: 0.00552, length_m: 0.015}, pos: [0, -0.0165, 0], rpy: [1.5707963268, 0, 0], color: [0.55, 0.56, 0.6]}
  - {name: encoder, cylinder: {radius_m: 0.00528, length_m: 0.0024}, pos: [0, -0.0252, 0], rpy: [1.5707963268, 0, 0], color: [0.03, 0.03, 0.03]}
  - {name: shaft, cylinder: {radius_m: 0.00096, length_m: 0.012}, pos: [0, 0.006, 0], rpy: [1.5707963268, 0, 0], color: [0.78, 0.6, 0.22]}
