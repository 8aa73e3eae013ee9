# yaml-language-server: $schema=../part.schema.json
kind: Component
description: Aluminium tube of any size that stands on its end, as a mast does. Figures are typical of its class.
density_kg_m3: 2700
parameters:
  length: {default: 0.2, least: 0.005, most: 3, handle: [0, 0, length]}
  diameter: {default: 0.02, least: 0.003, most: 0.3, description: Outside, handle: [diameter / 2, 0, length / 2]}
  thickness: {default: 0.075 * diameter, least: 0.0002, most: 0.45 * diameter, description: Of its wall}
connectors:
  top: {pos: [0, 0, length], dir: [0, 0, 1]}
bodies:
  - {name: tube, lathe: {profile: [[diameter / 2 - thickness, 0], [diameter / 2, 0], [diameter / 2, length], [diameter / 2 - thickness, length]]}, color: [0.72, 0.73, 0.76]}
