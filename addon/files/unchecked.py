"""Recognise the files of an export whose report has no checksums, as those of single files of format 1 may lack."""

import os
import re

from .records import checksum_of

WRITTEN_WITHIN_S = 2.0  # of the report; some disks keep coarser times than that of a second

_RUNTIME_CHECKSUMS = {
    "runtime/gazebo_drive.py": "847eec9e57d334e6",
    "runtime/mujoco_drive.py": "aae3bf7748edb661",
    "runtime/linkwright_runtime/__init__.py": "aaa185791ace5421",
    "runtime/linkwright_runtime/kinematics.py": "425b76b6a7c05b6f",
    "runtime/linkwright_runtime/legs.py": "ff861c34351e0cfd",
    "runtime/linkwright_runtime/mujoco_driver.py": "d241767590f9c455",
    "runtime/linkwright_runtime/mujoco_legs.py": "85f061caf5f9d7a6",
    "runtime/linkwright_runtime/mujoco_wheels.py": "1339214181fe8f87",
    "runtime/linkwright_runtime/onnx_policy.py": "947522ab65b22a21",
}
_STL_TITLE = b"Linkwright binary STL, in metres"
_SRDF = re.compile(
    rb'<\?xml version="1.0"\?>\n<!-- Written by Linkwright\.[^>]*-->\n<robot name="\w+">\n'
    rb'(  <disable_collisions link1="\w+" link2="\w+" reason="(Adjacent|Default)"/>\n)+</robot>\n'
)
# The first word of each line. Other programs write a comment, an object's name or further colours.
_STATEMENTS = {
    ".obj": {b"mtllib", b"usemtl", b"v", b"vn", b"vt", b"f"},
    ".mtl": {b"newmtl", b"Kd", b"d", b"map_Kd"},
}
# A scene is the same for every robot, but for these attributes.
_SCENE_VARIABLES = re.compile(rb' (model|file|center|extent|pos)="[^"]*"')
_SCENE_CHECKSUM = "cfd164dd91775293"


def is_released_runtime(path: str, content: bytes) -> bool:
    return _RUNTIME_CHECKSUMS.get(path) == checksum_of(content.replace(b"\r\n", b"\n"))


def is_unedited(path: str, content: bytes, is_listed: bool, seconds_after_report: float) -> bool:
    """A file counts as edited if it is newer than the report, or is not as Linkwright writes its kind.

    The report lists only the last of several descriptions with one stem, so an SRDF or a scene need not be in it.
    """
    if seconds_after_report > WRITTEN_WITHIN_S or path in _RUNTIME_CHECKSUMS:
        return False
    if path.endswith(".srdf"):
        return bool(_SRDF.fullmatch(content.replace(b"\r\n", b"\n")))
    if path.endswith("-scene.xml"):
        return checksum_of(_SCENE_VARIABLES.sub(b"", content.replace(b"\r\n", b"\n"))) == _SCENE_CHECKSUM
    if path.endswith(".stl"):
        return content.startswith(_STL_TITLE)
    statements = _STATEMENTS.get(os.path.splitext(path)[1])
    if is_listed and statements:
        return all(line.partition(b" ")[0] in statements for line in content.splitlines())
    return is_listed
