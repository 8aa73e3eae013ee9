# yaml-language-server: $schema=../part.schema.json
kind: Omni_wheel
description: 100 mm omni wheel with two rows of rollers. Figures are typical of its class.
mass_kg: 0.29
radius_m: 0.05
bodies:
  - {name: disc, cylinder: {radius_m: 0.036, length_m: 0.035}, rpy: [1.5707963268, 0, 0], color: [0.75, 0.1, 0.08]}
  - {name: hub, cylinder: {radius_m: 0.01, length_m: 0.045}, rpy: [1.5707963268, 0, 0], color: [0.72, 0.73, 0.76]}
  - {name: outer_roller, lathe: {profile: [[0, -0.0165], [0.007146, -0.0165], [0.009289, -0.00825], [0.01, 0], [0.009289, 0.00825], [0.007146, 0.0165], [0, 0.0165]], segments: 12}, pos: [0.04, 0.011, 0], repeat: {count: 6, around: [0, 1, 0]}, color: [0.06, 0.06, 0.07]}
  - {name: inner_roller, lathe: {profile: [[0, -0.0165], [0.007146, -0.0165], [0.009289, -0.00825], [0.01, 0], [0.009289, 0.00825], [0.007146, 0.0165], [0, 0.0165]], segments: 12}, pos: [0, -0.011, 0.04], rpy: [0, 1.5707963268, 0], repeat: {count: 6, around: [0, 1, 0]}, color: [0.06, 0.06, 0.07]}
