"""What the axles between the foremost and the rearmost do to a skidding turn in MuJoCo.

Their wheels slide slowly, and MuJoCo's friction builds up with the sliding speed. So they push less than Coulomb's law
says, and the wheels must turn further.
"""

import numpy as np

from ...geometry.pose import Array
from ...model.wheeled_base import WheeledBase

# Of the distance to the furthest contact: the slide in a radian at which friction is 70% of its most.
# It fits what rigid bases of six and eight wheels, and three rocker-bogies, did between 0.4 and 2 rad/s.
CREEP = 0.3
COULOMB = 0.02
PASSES = 50


def further_slip(base: WheeledBase) -> float:
    """Of each side, in metres for each radian. With two axles every wheel slides alike, and there is none."""
    if len(base.wheels) <= 4:
        return 0.0
    points = np.array([wheel.centre[:2] for wheel in base.wheels])
    points -= points.mean(axis=0)
    return _slip(points, CREEP) - _slip(points, COULOMB)


def _slip(points: Array, creep: float) -> float:
    """For each radian, under even loads: that at which the pushes' moment cancels the sideways drag's."""
    x, y = points.T
    rounding = creep * np.hypot(x, y).max()
    slip = 0.0
    for _ in range(PASSES):
        drag_per_slide = 1 / np.sqrt(slip**2 + x**2 + rounding**2)
        slip = float(drag_per_slide @ x**2 / (drag_per_slide @ np.abs(y)))
    return slip
