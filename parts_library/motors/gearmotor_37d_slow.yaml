# yaml-language-server: $schema=../part.schema.json
kind: Motor
description: 37 mm gearmotor, 12 V, 76 rpm. Figures are typical of its class.
mass_kg: 0.22
stall_torque_nm: 4.4
no_load_speed_rad_s: 8
rated_voltage_v: 12
stall_current_a: 5.5
no_load_current_a: 0.2
armature_kg_m2: 0.006
connectors:
  shaft: {pos: [0, 0.02, 0], dir: [0, 1, 0]}
bodies:
  - {name: gearbox, cylinder: {radius_m: 0.0185, length_m: 0.022}, pos: [0, -0.011, 0], rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
  - {name: can, cylinder: {radius_m: 0.01702, length_m: 0.03}, pos: [0, -0.037, 0], rpy: [1.5707963268, 0, 0], color: [0.55, 0.56, 0.6]}
  - {name: encoder, cylinder: {radius_m: 0.01628, length_m: 0.0074}, pos: [0, -0.0557, 0], rpy: [1.5707963268, 0, 0], color: [0.03, 0.03, 0.03]}
  - {name: shaft, cylinder: {radius_m: 0.00296, length_m: 0.02}, pos: [0, 0.01, 0], rpy: [1.5707963268, 0, 0], color: [0.78, 0.6, 0.22]}
