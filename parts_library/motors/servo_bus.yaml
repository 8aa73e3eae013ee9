# yaml-language-server: $schema=../part.schema.json
kind: Motor
description: Serial-bus servo for arms and legs, 12 V. Figures are typical of its class.
mass_kg: 0.06
stall_torque_nm: 2.9
no_load_speed_rad_s: 4.7
rated_voltage_v: 12
stall_current_a: 2.7
no_load_current_a: 0.18
armature_kg_m2: 0.028
servo: true
connectors:
  shaft: {pos: [0, 0.004, 0], dir: [0, 1, 0]}
bodies:
  - {name: case, box: [0.045, 0.035, 0.025], pos: [-0.01125, -0.0175, 0], color: [0.03, 0.03, 0.03]}
  - {name: tabs, box: [0.06075, 0.0028, 0.0225], pos: [-0.01125, -0.00875, 0], color: [0.03, 0.03, 0.03]}
  - {name: horn, cylinder: {radius_m: 0.0105, length_m: 0.004}, pos: [0, 0.002, 0], rpy: [1.5707963268, 0, 0], color: [0.92, 0.92, 0.9]}
