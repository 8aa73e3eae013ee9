"""Rules on a legged base."""

from collections.abc import Iterator

import numpy as np

from ..compiler.design import Design
from ..compiler.mobile.standing import servo_load, supporting_sets
from ..compiler.mobile.walking import joint_motions, lift_demands
from ..geometry import pose
from ..geometry.planar import convex_outline, edge_clearances
from ..model.assembly import Socket
from ..model.chassis import LEG_MOUNT
from ..model.features import Claims
from ..model.findings import Finding, error, listed, warning
from ..model.leg_specs import legs_of
from ..model.legged_base import LeggedBase
from ..model.robot import Robot
from ..runtime.linkwright_runtime.onnx_policy import Network
from .mounts import FILLED

GAIT_FITS, POLICY_FITS = "kinematics.gait_fits_legs", "kinematics.policy_fits_legs"
MOST_WALKING_LOAD = 0.8  # of the stall torque, at which a servo has a fifth of its speed left
MOST_OVERHANG = 0.2


def legs_mounted(design: Design) -> Iterator[Finding]:
    chassis, layout = design.assembly.root, design.layout
    walks = design.drivetrain is not None and design.drivetrain.type.walks
    mounts = [Socket(chassis.name, name) for name in chassis.part.connectors if walks and name.startswith(LEG_MOUNT)]
    for leg in design.assembly.placements:
        if leg.kind == "Leg" and layout.seats.get(leg.name) not in mounts:
            remedy = "Glue it on one" if walks else "Use a Legged chassis, and glue it on one"
            yield error("assembly.glue", leg, f"'{leg.name}' meets no leg mount. {remedy}.")
    for mount in mounts:
        occupant = layout.occupant(mount)
        if occupant is None:
            yield error(FILLED, chassis, f"'{mount.connector}' is empty. Glue a Leg on it.")
        elif occupant.kind != "Leg":
            message = f"'{occupant.name}' is a {occupant.kind}, but '{mount.connector}' takes a Leg. Swap it for one."
            yield error(FILLED, occupant, message)
    if walks and len(mounts) + len(legs_of(chassis.part.spec)) < 2:
        message = (
            f"A Legged base needs two legs or more. State 'legs', or '{LEG_MOUNT}' connectors, in '{chassis.part.ref}'."
        )
        yield error(FILLED, chassis, message)


def _is_whole(design: Design) -> bool:
    """Until every mount has its leg, what else is wrong would only distract."""
    return design.robot.legged_base is not None and not any(legs_mounted(design))


def servos_hold(design: Design) -> Iterator[Finding]:
    robot, stance, rule = design.robot, design.robot.legged_base, "power.servos_hold"
    if stance is None or not _is_whole(design):
        return
    remedy = "Use stronger servos, lighten the robot, or stand with straighter legs."
    share, joint, torque = servo_load(robot, stance)
    if share > 1:
        message = f"Standing takes {torque:.3g} N m at '{joint}', whose servo stalls at {torque / share:.3g}. {remedy}"
        yield error(rule, design.assembly.root, message)
        return
    share, joint, torque = max(
        [(share, joint, torque), *(servo_load(robot, stance, s) for s in supporting_sets(stance) if s)]
    )
    if share > MOST_WALKING_LOAD:
        message = f"Walking takes {torque:.3g} N m at '{joint}', {share:.0%} of its stall torque, so it sags. {remedy}"
        yield warning(rule, design.assembly.root, message)


def gait_fits_legs(design: Design) -> Iterator[Finding]:
    stance, chassis = design.robot.legged_base, design.assembly.root
    if stance is None or stance.policy or not _is_whole(design):
        return
    if stance.gait is None:
        yield error(
            GAIT_FITS, chassis, f"Nothing says how it walks. State a 'gait' or a 'policy' in '{chassis.part.ref}'."
        )
        return
    names, walker = [leg.name for leg in stance.legs], stance.walker
    if walker is None or walker.gait is None:
        message = (
            f"The gait has phases for {listed(list(stance.gait.phases)) or 'nothing'}, but the legs are "
            f"{listed(names)}. Give each leg one."
        )
        yield error(GAIT_FITS, chassis, message)
        return
    chains = walker.chains
    needs = {"up": pose.Z, "forward": pose.X, **({"sideways": pose.Y} if stance.gait.steps_aside else {})}
    for way, direction in needs.items():
        missed = joint_motions(chains, np.broadcast_to(direction, chains.feet.shape))[1]
        if missed.max() > 0.9:
            remedy = "Empty the gait's steps_aside" if way == "sideways" else "Stand with the leg bent"
            message = f"The joints of '{names[missed.argmax()]}' cannot move its foot {way}. {remedy}, or add a joint."
            yield error(GAIT_FITS, chassis, message)
    angles, speeds = lift_demands(chains, walker.gait)
    beyond = ((angles < chains.lower - 1e-9) | (angles > chains.upper + 1e-9))[chains.real]
    if beyond.any():
        message = f"The gait's lift takes '{stance.joints[beyond.argmax()]}' out of its range. Lower lift_m."
        yield warning(GAIT_FITS, chassis, message)
    if (shares := (speeds / chains.max_speeds)[chains.real]).max() > 1:
        message = (
            f"The gait's lift needs {shares.max():.0%} of the no-load speed of '{stance.joints[shares.argmax()]}', "
            "so the foot drags. Lower frequency_hz, duty or lift_m."
        )
        yield warning(GAIT_FITS, chassis, message)
    if min(map(len, supporting_sets(stance))) < 2:
        message = "At times this gait stands on fewer than two feet, and nothing in it balances. Raise its duty."
        yield warning(GAIT_FITS, chassis, message + " Spread its phases, or use a policy.")
    elif (overhang := max(_overhang(design.robot, stance, feet) for feet in supporting_sets(stance))) > MOST_OVERHANG:
        message = (
            f"At times the centre of mass is {overhang:.0%} of its height beside the feet that are down, as in a pace "
            "or a bound, so the robot rocks and may fall. Pair legs that are diagonal, or use a policy."
        )
        yield warning(GAIT_FITS, chassis, message)


def _overhang(robot: Robot, stance: LeggedBase, standing_on: list[int]) -> float:
    feet, centre = stance.support_points[standing_on], robot.inertia.centre
    outside = -edge_clearances(feet[convex_outline(feet)], centre[:2])[1].min()
    return float(outside / max(centre[2] - stance.centre[2], 1e-3))


def policy_fits_legs(design: Design) -> Iterator[Finding]:
    stance, chassis = design.robot.legged_base, design.assembly.root
    if stance is None or stance.policy is None or not _is_whole(design):
        return
    walker, file = stance.walker, stance.policy.file
    if walker is None or walker.policy is None:
        message = (
            f"The policy's joints are {listed(list(stance.policy.joints or ()), 24)}, but those of the legs are "
            f"{listed(list(stance.joints), 24)}. List each once."
        )
        yield error(POLICY_FITS, chassis, message)
        return
    try:
        Network(stance.policy_network or b"", walker.policy)
    except ImportError:
        message = f"The shapes of {file} are not checked until it is driven. Run: pip install onnxruntime"
        yield warning(POLICY_FITS, chassis, message)
    except ValueError as problem:
        message = f"The policy {file} does not fit: {problem}."
        yield error(POLICY_FITS, chassis, message)


def supports_chassis(design: Design, target: str, claims: Claims) -> Iterator[Finding]:
    if claims.refuses_legs and design.drivetrain and design.drivetrain.type.walks:
        message = f"The {target} target has no controller for a Legged base. Export to mjcf, in which it walks."
        yield error("target.supports_chassis", design.assembly.root, message)
