# yaml-language-server: $schema=../part.schema.json
kind: Standard
description: Wheel of any size with a rubber tyre. Figures are typical of its class.
parameters:
  diameter: {default: 0.08, least: 0.03, most: 1, handle: [0, width / 2 - 0.012, diameter / 2]}
  width: {default: 0.25 * diameter, least: 0.005, most: diameter, description: The wheel grows outward from its mount, handle: [0, width - 0.012, 0]}
bodies:
  - name: tyre
    lathe:
      profile:
        - [0.42 * diameter, -width / 2]
        - [0.48 * diameter, -width / 2]
        - [diameter / 2, -0.3 * width]
        - [diameter / 2, 0.3 * width]
        - [0.48 * diameter, width / 2]
        - [0.42 * diameter, width / 2]
    pos: [0, width / 2 - 0.012, 0]
    rpy: [pi / 2, 0, 0]
    density_kg_m3: 1100
    color: [0.06, 0.06, 0.07]
  - {name: rim, lathe: {profile: [[0.38 * diameter, -0.45 * width], [0.42 * diameter, -0.45 * width], [0.42 * diameter, 0.45 * width], [0.38 * diameter, 0.45 * width]]}, pos: [0, width / 2 - 0.012, 0], rpy: [pi / 2, 0, 0], density_kg_m3: 1050, color: [0.1, 0.33, 0.7]}
  - {name: spoke, box: [0.3 * diameter, width / 2, 0.06 * diameter], pos: [0.235 * diameter, width / 2 - 0.012, 0], repeat: {count: 6, around: [0, 1, 0]}, density_kg_m3: 1050, color: [0.1, 0.33, 0.7]}
  - {name: hub, cylinder: {radius_m: 0.09 * diameter, length_m: 0.9 * width}, pos: [0, width / 2 - 0.012, 0], rpy: [pi / 2, 0, 0], density_kg_m3: 2700, color: [0.72, 0.73, 0.76]}
