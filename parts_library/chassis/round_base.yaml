# yaml-language-server: $schema=../part.schema.json
kind: Diff_two_caster
description: Round two-wheel base, 210 mm across, for 80 mm wheels and a 40 mm caster. Figures are typical of its class.
mass_kg: 0.45
connectors:
  wheel_mount_left: {pos: [0, 0.1, -0.02], dir: [0, 1, 0]}
  wheel_mount_right: {pos: [0, -0.1, -0.02], dir: [0, -1, 0]}
  caster_mount: {pos: [-0.085, 0, -0.02], dir: [0, 0, -1]}
  battery_tray: {pos: [-0.05, 0, 0.02], dir: [0, 0, 1]}
  driver_tray: {pos: [0.04, 0, 0.02], dir: [0, 0, 1]}
  top: {pos: [-0.008, 0, 0.02], dir: [0, 0, 1]}
bodies:
  - {name: deck, slab: {points: [[0, 0]], height_m: 0.006, round_m: 0.105}, pos: [0, 0, 0.017], color: [0.05, 0.5, 0.52]}
  - {name: bracket, box: [0.042, 0.003, 0.055], pos: [0, 0.1015, -0.0135], mirror: [y], color: [0.2, 0.21, 0.23]}
  - {name: caster_post, cylinder: {radius_m: 0.012, length_m: 0.034}, pos: [-0.085, 0, -0.003], color: [0.2, 0.21, 0.23]}
  - {name: keel, box: [0.05, 0.06, 0.03], pos: [-0.055, 0, -0.001], color: [0.2, 0.21, 0.23]}
  - {name: arrow, slab: {points: [[0.072, 0.012], [0.072, -0.012], [0.09, 0]], height_m: 0.0006}, pos: [0, 0, 0.02], color: [0.92, 0.92, 0.9]}
