# yaml-language-server: $schema=../part.schema.json
kind: Imu
description: Accelerometer and gyroscope on a breakout board. Figures are typical of its class.
mass_kg: 0.003
power_w: 0.02
rate_hz: 100
origin_m: [0, 0, 0.002]
bodies:
  - {name: board, box: [0.02, 0.016, 0.0016], pos: [0, 0, 0.0008], color: [0.4, 0.22, 0.6]}
  - {name: chip, box: [0.004, 0.004, 0.001], pos: [0, 0, 0.0021], color: [0.03, 0.03, 0.03]}
  - {name: pin, box: [0.0008, 0.0008, 0.006], pos: [-0.0076, 0.006, 0.0046], repeat: {count: 7, step: [0.00254, 0, 0]}, color: [0.78, 0.6, 0.22]}
