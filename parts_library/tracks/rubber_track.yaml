# yaml-language-server: $schema=../part.schema.json
kind: Track
description: Rubber track of any size, which runs behind its sprocket. Turned half round, it serves the other side. Figures are typical of its class.
parameters:
  length: {default: 0.16, least: diameter + 0.01, most: 2, description: From the sprocket to the idler, handle: [-length, width / 2 - 0.012, 0]}
  diameter: {default: 0.08, least: 0.04, most: 0.5, description: Of each end, handle: [0, width / 2 - 0.012, diameter / 2]}
  width: {default: 0.03, least: 0.01, most: 0.3, description: The track grows outward from its mount, handle: [0, width - 0.012, 0]}
belt:
  travel_per_turn_m: 0.92 * pi * diameter  # along the middle of the belt's thickness
  width_m: width
  run: {from: [-length, width / 2 - 0.012, -diameter / 2], to: [0, width / 2 - 0.012, -diameter / 2]}
bodies:
  - {name: belt, slab: {points: [[0, 0], [-length, 0]], height_m: width, round_m: diameter / 2, wall_m: 0.08 * diameter}, pos: [0, width / 2 - 0.012, 0], rpy: [pi / 2, 0, 0], density_kg_m3: 1100, color: [0.06, 0.06, 0.07]}
  - {name: sprocket, cylinder: {radius_m: 0.42 * diameter, length_m: 0.6 * width}, pos: [0, width / 2 - 0.012, 0], rpy: [pi / 2, 0, 0], density_kg_m3: 600, color: [0.95, 0.45, 0.08]}
  - {name: idler, cylinder: {radius_m: 0.42 * diameter, length_m: 0.6 * width}, pos: [-length, width / 2 - 0.012, 0], rpy: [pi / 2, 0, 0], density_kg_m3: 600, color: [0.72, 0.73, 0.76]}
  - {name: frame, box: [length, 0.8 * width, 0.12 * diameter], pos: [-length / 2, width / 2 - 0.012, 0], density_kg_m3: 1050, color: [0.2, 0.21, 0.23]}
