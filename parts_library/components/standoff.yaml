# yaml-language-server: $schema=../part.schema.json
kind: Component
description: Hexagonal brass standoff of any size. Figures are typical of its class.
density_kg_m3: 8500
parameters:
  length: {default: 0.03, least: 0.002, most: 0.3, handle: [0, 0, length]}
  width: {default: 0.0055, least: 0.003, most: 0.03, description: Across its flats}
  bore: {default: 0.5 * width, least: 0.001, most: 0.8 * width, description: The diameter of its hole}
connectors:
  top: {pos: [0, 0, length], dir: [0, 0, 1]}
bodies:
  - {name: standoff, lathe: {profile: [[bore / 2, 0], [width / 3 ** 0.5, 0], [width / 3 ** 0.5, length], [bore / 2, length]], segments: 6}, color: [0.78, 0.6, 0.22]}
