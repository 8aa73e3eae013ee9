# yaml-language-server: $schema=../part.schema.json
kind: Component
description: The right bogie of a rocker-bogie, which holds the front and middle motors. Figures are typical of its class.
mass_kg: 0.05
connectors:
  pivot: {pos: [0, 0, 0], dir: [0, 1, 0]}
  wheel_mount_front_right: {pos: [0.07, 0, -0.025], dir: [0, -1, 0]}
  wheel_mount_middle_right: {pos: [-0.07, 0, -0.025], dir: [0, -1, 0]}
bodies:
  - {name: arm, role: visual, slab: {points: [[0, 0], [0.0567, -0.0202]], height_m: 0.004, round_m: 0.009}, pos: [0, -0.002, 0], rpy: [1.5707963268, 0, 0], mirror: [x], color: [0.92, 0.92, 0.9]}
  - {name: flange, role: visual, lathe: {profile: [[0.004, -0.002], [0.019, -0.002], [0.019, 0.002], [0.004, 0.002]]}, pos: [0.07, -0.002, -0.025], rpy: [1.5707963268, 0, 0], mirror: [x], color: [0.92, 0.92, 0.9]}
  - {name: hub, role: visual, cylinder: {radius_m: 0.011, length_m: 0.006}, pos: [0, -0.003, 0], rpy: [1.5707963268, 0, 0], color: [0.2, 0.21, 0.23]}
  - {name: bar, role: collision, box: [0.0673, 0.004, 0.018], pos: [0.0317, -0.002, -0.0113], rpy: [0, 0.343, 0], mirror: [x]}
