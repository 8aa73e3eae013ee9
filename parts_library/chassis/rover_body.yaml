# yaml-language-server: $schema=../part.schema.json
kind: Diff_drive
description: Body of a six-wheel rover. Its wheel mounts are on two rockers and two bogies. Figures are typical of its class.
mass_kg: 0.9
connectors:
  rocker_left: {pos: [0, 0.19, 0], dir: [0, 1, 0]}
  rocker_right: {pos: [0, -0.19, 0], dir: [0, 1, 0]}
  battery_tray: {pos: [-0.095, 0, 0.015], dir: [0, 0, 1]}
  driver_tray: {pos: [0.04, 0, 0.015], dir: [0, 0, 1]}
  driver_tray_rear: {pos: [-0.045, 0, 0.015], dir: [0, 0, 1]}
  top: {pos: [0.098, 0, 0.015], dir: [0, 0, 1]}
bodies:
  - {name: hull, slab: {points: [[0.11, 0.1], [-0.11, 0.1], [-0.11, -0.1], [0.11, -0.1]], height_m: 0.04, round_m: 0.02}, pos: [0, 0, -0.005], color: [0.95, 0.76, 0.1]}
  - {name: axle, cylinder: {radius_m: 0.008, length_m: 0.0635}, pos: [0, 0.15175, 0], rpy: [1.5707963268, 0, 0], mirror: [y], color: [0.72, 0.73, 0.76]}
