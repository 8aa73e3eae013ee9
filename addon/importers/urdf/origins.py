"""Read the <origin> of a joint, an inertial, a visual or a collision."""

from ...geometry import pose
from ...geometry.pose import Array
from ...model.fields import NUMBER, VECTOR, Several
from .elements import Tag

_QUATERNION = Several(NUMBER, (4,))


def read_origin(owner: Tag) -> Array:
    origin = owner.child("origin")
    if origin is None:
        return pose.IDENTITY
    xyz = origin.value("xyz", VECTOR, default=pose.ORIGIN)
    rpy = origin.value("rpy", VECTOR, default=pose.ORIGIN)
    frame = pose.from_xyz_rpy(xyz, rpy)

    quaternion = origin.value("quat_xyzw", _QUATERNION)
    if quaternion is None:
        return frame
    if not any(quaternion):
        raise origin.fail("'quat_xyzw' is zero. Write 0 0 0 1 for no turn.")
    x, y, z, w = quaternion
    return frame @ pose.from_quaternion((w, x, y, z))
