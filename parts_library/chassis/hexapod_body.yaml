# yaml-language-server: $schema=../part.schema.json
kind: Legged
description: Body with six legs of its own and their servos, which walks on alternating tripods. Figures are typical of its class.
mass_kg: 1.4
gait:
  phases: {front_left: 0, middle_left: 0.5, rear_left: 0, front_right: 0.5, middle_right: 0, rear_right: 0.5}
  duty: 0.55
  frequency_hz: 1.6
  lift_m: 0.02
  turns: [left, right]
  steps_aside: [left, right]
legs:
  front_left:
    joints:
      swing: {pos: [0.09, 0.05, 0], axis: [0, 0, 1], range_rad: [-0.7, 0.7], servo: &servo {stall_torque_nm: 1.8, no_load_speed_rad_s: 8, armature_kg_m2: 0.004}}
      hip: {pos: [0.1125, 0.07681, 0], axis: [-0.76604, 0.64279, 0], range_rad: [-1.1, 1.1], servo: *servo}
      knee: {pos: [0.15749, 0.13043, 0.02], axis: [-0.76604, 0.64279, 0], range_rad: [-1.1, 1.1], servo: *servo}
    foot: {pos: [0.16713, 0.14193, -0.09], radius_m: 0.008}
  middle_left:
    joints:
      swing: {pos: [0, 0.07, 0], axis: [0, 0, 1], range_rad: [-0.7, 0.7], servo: *servo}
      hip: {pos: [0, 0.105, 0], axis: [-1, 0, 0], range_rad: [-1.1, 1.1], servo: *servo}
      knee: {pos: [0, 0.175, 0.02], axis: [-1, 0, 0], range_rad: [-1.1, 1.1], servo: *servo}
    foot: {pos: [0, 0.19, -0.09], radius_m: 0.008}
  rear_left:
    joints:
      swing: {pos: [-0.09, 0.05, 0], axis: [0, 0, 1], range_rad: [-0.7, 0.7], servo: *servo}
      hip: {pos: [-0.1125, 0.07681, 0], axis: [-0.76604, -0.64279, 0], range_rad: [-1.1, 1.1], servo: *servo}
      knee: {pos: [-0.15749, 0.13043, 0.02], axis: [-0.76604, -0.64279, 0], range_rad: [-1.1, 1.1], servo: *servo}
    foot: {pos: [-0.16713, 0.14193, -0.09], radius_m: 0.008}
  front_right:
    joints:
      swing: {pos: [0.09, -0.05, 0], axis: [0, 0, 1], range_rad: [-0.7, 0.7], servo: *servo}
      hip: {pos: [0.1125, -0.07681, 0], axis: [0.76604, 0.64279, 0], range_rad: [-1.1, 1.1], servo: *servo}
      knee: {pos: [0.15749, -0.13043, 0.02], axis: [0.76604, 0.64279, 0], range_rad: [-1.1, 1.1], servo: *servo}
    foot: {pos: [0.16713, -0.14193, -0.09], radius_m: 0.008}
  middle_right:
    joints:
      swing: {pos: [0, -0.07, 0], axis: [0, 0, 1], range_rad: [-0.7, 0.7], servo: *servo}
      hip: {pos: [0, -0.105, 0], axis: [1, 0, 0], range_rad: [-1.1, 1.1], servo: *servo}
      knee: {pos: [0, -0.175, 0.02], axis: [1, 0, 0], range_rad: [-1.1, 1.1], servo: *servo}
    foot: {pos: [0, -0.19, -0.09], radius_m: 0.008}
  rear_right:
    joints:
      swing: {pos: [-0.09, -0.05, 0], axis: [0, 0, 1], range_rad: [-0.7, 0.7], servo: *servo}
      hip: {pos: [-0.1125, -0.07681, 0], axis: [0.76604, -0.64279, 0], range_rad: [-1.1, 1.1], servo: *servo}
      knee: {pos: [-0.15749, -0.13043, 0.02], axis: [0.76604, -0.64279, 0], range_rad: [-1.1, 1.1], servo: *servo}
    foot: {pos: [-0.16713, -0.14193, -0.09], radius_m: 0.008}
connectors:
  battery_tray: {pos: [-0.012, 0, 0.012], dir: [0, 0, 1]}
  top: {pos: [0.04, 0, 0.012], dir: [0, 0, 1]}
