# yaml-language-server: $schema=../part.schema.json
kind: Component
description: Weighted foot of a desk arm. Figures are typical of its class.
mass_kg: 0.6
connectors:
  top: {pos: [0, 0, 0.05], dir: [0, 0, 1]}
bodies:
  - {name: foot, lathe: {profile: [[0, 0], [0.06, 0], [0.06, 0.008], [0.036, 0.014], [0.034, 0.05], [0, 0.05]]}, color: [0.2, 0.21, 0.23]}
