"""Where the arms can put their tips, for an overlay. Points are in the robot's frame."""

import functools
from typing import NamedTuple

import numpy as np

from ...compiler.arms.arm import Arm
from ...compiler.design import Design
from ...geometry.pose import Array
from .overlay_lines import joined

_POINTS = 4000  # of one arm
_SWEEP_SEGMENTS = 64


class Workspace(NamedTuple):
    points: Array  # the tips, in poses from all over the joints' travel
    lines: Array  # the path of each tip as one joint at a time runs through its travel, from full reach


@functools.lru_cache(maxsize=1)
def workspace_of(design: Design) -> Workspace:
    arms = design.arms.measured
    points = [arm.mechanism.at(arm.search.spread(_POINTS)).tip for arm in arms]
    lines = [_sweep(arm, index) for arm in arms for index in range(len(arm.mechanism.inputs))]
    return Workspace(joined(points), joined(lines))


def _sweep(arm: Arm, index: int) -> Array:
    poses = np.tile(arm.stretched, (_SWEEP_SEGMENTS + 1, 1))
    low, high = arm.search.travel[:, index]
    poses[:, index] = np.linspace(low, high, len(poses))
    return np.repeat(arm.mechanism.at(poses).tip, 2, axis=0)[1:-1]