bodies:
  - {name: trunk, slab: {points: [[0.085, 0.042], [0, 0.06], [-0.085, 0.042], [-0.085, -0.042], [0, -0.06], [0.085, -0.042]], height_m: 0.024, round_m: 0.01}, color: [0.05, 0.42, 0.2]}
  - {name: arrow, slab: {points: [[0.068, 0.012], [0.068, -0.012], [0.088, 0]], height_m: 0.0006}, pos: [0, 0, 0.012], color: [0.92, 0.92, 0.9]}
  - {name: swing_servo, cylinder: {radius_m: 0.013, length_m: 0.036}, pos: [0.09, 0.05, 0], rpy: [0, 0, 0], mass_kg: 0.045, color: [0.03, 0.03, 0.03]}
  - {name: coxa, box: [0.018, 0.014, 0.035], pos: [0.10125, 0.06341, 0], rpy: [0, 1.5708, 0.87266], color: [0.72, 0.73, 0.76], moves_with: front_left.swing}
  - {name: hip_servo, cylinder: {radius_m: 0.013, length_m: 0.028}, pos: [0.1125, 0.07681, 0], rpy: [0, 1.5708, 2.44346], mass_kg: 0.045, color: [0.03, 0.03, 0.03], moves_with: front_left.swing}
  - {name: femur, box: [0.016, 0.014, 0.0728], pos: [0.135, 0.10362, 0.01], rpy: [0, 1.2925, 0.87266], color: [0.05, 0.42, 0.2], moves_with: front_left.hip}
  - {name: knee_servo, cylinder: {radius_m: 0.012, length_m: 0.026}, pos: [0.15749, 0.13043, 0.02], rpy: [0, 1.5708, 2.44346], mass_kg: 0.045, color: [0.03, 0.03, 0.03], moves_with: front_left.hip}
  - {name: tibia, box: [0.009, 0.009, 0.11102], pos: [0.16231, 0.13618, -0.035], rpy: [0, 3.00606, 0.87266], color: [0.72, 0.73, 0.76], moves_with: front_left.knee}
  - {name: foot, sphere: {radius_m: 0.008}, pos: [0.16713, 0.14193, -0.09], color: [0.03, 0.03, 0.03], moves_with: front_left.knee}
  - {name: swing_servo, cylinder: {radius_m: 0.013, length_m: 0.036}, pos: [0, 0.07, 0], rpy: [0, 0, 0], mass_kg: 0.045, color: [0.03, 0.03, 0.03]}
  - {name: coxa, box: [0.018, 0.014, 0.035], pos: [0, 0.0875, 0], rpy: [0, 1.5708, 1.5708], color: [0.72, 0.73, 0.76], moves_with: middle_left.swing}
  - {name: hip_servo, cylinder: {radius_m: 0.013, length_m: 0.028}, pos: [0, 0.105, 0], rpy: [0, 1.5708, 3.14159], mass_kg: 0.045, color: [0.03, 0.03, 0.03], moves_with: middle_left.swing}
  - {name: femur, box: [0.016, 0.014, 0.0728], pos: [0, 0.14, 0.01], rpy: [0, 1.2925, 1.5708], color: [0.05, 0.42, 0.2], moves_with: middle_left.hip}
  - {name: knee_servo, cylinder: {radius_m: 0.012, length_m: 0.026}, pos: [0, 0.175, 0.02], rpy: [0, 1.5708, 3.14159], mass_kg: 0.045, color: [0.03, 0.03, 0.03], moves_with: middle_left.hip}
  - {name: tibia, box: [0.009, 0.009, 0.11102], pos: [0, 0.1825, -0.035], rpy: [0, 3.00606, 1.5708], color: [0.72, 0.73, 0.76], moves_with: middle_left.knee}
  - {name: foot, sphere: {radius_m: 0.008}, pos: [0, 0.19, -0.09], color: [0.03, 0.03, 0.03], moves_with: middle_left.knee}
  - {name: swing_servo, cylinder: {radius_m: 0.013, length_m: 0.036}, pos: [-0.09, 0.05, 0], rpy: [0, 0, 0], mass_kg: 0.045, color: [0.03, 0.03, 0.03]}
  - {name: coxa, box: [0.018, 0.014, 0.035], pos: [-0.10125, 0.06341, 0], rpy: [0, 1.5708, 2.26893], color: [0.72, 0.73, 0.76], moves_with: rear_left.swing}
  - {name: hip_servo, cylinder: {radius_m: 0.013, length_m: 0.028}, pos: [-0.1125, 0.07681, 0], rpy: [0, 1.5708, -2.44346], mass_kg: 0.045, color: [0.03, 0.03, 0.03], moves_with: rear_left.swing}
  - {name: femur, box: [0.016, 0.014, 0.0728], pos: [-0.135, 0.10362, 0.01], rpy: [0, 1.2925, 2.26893], color: [0.05, 0.42, 0.2], moves_with: rear_left.hip}
  - {name: knee_servo, cylinder: {radius_m: 0.012, length_m: 0.026}, pos: [-0.15749, 0.13043, 0.02], rpy: [0, 1.5708, -2.44346], mass_kg: 0.045, color: [0.03, 0.03, 0.03], moves_with: rear_left.hip}
  - {name: tibia, box: [0.009, 0.009, 0.11102], pos: [-0.16231, 0.13618, -0.035], rpy: [0, 3.00606, 2.26893], color: [0.72, 0.73, 0.76], moves_with: rear_left.knee}
  - {name: foot, sphere: {radius_m: 0.008}, pos: [-0.16713, 0.14193, -0.09], color: [0.03, 0.03, 0.03], moves_with: rear_left.knee}
  - {name: swing_servo, cylinder: {radius_m: 0.013, length_m: 0.036}, pos: [0.09, -0.05, 0], rpy: [0, 0, 0], mass_kg: 0.045, color: [0.03, 0.03, 0.03]}
  - {name: coxa, box: [0.018, 0.014, 0.035], pos: [0.10125, -0.06341, 0], rpy: [0, 1.5708, -0.87266], color: [0.72, 0.73, 0.76], moves_with: front_right.swing}
  - {name: hip_servo, cylinder: {radius_m: 0.013, length_m: 0.028}, pos: [0.1125, -0.07681, 0], rpy: [0, 1.5708, 0.69813], mass_kg: 0.045, color: [0.03, 0.03, 0.03], moves_with: front_right.swing}
  - {name: femur, box: [0.016, 0.014, 0.0728], pos: [0.135, -0.10362, 0.01], rpy: [0, 1.2925, -0.87266], color: [0.05, 0.42, 0.2], moves_with: front_right.hip}
  - {name: knee_servo, cylinder: {radius_m: 0.012, length_m: 0.026}, pos: [0.15749, -0.13043, 0.02], rpy: [0, 1.5708, 0.69813], mass_kg: 0.045, color: [0.03, 0.03, 0.03], moves_with: front_right.hip}
  - {name: tibia, box: [0.009, 0.009, 0.11102], pos: [0.16231, -0.13618, -0.035], rpy: [0, 3.00606, -0.87266], color: [0.72, 0.73, 0.76], moves_with: front_right.knee}
  - {name: foot, sphere: {radius_m: 0.008}, pos: [0.16713, -0.14193, -0.09], color: [0.03, 0.03, 0.03], moves_with: front_right.knee}
  - {name: swing_servo, cylinder: {radius_m: 0.013, length_m: 0.036}, pos: [0, -0.07, 0], rpy: [0, 0, 0], mass_kg: 0.045, color: [0.03, 0.03, 0.03]}
  - {name: coxa, box: [0.018, 0.014, 0.035], pos: [0, -0.0875, 0], rpy: [0, 1.5708, -1.5708], color: [0.72, 0.73, 0.76], moves_with: middle_right.swing}
  - {name: hip_servo, cylinder: {radius_m: 0.013, length_m: 0.028}, pos: [0, -0.105, 0], rpy: [0, 1.5708, 0], mass_kg: 0.045, color: [0.03, 0.03, 0.03], moves_with: middle_right.swing}
  - {name: femur, box: [0.016, 0.014, 0.0728], pos: [0, -0.14, 0.01], rpy: [0, 1.2925, -1.5708], color: [0.05, 0.42, 0.2], moves_with: middle_right.hip}
  - {name: knee_servo, cylinder: {radius_m: 0.012, length_m: 0.026}, pos: [0, -0.175, 0.02], rpy: [0, 1.5708, 0], mass_kg: 0.045, color: [0.03, 0.03, 0.03], moves_with: middle_right.hip}
  - {name: tibia, box: [0.009, 0.009, 0.11102], pos: [0, -0.1825, -0.035], rpy: [0, 3.00606, -1.5708], color: [0.72, 0.73, 0.76], moves_with: middle_right.knee}
  - {name: foot, sphere: {radius_m: 0.008}, pos: [0, -0.19, -0.09], color: [0.03, 0.03, 0.03], moves_with: middle_right.knee}
  - {name: swing_servo, cylinder: {radius_m: 0.013, length_m: 0.036}, pos: [-0.09, -0.05, 0], rpy: [0, 0, 0], mass_kg: 0.045, color: [0.03, 0.03, 0.03]}
  - {name: coxa, box: [0.018, 0.014, 0.035], pos: [-0.10125, -0.06341, 0], rpy: [0, 1.5708, -2.26893], color: [0.72, 0.73, 0.76], moves_with: rear_right.swing}
  - {name: hip_servo, cylinder: {radius_m: 0.013, length_m: 0.028}, pos: [-0.1125, -0.07681, 0], rpy: [0, 1.5708, -0.69813], mass_kg: 0.045, color: [0.03, 0.03, 0.03], moves_with: rear_right.swing}
  - {name: femur, box: [0.016, 0.014, 0.0728], pos: [-0.135, -0.10362, 0.01], rpy: [0, 1.2925, -2.26893], color: [0.05, 0.42, 0.2], moves_with: rear_right.hip}
  - {name: knee_servo, cylinder: {radius_m: 0.012, length_m: 0.026}, pos: [-0.15749, -0.13043, 0.02], rpy: [0, 1.5708, -0.69813], mass_kg: 0.045, color: [0.03, 0.03, 0.03], moves_with: rear_right.hip}
  - {name: tibia, box: [0.009, 0.009, 0.11102], pos: [-0.16231, -0.13618, -0.035], rpy: [0, 3.00606, -2.26893], color: [0.72, 0.73, 0.76], moves_with: rear_right.knee}
  - {name: foot, sphere: {radius_m: 0.008}, pos: [-0.16713, -0.14193, -0.09], color: [0.03, 0.03, 0.03], moves_with: rear_right.knee}
