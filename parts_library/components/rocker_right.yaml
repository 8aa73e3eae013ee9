# yaml-language-server: $schema=../part.schema.json
kind: Component
description: The right rocker of a rocker-bogie, which holds the rear motor and the bogie. Figures are typical of its class.
mass_kg: 0.08
connectors:
  pivot: {pos: [0, 0, 0], dir: [0, 1, 0]}
  bogie: {pos: [0.07, 0, -0.075], dir: [0, 1, 0]}
  wheel_mount_rear_right: {pos: [-0.14, 0, -0.1], dir: [0, -1, 0]}
bodies:
  - {name: rear_arm, role: visual, slab: {points: [[0, 0], [-0.1164, -0.0831]], height_m: 0.005, round_m: 0.009}, pos: [0, 0.0035, 0], rpy: [1.5707963268, 0, 0], color: [0.95, 0.45, 0.08]}
  - {name: front_arm, role: visual, slab: {points: [[0, 0], [0.07, -0.075]], height_m: 0.005, round_m: 0.009}, pos: [0, 0.0035, 0], rpy: [1.5707963268, 0, 0], color: [0.95, 0.45, 0.08]}
  - {name: clamp, role: visual, lathe: {profile: [[0.019, -0.003], [0.024, -0.003], [0.024, 0.003], [0.019, 0.003]]}, pos: [-0.14, 0.0035, -0.1], rpy: [1.5707963268, 0, 0], color: [0.95, 0.45, 0.08]}
  - {name: hub, role: visual, cylinder: {radius_m: 0.014, length_m: 0.008}, pos: [0, 0.0025, 0], rpy: [1.5707963268, 0, 0], color: [0.2, 0.21, 0.23]}
  - {name: rear_bar, role: collision, box: [0.151, 0.005, 0.018], pos: [-0.0615, 0.0035, -0.0439], rpy: [0, -0.6202, 0]}
  - {name: front_bar, role: collision, box: [0.1026, 0.005, 0.018], pos: [0.035, 0.0035, -0.0375], rpy: [0, 0.8199, 0]}
