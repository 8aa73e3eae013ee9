# yaml-language-server: $schema=../part.schema.json
kind: Omni_drive
description: Square base with an omni wheel across each corner. Figures are typical of its class.
mass_kg: 0.7
connectors:
  wheel_mount_front_left: {pos: [0.085, 0.085, -0.02], dir: [1, 1, 0]}
  wheel_mount_front_right: {pos: [0.085, -0.085, -0.02], dir: [1, -1, 0]}
  wheel_mount_rear_left: {pos: [-0.085, 0.085, -0.02], dir: [-1, 1, 0]}
  wheel_mount_rear_right: {pos: [-0.085, -0.085, -0.02], dir: [-1, -1, 0]}
  battery_tray: {pos: [-0.04, 0, 0.02], dir: [0, 0, 1]}
  driver_tray: {pos: [0.055, 0, 0.02], dir: [0, 0, 1]}
  top: {pos: [0.005, 0, 0.02], dir: [0, 0, 1]}
bodies:
  - {name: deck, slab: {points: [[0.1, 0.06], [0.1, -0.06], [-0.1, 0.06], [-0.1, -0.06], [0.06, 0.1], [0.06, -0.1], [-0.06, 0.1], [-0.06, -0.1]], height_m: 0.006, round_m: 0.008}, pos: [0, 0, 0.017], color: [0.4, 0.22, 0.6]}
  - {name: bracket, box: [0.003, 0.04, 0.052], pos: [0.086, 0.086, -0.012], rpy: [0, 0, 0.7854], repeat: {count: 4, around: [0, 0, 1]}, color: [0.2, 0.21, 0.23]}
  - {name: arrow, slab: {points: [[0.085, 0.012], [0.085, -0.012], [0.103, 0]], height_m: 0.0006}, pos: [0, 0, 0.02], color: [0.92, 0.92, 0.9]}
