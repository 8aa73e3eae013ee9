# yaml-language-server: $schema=../part.schema.json
kind: Motor
description: 42 mm planetary gearmotor, 24 V, 150 rpm. Figures are typical of its class.
mass_kg: 0.75
stall_torque_nm: 9
no_load_speed_rad_s: 15.7
rated_voltage_v: 24
stall_current_a: 10
no_load_current_a: 0.4
armature_kg_m2: 0.012
connectors:
  shaft: {pos: [0, 0.04, 0], dir: [0, 1, 0]}
bodies:
  - {name: gearbox, cylinder: {radius_m: 0.021, length_m: 0.05}, pos: [0, -0.025, 0], rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
  - {name: can, cylinder: {radius_m: 0.01932, length_m: 0.07}, pos: [0, -0.085, 0], rpy: [1.5707963268, 0, 0], color: [0.55, 0.56, 0.6]}
  - {name: encoder, cylinder: {radius_m: 0.01848, length_m: 0.0084}, pos: [0, -0.1242, 0], rpy: [1.5707963268, 0, 0], color: [0.03, 0.03, 0.03]}
  - {name: shaft, cylinder: {radius_m: 0.00336, length_m: 0.04}, pos: [0, 0.02, 0], rpy: [1.5707963268, 0, 0], color: [0.78, 0.6, 0.22]}
