# yaml-language-server: $schema=../part.schema.json
kind: Motor
description: Standard-size hobby servo, 6 V. Figures are typical of its class.
mass_kg: 0.055
stall_torque_nm: 1.1
no_load_speed_rad_s: 7
rated_voltage_v: 6
stall_current_a: 2.5
no_load_current_a: 0.17
armature_kg_m2: 0.006
servo: true
connectors:
  shaft: {pos: [0, 0.004, 0], dir: [0, 1, 0]}
bodies:
  - {name: case, box: [0.04, 0.038, 0.02], pos: [-0.01, -0.019, 0], color: [0.03, 0.03, 0.03]}
  - {name: tabs, box: [0.054, 0.00304, 0.018], pos: [-0.01, -0.0095, 0], color: [0.03, 0.03, 0.03]}
  - {name: horn, cylinder: {radius_m: 0.0084, length_m: 0.004}, pos: [0, 0.002, 0], rpy: [1.5707963268, 0, 0], color: [0.92, 0.92, 0.9]}
