"""Arms made of cubes, and an arm's report put to the test in MuJoCo."""

import mujoco
import numpy as np

from tests.support.programs import cube, exported, program
from tests.support.worlds import starter_with

G = 9.81
FALLEN = 0.5  # of the reach. The weight is a force without inertia, and would whip a light arm about
# N m: what holds `two_links` level
OWN_AT_SHOULDER = G * (1 * 0.2 + 0.5 * 0.55)
OWN_AT_ELBOW = G * 0.5 * 0.15


def two_links(
    shoulder="effort = 20", elbow="effort = 20", pan="", on="post", at=(0, 0, 1), upper_mass=1, lower_mass=0.5
):
    """A turret of 0.2 kg, then links of 0.4 and 0.3 m along x, each with its mass at its middle."""
    x, y, z = at
    hinge = "velocity = 2, axis = (0, 1, 0)"
    return [
        cube("turret", f"pos = {at}", mass=0.2),
        cube("upper", f"pos = ({x + 0.2}, {y}, {z})", mass=upper_mass),
        cube("lower", f"pos = ({x + 0.55}, {y}, {z})", mass=lower_mass),
        "Frame tool(parent = @lower, relative_to = @lower, pos = (0.15, 0, 0))",
        f"Revolute pan(a = @{on}, b = @turret, pos = {at}, effort = 5, velocity = 2, {pan})",
        f"Revolute shoulder(a = @turret, b = @upper, pos = {at}, {hinge}, {shoulder})",
        f"Revolute elbow(a = @upper, b = @lower, pos = ({x + 0.4}, {y}, {z}), {hinge}, {elbow})",
    ]


def on_a_post(*lines):
    return program(cube("post", "grounded = true"), *lines)


def on_a_rover(*lines):
    return starter_with(*lines, starter="skid_steer")


class Loaded:
    """The exported scene in the report's pose, with a weight hung on the tip.

    No joint has a stop to rest on, and only a mobile robot has contacts.
    """

    def __init__(self, source, **options):
        out, self.report = exported(source, "out/robot.xml", **options)
        [self.arm] = self.report["arms"]
        self.model = mujoco.MjModel.from_xml_path(str(out.with_name("robot-scene.xml")))
        self.model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_LIMIT
        if "drive" not in self.report:
            self.model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONTACT
        self.data = mujoco.MjData(self.model)
        self.pose(self.arm["joint_values"])

    def pose(self, values):
        mujoco.mj_resetData(self.model, self.data)
        if self.model.nkey:
            mujoco.mj_resetDataKeyframe(self.model, self.data, 0)
        for name, value in values.items():
            self.data.joint(name).qpos = self.data.actuator(name).ctrl = value
        mujoco.mj_forward(self.model, self.data)

    def tip(self):
        """Where it is, and the body that it is on."""
        site = mujoco.mj_name2id(self.model, mujoco.mjtObj.mjOBJ_SITE, self.arm["tip"])
        if site < 0:  # a URDF's frame that has a token mass
            body = self.data.body(self.arm["tip"])
            return body.xpos.copy(), body.id
        return self.data.site_xpos[site].copy(), self.model.site_bodyid[site]

    def drop_under(self, share):
        """How far the tip sinks in 3 s, as a share of the reach, up to FALLEN. The weight comes on over the first."""
        model, data = self.model, self.data
        self.pose(self.arm["joint_values"])
        start, body = self.tip()
        lowest = start[2]
        for _ in range(round(3 / model.opt.timestep)):
            weight = np.array([0, 0, -G * share * self.arm["payload_kg"] * min(data.time, 1)])
            data.qfrc_applied = 0
            mujoco.mj_applyFT(model, data, weight, np.zeros(3), self.tip()[0], body, data.qfrc_applied)
            mujoco.mj_step(model, data)
            lowest = min(lowest, self.tip()[0][2])
            if start[2] - lowest > FALLEN * self.arm["reach_m"]:
                break
        assert not any(warning.number for warning in data.warning)
        return (start[2] - lowest) / self.arm["reach_m"]
