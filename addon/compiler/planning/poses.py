"""The saved poses, by the names that an export gives the joints."""

from ...model.findings import Finding, error
from ...model.names import legal_name
from ...model.planning import SavedPose
from ...model.robot import LinkJoint
from ..design import Design

HOME = "home"  # the joints' current values, unless a saved pose has this name
_ROUNDING = 1e-6  # a value that a scene stores at a limit may be this far past it


def named_poses(design: Design) -> tuple[dict[str, dict[str, float]], list[Finding]]:
    """Poses of one name are one pose. Where they differ, the first counts."""
    poses: dict[str, dict[str, float]] = {}
    findings: list[Finding] = []
    for saved in design.assembly.saved_poses:
        name = legal_name(saved.name)
        poses[name] = _values(design, saved, findings) | poses.get(name, {})
    current = {name: joint.value for name, joint in _driven(design).items()}
    home = current | poses.pop(HOME, {})
    return {HOME: home, **poses}, findings


def _driven(design: Design) -> dict[str, LinkJoint]:
    return {joint.name: joint for joint in design.robot.moving_joints if joint.name in design.robot.actuator}


def _values(design: Design, saved: SavedPose, findings: list[Finding]) -> dict[str, float]:
    driven = _driven(design)
    values = {}
    for name, numbers in saved.values.items():
        steps = design.joint_steps.get(name, ())
        if not any(step in driven for step in steps):
            message = f"The pose '{saved.name}' sets '{name}', which has no actuator. Save it without that joint."
            findings.append(error("moveit.pose", saved, message))
            continue
        for step, value in zip(steps, numbers, strict=True):
            if step not in driven:
                continue
            lower, upper = driven[step].limits or (value, value)
            values[step] = min(max(value, lower), upper)
            if abs(values[step] - value) > _ROUNDING:
                message = (
                    f"The pose '{saved.name}' puts '{name}' at {value:g}, past its limits of {lower:g} and {upper:g}. "
                    "Save it within them."
                )
                findings.append(error("moveit.pose", saved, message))
    return values
