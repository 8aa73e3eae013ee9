"""One run of a live simulation, as Blender sees it: its child process, its clock, and what it has recorded."""

import time
from collections import deque
from collections.abc import Sequence

import numpy as np

from ....compiler.design import Design
from ....files.child_process import ChildProcess
from ....geometry.pose import Array
from ....model.options import Options
from ....simulation.live.messages import Command, Controls, Frame, Snapshot
from ....simulation.replay import FRAMES_PER_SECOND
from .keys import Keys

LONGEST_KEPT_S = 600  # of a longer run, the end is kept
_LONGEST_CATCH_UP_S = 0.25  # after a hitch, the simulation does not race on with keys that nobody could release
_CLOCK_FRAMES = 30  # over which the simulated time is compared with the real time


class Run:
    """One command is under way at a time, so a slow simulation cannot fall behind the keys."""

    def __init__(self, design: Design, options: Options) -> None:
        self.controls: Controls | None = None  # None while the robot loads
        self.frame: Frame | None = None  # the latest
        self.points: Array = np.empty((0, 3))  # what the lidars see
        self._recorded: deque[Snapshot] = deque(maxlen=LONGEST_KEPT_S * FRAMES_PER_SECOND + 1)
        self._clocks: deque[tuple[float, float]] = deque(maxlen=_CLOCK_FRAMES)  # real and simulated time
        self._child = ChildProcess("pipeline.live_drive", "serve", "The live drive")
        self._child.send((design, options))

    @property
    def pid(self) -> int:
        return self._child.pid

    def receive(self, timeout_s: float | None) -> Frame | None:
        """The answer to the last command, if it comes in time. The first frame comes unasked."""
        message = self._child.receive(timeout_s)
        if isinstance(message, Controls):
            self.controls = message
            self._child.send(Command(seconds=0))
            message = self._child.receive(timeout_s)
        if message is not None:
            self.frame = message
            self._recorded += message.recorded
            if message.points is not None:
                self.points = message.points
        return message

    def advance(self, seconds: float, keys: Keys, servo_goals: Sequence[float] = ()) -> None:
        self._child.send(Command(seconds, keys.stick, keys.pace, tuple(servo_goals)))

    def keep_up(self, keys: Keys, servo_goals: Sequence[float]) -> None:
        """Advance by the real time that has passed since the last call."""
        assert self.frame
        now = time.perf_counter()
        passed = now - self._clocks[-1][0] if self._clocks else 0.0
        self._clocks.append((now, self.frame.time))
        self.advance(min(passed, _LONGEST_CATCH_UP_S), keys, servo_goals)

    @property
    def real_time_factor(self) -> float:
        if len(self._clocks) < _CLOCK_FRAMES:
            return 1.0
        first_real, first_simulated = self._clocks[0]
        last_real, last_simulated = self._clocks[-1]
        return (last_simulated - first_simulated) / (last_real - first_real)

    def recording(self) -> tuple[dict[str, Array], Array]:
        """The poses of the bodies as in a Replay, and where the robot was in each frame."""
        assert self.controls and self.frame
        snapshots = list(self._recorded) or [self.frame.now]
        poses = np.array([snapshot.poses for snapshot in snapshots])
        by_body = {name: poses[:, index] for index, name in enumerate(self.controls.bodies)}
        return by_body, np.array([snapshot.centre for snapshot in snapshots])

    def close(self) -> None:
        self._child.close()
