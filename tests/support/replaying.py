"""Compare how two MuJoCo models move under the same controls."""

import mujoco
import numpy as np
from numpy.testing import assert_allclose

from linkwright.model.names import legal_name

_COUNTERS = {"body": "nbody", "joint": "njnt", "actuator": "nu", "sensor": "nsensor", "site": "nsite", "key": "nkey"}
_COUNTERS |= {"geom": "ngeom", "tendon": "ntendon", "camera": "ncam"}


def load(path):
    return mujoco.MjModel.from_xml_path(str(path))


def names(model, kind):
    return [getattr(model, kind)(index).name for index in range(getattr(model, _COUNTERS[kind]))]


def started(model, at_home=True):
    data = mujoco.MjData(model)
    if at_home and "home" in names(model, "key"):
        mujoco.mj_resetDataKeyframe(model, data, model.key("home").id)
    return data


def controls(model, time):
    """A slow wave in the middle half of each actuator's range."""
    limited = model.actuator_ctrllimited.astype(bool)
    lower, upper = np.where(limited[:, None], model.actuator_ctrlrange, (-1, 1)).T
    return (lower + upper) / 2 + (upper - lower) / 4 * np.sin(3 * time + np.arange(model.nu))


def assert_moves_alike(original, copy, seconds=2, within=0.01, contact=False, same_joint_names=True):
    """The copy may lack the loose objects that come last in the original. Their joints are free."""
    count = copy.njnt
    assert (original.jnt_type[count:] == mujoco.mjtJoint.mjJNT_FREE).all()
    assert copy.jnt_type.tolist() == original.jnt_type[:count].tolist()
    for theirs, ours in zip(names(original, "joint"), names(copy, "joint"), strict=False):
        assert not (theirs and same_joint_names) or ours == legal_name(theirs)
    for kind in ("actuator", "sensor"):
        for theirs, ours in zip(names(original, kind), names(copy, kind), strict=True):
            assert not theirs or ours == theirs
    for array in ("gainprm", "biasprm", "gear", "ctrlrange", "forcerange", "trntype", "dyntype"):
        assert_allclose(getattr(copy, f"actuator_{array}"), getattr(original, f"actuator_{array}"), rtol=1e-6)

    has_home = "home" in names(original, "key")
    expected = started(original, has_home)
    got = started(copy, has_home)
    if not contact:
        for model in (original, copy):
            model.opt.disableflags |= int(mujoco.mjtDisableBit.mjDSBL_CONTACT)
    worst = 0
    furthest = 0
    start = expected.qpos.copy()
    for _ in range(round(seconds / original.opt.timestep)):
        expected.ctrl = got.ctrl = controls(original, expected.time)
        mujoco.mj_step(original, expected)
        mujoco.mj_step(copy, got)
        worst = max(worst, np.abs(got.qpos - expected.qpos[: copy.nq]).max())
        furthest = max(furthest, np.abs(expected.qpos - start).max())
    print(f"The joints differ by at most {worst:.2g}")
    assert_allclose([expected.time, got.time], seconds, atol=original.opt.timestep)  # it restarts if it blows up
    assert furthest > 2 * within
    assert worst < within
    return expected, got
