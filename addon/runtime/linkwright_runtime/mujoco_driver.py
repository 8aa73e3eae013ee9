# SPDX-License-Identifier: MIT-0
"""Drive an exported robot in MuJoCo."""

import json
from pathlib import Path
from typing import Any

import mujoco

from .kinematics import DRIVE_DATA, STILL, Base, Twist
from .legs import Walker
from .mujoco_legs import LegControl, leg_control
from .mujoco_wheels import WheelControl


class Driver:
    """Loads a scene at its keyframe `home`, and drives its robot. `step` acts through `data.ctrl` alone."""

    def __init__(self, scene: str | Path) -> None:
        self.model = mujoco.MjModel.from_xml_path(str(scene))
        self.data = mujoco.MjData(self.model)
        if self.model.ntree == 1:
            # A lone robot is one island, and the search for more takes 3% of a step. Before 3.3.6 there is none.
            self.model.opt.disableflags |= int(getattr(mujoco.mjtDisableBit, "mjDSBL_ISLAND", 0))
        self.base = Base(wheels=())  # stays without wheels for a legged or a fixed robot
        self.kinematics: Base | Walker = self.base
        self._control: LegControl | WheelControl | None = None

        stored = _stored_drive(self.model)
        if "legs" in stored:
            self.kinematics = Walker.from_data(stored)
            self._control = leg_control(self.model, self.data, self.kinematics, Path(scene).parent)
        elif stored.get("wheels"):
            self.base = Base.from_data(stored)
            self.kinematics = self.base
            self._control = WheelControl(self.model, self.data, self.base)

        self._last_time = 0.0
        mujoco.mj_resetDataKeyframe(self.model, self.data, self.model.key("home").id)
        mujoco.mj_forward(self.model, self.data)

    @property
    def twist(self) -> Twist:
        """What the wheels or legs are asked for now, on the way to the command."""
        if self._control is None:
            return STILL
        return self._control.twist

    def step(self, vx: float = 0.0, vy: float = 0.0, wz: float = 0.0) -> None:
        """Ask for a twist of the drive centre, in the robot's frame, and advance one physics step."""
        if self._control is not None:
            now = self.data.time
            if now < self._last_time:  # the caller has reset the data
                self._control.rest()
            self._last_time = now
            self._control.step((vx, vy, wz))
        mujoco.mj_step(self.model, self.data)


def _stored_drive(model: mujoco.MjModel) -> dict[str, Any]:
    """The Base's or Walker's data that the export stored in the model; empty for a fixed robot."""
    index = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_TEXT, DRIVE_DATA)
    if index < 0:
        return {}
    start = model.text_adr[index]
    length = model.text_size[index] - 1  # without the terminating null
    text = bytes(model.text_data[start : start + length]).decode()
    return dict(json.loads(text.replace("'", '"')))  # it is JSON with single quotes, which keep the XML readable
