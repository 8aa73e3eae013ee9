"""Every rule: its name, and what it means as an error and as a warning. docs/rules.md is checked against this."""

from typing import Literal

Severity = Literal["error", "warning"]  # an error refuses the export

RULES: dict[str, dict[Severity, str]] = {
    "assembly.wheel_mounts_filled": {
        "error": (
            "a mount is empty or holds the wrong kind; a wheel or caster is on no mount; a motor turns nothing or is "
            "on an undriven mount; a car drives one front wheel; a Legged base has under two legs"
        ),
    },
    "assembly.glue": {
        "error": "a connector is taken twice, or does not accept the kind; a leg is on no leg mount",
        "warning": "a part misses a connector by under 10 mm, or its connector is gone",
    },
    "assembly.wheel_on_axis": {
        "error": "a wheel is over 1% of its radius off its axle, or is not round about it",
    },
    "assembly.driveline_allowed": {
        "error": "a driveline joins wheels that must turn separately",
    },
    "assembly.tracks_symmetric": {
        "error": "the chassis's origin is not midway between the two tracks",
    },
    "assembly.grounded": {
        "warning": "nothing holds a part in place",
    },
    "assembly.loose_object": {
        "warning": "an object is attached to no part, so it is left out, or is added to a base that is not its own",
    },
    "assembly.left_out": {
        "warning": "an object is shown on the robot, but its shape is not exported",
    },
    "assembly.stretched": {
        "warning": "a part is stretched by the scale of the part that it is on",
    },
    "assembly.placed_as_shown": {
        "warning": "glue or joints put a part somewhere other than where it is shown or stated",
    },
    "assembly.plausible_size": {
        "warning": "a part or a mesh file is under 2 mm or over 5 m long, and its mass does not fit that size",
    },
    "assembly.plausible_figures": {
        "warning": "a position, centre of mass, inertia, density or angle looks to be in another unit",
    },
    "assembly.empty_mesh": {
        "warning": "a mesh object has no faces",
    },
    "assembly.placement_limit": {
        "warning": "collection instances nest too deep, or are too many, to be copied whole",
    },
    "assembly.contact_limit": {
        "warning": "too many links overlap for every pair to be kept from colliding",
    },
    "mass.density_stated": {
        "warning": "the default density is used",
    },
    "mass.wall_stated": {
        "error": "a part states an infill but no wall",
    },
    "mass.one_density": {
        "warning": "one solid has materials of different densities",
    },
    "mass.closed_solids": {
        "warning": "a part has open surfaces, or a mass and no solid",
    },
    "mass.stated_on_a_body": {
        "warning": "a body has settings that only a component can have",
    },
    "mass.adds_up": {
        "error": "bodies state more than their component's total",
    },
    "mass.inertia_possible": {
        "error": "the stated inertia is physically impossible",
        "warning": "the inertia that an imported link states is physically impossible",
    },
    "joint.two_sides": {
        "error": "both sides of a joint are the same part",
    },
    "joint.motor": {
        "error": "a joint's motor is not a Motor; a slide has a motor but no `travel_per_turn`, or the reverse",
        "warning": "a part is glued on the shaft of a servo that drives another joint, so it does not turn",
    },
    "joint.on_round_feature": {
        "warning": "a hinge's axis is near none of the round features of its two links",
    },
    "joint.found": {
        "warning": "`--find-joints` is not sure of a hinge or of a fixing, or leaves a loop open",
    },
    "joint.gain_used": {
        "warning": "a joint states a gain that its control does not have",
    },
    "joint.default_limits": {
        "warning": "the default effort or velocity is used",
    },
    "joint.slide_limits": {
        "warning": "a slide has no limits, so URDF gets ±1000 m",
    },
    "joint.value_in_limits": {
        "warning": "the current value is outside the limits",
    },
    "joint.closes_loop": {
        "warning": "URDF leaves out a joint that closes a loop",
    },
    "joint.can_move": {
        "warning": "a joint's two sides are also glued or fixed to each other",
    },
    "joint.loop_closes": {
        "warning": "a loop cannot close, or overrides a stated value",
    },
    "joint.snap_resolves": {
        "warning": "a joint's side, or the joint that it follows, is gone",
    },
    "power.motor_has_driver": {
        "error": "a motor's `command` is not a MotorDriver",
        "warning": "the robot has electronics, but a wheel's motor has no driver, or a driver no battery or channel",
    },
    "power.rated_voltage_in_supply": {
        "warning": "a motor's battery is below its rated voltage when full, or 30% above it (but for a steering servo)",
    },
    "power.driver_carries_stall": {
        "warning": "a motor's stall current is more than a channel of its driver carries",
    },
    "power.goal_met": {
        "warning": "the robot does not reach a goal, or does not state enough to tell",
    },
    "power.servos_hold": {
        "error": "standing takes more than a leg servo's stall torque, with the floor pushing straight up",
        "warning": "the feet that a gait leaves on the ground need over 80% of the stall torque",
    },
    "power.arm_lifts_itself": {
        "warning": "a joint is too weak to hold its empty arm in some pose within the limits",
    },
    "kinematics.gait_fits_legs": {
        "error": (
            "there is no gait or policy; the phases are not those of the legs; a foot cannot move as the gait asks"
        ),
        "warning": (
            "the lift is beyond a servo's speed or range; under two feet stay on the ground, or they are all to one "
            "side of the weight"
        ),
    },
    "kinematics.policy_fits_legs": {
        "error": "the policy does not load, or its shapes or joints are not the robot's",
        "warning": "onnxruntime is not installed to check the policy",
    },
    "kinematics.wheels_aligned": {
        "error": "an axle, kingpin or track points the wrong way, or mounts are on the wrong sides",
    },
    "kinematics.omni_wheels_span_the_plane": {
        "error": "the wheels cannot make the base drive forward, move sideways and turn",
    },
    "kinematics.mecanum_hands": {
        "error": "a mecanum wheel is on the wrong corner",
    },
    "kinematics.spin_supported": {
        "error": "the task spins a base that steers, or turns to a side that a gait does not",
    },
    "kinematics.strafe_supported": {
        "error": "the task strafes a base that cannot, or to a side that a gait does not",
    },
    "kinematics.turning_radius": {
        "error": "an Arc is tighter than the steering allows",
    },
    "kinematics.stable": {
        "warning": "the centre of mass is outside the supports, or a support is over 1 mm off the ground",
    },
    "kinematics.balanced_in_a_stop": {
        "warning": "the base tips at its stated max_accel, or at under 0.5 m/s2 if it states none",
    },
    "kinematics.suspension_holds": {
        "warning": "a suspension lets a wheel move by over a fifth of its radius under the robot's weight",
    },
    "kinematics.wheels_stay_down": {
        "warning": "a suspension lets a skidding base lift a wheel in a spin",
    },
    "kinematics.arm_keeps_balance": {
        "warning": "in some pose within the limits, an empty arm takes the centre of mass outside the supports",
    },
    "kinematics.ground_clearance": {
        "warning": "a part reaches below the wheels or feet",
    },
    "kinematics.weight_centred": {
        "warning": "a skidding base's weight is so far off centre that it drifts in a spin, or has no grip to turn",
    },
    "kinematics.motors_can_skid": {
        "warning": "a motor stalls before it skids the base round",
    },
    "kinematics.holds_an_arc": {
        "warning": "a skidding base slides sideways by about 3% or more in a brisk arc",
    },
    "kinematics.steady_in_a_spin": {
        "warning": "a skidding base's weight is so high that it is held to slow turns, or may rock at its stated rate",
    },
    "task.check_needs_a_joint": {
        "error": (
            "a check names no wheel, leg or joint, the effort of a joint that no servo drives, or names a track for a "
            "target other than MuJoCo's"
        ),
    },
    "task.pose_possible": {
        "error": "a Pose's joint is not under position control, or cannot reach the value",
    },
    "task.followed": {
        "warning": "in a test drive, a motion is over 25% off its command, or the world blocks a Pose",
    },
    "task.needs_a_chassis": {
        "error": "a robot without a chassis is asked to drive",
    },
    "task.step_has_a_subject": {
        "error": "a step's object is gone",
    },
    "task.speed_within_limits": {
        "error": "a step's speed is zero",
        "warning": "a step is faster than the base can go",
    },
    "world.has_shape": {
        "error": "an Obstacle or a Prop has nothing to collide with, or a Prop has no mass",
    },
    "world.starts_level": {
        "warning": "a scene has obstacles or props, and its robot is tilted",
    },
    "world.name_free": {
        "error": "a Prop has the name of a link, the floor or the world",
    },
    "world.starts_clear": {
        "warning": "the robot or a Prop starts inside something of the world, or a Prop in the floor",
    },
    "world.above_floor": {
        "warning": "the floor hides the whole of an Obstacle",
    },
    "world.size": {
        "error": "for MuJoCo, the world has over 50,000 convex pieces",
    },
    "world.collision": {
        "warning": "in a test drive, a step is followed, but the robot's body hits an Obstacle",
    },
    "target.supports_chassis": {
        "error": "a ROS target is given a Legged base",
    },
    "target.tree_depth": {
        "error": "the tree is over 490 links deep, for MJCF",
    },
    "clearance.clash": {
        "warning": "two parts run into each other: at rest, as a wheel turns, or as it steers",
    },
    "clearance.sensor_blocked": {
        "warning": "the robot hides some of a lidar's sweep or a camera's image",
    },
    "clearance.limit": {
        "warning": "too many parts are in one place for every pair to be checked for a clash",
    },
    "sensor.as_stated": {
        "warning": "a sensor cannot have the name, the frame or the topic that it states",
    },
    "sensor.has_reading": {
        "warning": "a force sensor is on the root, or a contact sensor on a link that collides with nothing",
    },
    "target.controller_fits": {
        "warning": "a stock ROS controller is over 0.5% off",
    },
    "target.nav2_has_lidar": {
        "warning": "Nav2 is configured without a lidar",
    },
    "target.file_edited": {
        "warning": "a file is kept because it is yours or edited, or is out of date and named by one of yours",
    },
    "target.extra_key": {
        "warning": "in an Extra file, a YAML key is unsafe or nearly one of ours, or a link or joint is unjoined",
    },
    "target.visuals_upright": {
        "warning": "glb visuals are written for Lyrical, whose RViz shows them on their side",
    },
    "target.package_name": {
        "warning": "the folder's name is not a valid ROS package name",
    },
    "moveit.arm": {
        "error": "with `--moveit`, there is no arm, or a stated one is no chain of driven joints",
    },
    "moveit.pose": {
        "error": "with `--moveit`, a saved pose sets a joint that has no actuator, or is past its limits",
    },
    "moveit.size": {
        "error": "with `--moveit`, the robot has over 400 links",
    },
    "moveit.arm_resolves": {
        "warning": "an object that a scene's arm names is gone",
    },
    "moveit.executes": {
        "warning": "a joint of an arm or a gripper is not under position control",
    },
    "moveit.acceleration": {
        "warning": "a joint has no effort to spare in some pose",
    },
    "moveit.contact": {
        "warning": "links touch in a saved pose, or at home though they are apart in most poses",
    },
    "import.body_read": {
        "warning": "an imported mesh or texture is missing or damaged, or a shape has no size",
    },
    "import.up_axis": {
        "warning": "Collada meshes were turned to have Z up",
    },
    "import.value_changed": {
        "warning": "an imported value, mimic or constraint cannot be kept as it is",
    },
    "import.element_dropped": {
        "warning": "an imported MJCF element names something that the robot does not have, and is left out",
    },
    "import.unknown_key": {
        "warning": (
            "a URDF element or attribute is misspelt or repeated, or is xacro; a `--package` or `--xacro-arg` is not "
            "used"
        ),
    },
    "library.part_file": {
        "warning": "`linkwright parts` cannot read a file",
    },
}
