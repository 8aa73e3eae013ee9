# yaml-language-server: $schema=../part.schema.json
kind: Mecanum
description: Mecanum wheel of any size for the front right or rear left. Figures are typical of its class.
parameters:
  diameter: {default: 0.08, least: 0.03, most: 1, handle: [0, width / 2 - 0.012, diameter / 2]}
  width: {default: 0.4 * diameter, least: 0.3 * diameter, most: 0.5 * diameter, description: The wheel grows outward from its mount, handle: [0, width - 0.012, 0]}
radius_m: diameter / 2
grip_angle_rad: 0.7854
bodies:
  - {name: inner_plate, cylinder: {radius_m: 0.4 * diameter, length_m: 0.05 * width}, pos: [0, 0.025 * width - 0.012, 0], rpy: [pi / 2, 0, 0], density_kg_m3: 2700, color: [0.95, 0.76, 0.1]}
  - {name: outer_plate, cylinder: {radius_m: 0.4 * diameter, length_m: 0.05 * width}, pos: [0, 0.975 * width - 0.012, 0], rpy: [pi / 2, 0, 0], density_kg_m3: 2700, color: [0.95, 0.76, 0.1]}
  - {name: hub, cylinder: {radius_m: 0.12 * diameter, length_m: 0.9 * width}, pos: [0, width / 2 - 0.012, 0], rpy: [pi / 2, 0, 0], density_kg_m3: 2700, color: [0.72, 0.73, 0.76]}
  - name: roller
    lathe:
      profile:
        - [0, -0.5 * width]
        - [0.055 * diameter, -0.5 * width]
        - [0.084 * diameter, -0.5 * width / 2]
        - [0.095 * diameter, 0]
        - [0.084 * diameter, 0.5 * width / 2]
        - [0.055 * diameter, 0.5 * width]
        - [0, 0.5 * width]
      segments: 12
    pos: [0, width / 2 - 0.012, -0.405 * diameter]
    rpy: [0, pi / 2, 0.7854]
    repeat: {count: 10, around: [0, 1, 0]}
    density_kg_m3: 1100
    color: [0.06, 0.06, 0.07]
