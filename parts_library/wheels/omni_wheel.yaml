# yaml-language-server: $schema=../part.schema.json
kind: Omni_wheel
description: Omni wheel of any size with two rows of rollers. Figures are typical of its class.
parameters:
  diameter: {default: 0.08, least: 0.03, most: 1, handle: [0, width / 2 - 0.012, diameter / 2]}
  width: {default: 0.42 * diameter, least: 0.4 * diameter, most: 0.8 * diameter, description: The wheel grows outward from its mount, handle: [0, width - 0.012, 0]}
radius_m: diameter / 2
bodies:
  - {name: disc, cylinder: {radius_m: 0.36 * diameter, length_m: width - 0.1 * diameter}, pos: [0, width / 2 - 0.012, 0], rpy: [pi / 2, 0, 0], density_kg_m3: 700, color: [0.05, 0.5, 0.52]}
  - {name: hub, cylinder: {radius_m: 0.1 * diameter, length_m: width}, pos: [0, width / 2 - 0.012, 0], rpy: [pi / 2, 0, 0], density_kg_m3: 2700, color: [0.72, 0.73, 0.76]}
  - name: outer_roller
    lathe: &roller
      profile:
        - [0, -0.165 * diameter]
        - [0.071 * diameter, -0.165 * diameter]
        - [0.093 * diameter, -0.165 * diameter / 2]
        - [0.1 * diameter, 0]
        - [0.093 * diameter, 0.165 * diameter / 2]
        - [0.071 * diameter, 0.165 * diameter]
        - [0, 0.165 * diameter]
      segments: 12
    pos: [0.4 * diameter, width - 0.1 * diameter - 0.012, 0]
    repeat: {count: 6, around: [0, 1, 0]}
    density_kg_m3: 1100
    color: [0.06, 0.06, 0.07]
  - name: inner_roller
    lathe: *roller
    pos: [0, 0.1 * diameter - 0.012, 0.4 * diameter]
    rpy: [0, pi / 2, 0]
    repeat: {count: 6, around: [0, 1, 0]}
    density_kg_m3: 1100
    color: [0.06, 0.06, 0.07]
