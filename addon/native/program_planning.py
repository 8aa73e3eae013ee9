"""The statements for MoveIt, `Arm` and `Saved_pose`: reading them, and writing them."""

from collections.abc import Mapping

from ..model.assembly import JOINT_KINDS
from ..model.fields import Values
from ..model.names import legal_name
from ..model.planning import SavedPose, StatedArm
from .program_statements import A_JOINT, Statements
from .program_syntax import Reference
from .program_text import statement_text


def read_arms(statements: Statements) -> list[StatedArm]:
    arms = []
    for statement in statements.of_kinds({"Arm"}):
        values = statement.values
        tip = statements.resolve(values, "tip")
        assert tip
        gripper = None
        if "gripper" in values:
            gripper = tuple(_joint(statements, values, "gripper", each) for each in values["gripper"])
        first = statements.resolve(values, "first", A_JOINT)
        arms.append(StatedArm(values.get("name", "arm"), tip, first, gripper, statement.where))
    return arms


def read_saved_poses(statements: Statements) -> list[SavedPose]:
    poses = []
    for statement in statements.of_kinds({"Saved_pose"}):
        values = statement.values
        by_joint = {}
        for reference, numbers in values["values"]:
            joint = _joint(statements, values, "values", reference)
            if joint in by_joint:
                raise values.fail("values", f"'{joint}' is stated twice. Keep one.")
            count = len(JOINT_KINDS[statements.kind_of(joint)])
            if len(numbers) != count:
                raise values.fail("values", f"'{joint}' has {count} value(s), but {len(numbers)} are stated.")
            by_joint[joint] = numbers
        poses.append(SavedPose(values["name"], by_joint, statement.where))
    return poses


def _joint(statements: Statements, values: Values, key: str, reference: Reference) -> str:
    if reference.connector:
        raise values.fail(key, f"'{key}' takes no connector. Write @{reference.name}.")
    return statements.checked_reference(values, key, A_JOINT, reference).name


def arm_text(arm: StatedArm, placements: Mapping[str, str], joints: Mapping[str, str]) -> str:
    """The mappings give the program's name for each of the design's."""
    arguments: dict[str, object] = {"name": legal_name(arm.name), "tip": _reference(placements, arm.tip)}
    if arm.first:
        arguments["first"] = _reference(joints, arm.first)
    if arm.gripper is not None:
        arguments["gripper"] = [_reference(joints, joint) for joint in arm.gripper]
    return statement_text("Arm", None, arguments)


def saved_pose_text(saved: SavedPose, joints: Mapping[str, str]) -> str:
    values = [(_reference(joints, joint), *numbers) for joint, numbers in saved.values.items() if joint in joints]
    return statement_text("Saved_pose", None, {"name": legal_name(saved.name), "values": values})


def _reference(names: Mapping[str, str], name: str) -> Reference:
    return Reference((), names.get(name, name), None)
