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
    """A model at its keyframe `home`. `step` acts through `data.ctrl` alone."""

    def __init__(self, scene: str | Path) -> None:
        self.model = mujoco.MjModel.from_xml_path(str(scene))
        self.data = mujoco.MjData(self.model)
        stored = _stored_drive(self.model)
        self.base = Base.from_data(stored) if "wheels" in stored else Base(())
        self.kinematics = Walker.from_data(stored) if "legs" in stored else self.base
        self._control: LegControl | WheelControl | None = None
        if isinstance(self.kinematics, Walker):
            self._control = leg_control(self.model, self.data, self.kinematics, Path(scene).parent)
        elif self.base.wheels:
            self._control = WheelControl(self.model, self.data, self.base)
        self._time = 0.0
        mujoco.mj_resetDataKeyframe(self.model, self.data, self.model.key("home").id)
        mujoco.mj_forward(self.model, self.data)

    @property
    def twist(self) -> Twist:
        """What the wheels or legs are asked for now, on the way to the command."""
        return self._control.twist if self._control else STILL

    def step(self, vx: float = 0.0, vy: float = 0.0, wz: float = 0.0) -> None:
        """Ask for a twist of the drive centre, in the robot's frame, and advance one physics step."""
        if self._control:
            now = self.data.time
            if now < self._time:  # the caller has reset the data
                self._control.rest()
            self._time = now
            self._control.step((vx, vy, wz))
        mujoco.mj_step(self.model, self.data)


def _stored_drive(model: mujoco.MjModel) -> dict[str, Any]:
    index = mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_TEXT, DRIVE_DATA)
    if index < 0:
        return {}
    start = model.text_adr[index]
    text = bytes(model.text_data[start : start + model.text_size[index] - 1]).decode()
    return dict(json.loads(text.replace("'", '"')))  # single quotes keep the XML readable
