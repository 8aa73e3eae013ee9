"""How the wheels' pushes in a spin shift the load through a suspension.

One side pushes ahead and the other back. That tilts a bogie, and twists two rockers against each other.
"""

import numpy as np

from ...geometry.pose import Array
from ...model.contact import GROUND_FRICTION
from ...model.robot import Robot
from ...model.wheeled_base import Wheel, WheeledBase
from ...model.world import GRAVITY
from .running_gear import CHASSIS, HEAVE, RunningGear
from .sliding import Footing
from .statics import SINK


def loads_in_a_spin(robot: Robot, base: WheeledBase) -> dict[Wheel, float]:
    """N: the least on each wheel in a slow spin either way. Below zero, it would lift. Empty for a rigid base."""
    if not robot.suspension_joints:
        return {}
    gear = RunningGear(robot, base)
    if not gear.joints:
        return {}
    points = np.array([disc.centre[:2] for disc in gear.discs]) - base.centre[:2]
    spin = Footing(points, GROUND_FRICTION, gear.mass, robot.inertia.centre - base.centre).slow_spin
    if spin is None:
        return {}

    at_rest, per_push = _linear_loads(gear)
    least = at_rest - np.abs(per_push @ spin.pushes)
    loads: dict[Wheel, float] = {}
    for disc, load in zip(gear.discs, least.tolist(), strict=True):
        if disc.wheel:
            loads[disc.wheel] = loads.get(disc.wheel, 0.0) + load
    return loads


def _linear_loads(gear: RunningGear) -> tuple[Array, Array]:
    """The load on each disc at rest, and its change for each newton that a disc (a column) pushes ahead."""
    placed = gear.placed(np.zeros((1, gear.coupling.shape[1])))
    # It is held from rolling, so the first degree of freedom is left out.
    rates = placed.centre_rates[0, :, HEAVE:]
    lifting = rates.imag
    pushing = rates.real - gear.radii[:, None] * placed.pitch_rates[0, :, HEAVE:]
    coupling = gear.coupling[CHASSIS + 1 :, HEAVE:]
    springs = np.array([joint.properties.spring or 0.0 for joint in gear.joints])
    stretches = np.array([joint.properties.spring_rest - joint.value for joint in gear.joints])

    weight = gear.mass * GRAVITY
    contact_stiffness = weight / (SINK * gear.radii.min())
    stiffness = contact_stiffness * lifting.T @ lifting + (coupling.T * springs) @ coupling
    loads_per_force = -contact_stiffness * lifting @ np.linalg.pinv(stiffness)
    forces = (springs * stretches) @ coupling - weight * placed.mass_rates[0, HEAVE:].imag
    return loads_per_force @ forces, loads_per_force @ pushing.T
