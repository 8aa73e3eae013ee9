# yaml-language-server: $schema=../part.schema.json
kind: Diff_two_caster
description: Palm-sized two-wheel base for micro motors, 42 mm wheels and a 20 mm caster. Figures are typical of its class.
mass_kg: 0.04
connectors:
  wheel_mount_left: {pos: [0, 0.035, -0.007], dir: [0, 1, 0]}
  wheel_mount_right: {pos: [0, -0.035, -0.007], dir: [0, -1, 0]}
  caster_mount: {pos: [-0.06, 0, -0.008], dir: [0, 0, -1]}
  battery_tray: {pos: [-0.05, 0, 0.006], dir: [0, 0, 1]}
  driver_tray: {pos: [0.005, 0, 0.006], dir: [0, 0, 1]}
  top: {pos: [-0.025, 0, 0.006], dir: [0, 0, 1]}
bodies:
  - {name: deck, slab: {points: [[0.02, 0.02], [-0.06, 0.02], [-0.06, -0.02], [0.02, -0.02]], height_m: 0.006, round_m: 0.015}, pos: [0, 0, 0.003], color: [0.75, 0.1, 0.08]}
  - {name: bracket, box: [0.014, 0.003, 0.014], pos: [0, 0.0365, -0.007], mirror: [y], color: [0.2, 0.21, 0.23]}
  - {name: caster_post, cylinder: {radius_m: 0.007, length_m: 0.008}, pos: [-0.06, 0, -0.004], color: [0.2, 0.21, 0.23]}
  - {name: arrow, slab: {points: [[0.016, 0.012], [0.016, -0.012], [0.034, 0]], height_m: 0.0006}, pos: [0, 0, 0.006], color: [0.92, 0.92, 0.9]}
