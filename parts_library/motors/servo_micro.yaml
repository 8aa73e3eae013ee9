# yaml-language-server: $schema=../part.schema.json
kind: Motor
description: 9 g hobby servo, 5 V. Figures are typical of its class.
mass_kg: 0.011
stall_torque_nm: 0.18
no_load_speed_rad_s: 10.5
rated_voltage_v: 4.8
stall_current_a: 0.7
no_load_current_a: 0.1
armature_kg_m2: 0.0005
servo: true
connectors:
  shaft: {pos: [0, 0.004, 0], dir: [0, 1, 0]}
bodies:
  - {name: case, box: [0.023, 0.026, 0.012], pos: [-0.00575, -0.013, 0], color: [0.1, 0.33, 0.7]}
  - {name: tabs, box: [0.03105, 0.00208, 0.0108], pos: [-0.00575, -0.0065, 0], color: [0.1, 0.33, 0.7]}
  - {name: horn, cylinder: {radius_m: 0.00504, length_m: 0.004}, pos: [0, 0.002, 0], rpy: [1.5707963268, 0, 0], color: [0.92, 0.92, 0.9]}
