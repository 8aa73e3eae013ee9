# yaml-language-server: $schema=../part.schema.json
kind: Caster
description: Ball caster of any size. Figures are typical of its class.
parameters:
  height: {default: 0.04, least: 0.01, most: 0.5, description: From its mount to the floor, handle: [0, height, 0]}
  diameter: {default: 0.6 * height, least: 0.005, most: 0.9 * height, description: Of the ball}
bodies:
  - {name: ball, sphere: {radius_m: diameter / 2}, pos: [0, height - diameter / 2, 0], density_kg_m3: 1400, color: [0.72, 0.73, 0.76]}
  - {name: cup, cylinder: {radius_m: 0.56 * diameter, length_m: height - 0.4 * diameter}, pos: [0, (height - 0.4 * diameter) / 2, 0], rpy: [pi / 2, 0, 0], density_kg_m3: 700, color: [0.2, 0.21, 0.23]}
