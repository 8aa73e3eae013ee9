"""What a robot draws from its batteries: cruising, stalled, or with any efforts and speeds of its joints."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from ..geometry import pose
from ..geometry.pose import Array
from ..model.assembly import Placement
from ..model.dc_motor import DC_MOTOR_KEYS
from ..model.findings import Omission, listed
from ..model.part_kinds import KINDS
from ..model.part_specs import BatterySpec, MotorSpec
from ..model.robot import Robot
from ..model.wheeled_base import WheeledBase
from ..model.world import GRAVITY
from .circuit import Consumer, consumers_of
from .design import Design

CRUISE_SHARE = 0.5  # of the top speed
# Of the weight, on a hard floor. MuJoCo's contacts have none, so it is added to the efforts of a test drive too.
WHEEL_ROLLING_RESISTANCE = 0.015
TRACK_ROLLING_RESISTANCE = 0.05
# Rollers lose this much more as they meet the floor. MuJoCo's do so by themselves: 0.002 to 0.007, by their load.
ROLLER_RESISTANCE = 0.005
SECONDS_PER_HOUR = 3600

_ROLLS_ABOVE = 1e-3  # m/s
_CRUISING = "the cruise current and the runtime"
_RUNNING = "the cruise current, the runtime and a test drive's energy"


class JointWork(NamedTuple):
    """What a joint's motor gives it, at one or more moments."""

    effort: Array
    speed: Array


def rolling_resistance(base: WheeledBase) -> float:
    """As a share of the weight, without what rollers lose."""
    return TRACK_ROLLING_RESISTANCE if base.type.is_tracked else WHEEL_ROLLING_RESISTANCE


class PowerBudget:
    """A figure is None where the design does not state its inputs, and `omissions` then says what to state."""

    def __init__(self, design: Design, payload: float = 0.0) -> None:
        self._design = design
        self._robot = design.robot
        self._weight = (design.robot.inertia.mass + payload) * GRAVITY
        self._consumers = consumers_of(design)
        self._motors = [consumer for consumer in self._consumers if consumer.is_motor]
        self._batteries = list(dict.fromkeys(consumer.battery for consumer in self._consumers if consumer.battery))
        self.turned_joints = {output.joint for motor in self._motors for output in motor.outputs}

    @property
    def knows_running_power(self) -> bool:
        return bool(self.turned_joints) and not any(self._unknown_motors())

    def running_power(self, work: Mapping[str, JointWork]) -> Array:
        """In W, at each moment. `work` is that of the `turned_joints`, on a floor without rolling resistance."""
        return np.sum([self._power_of(consumer, work) for consumer in self._consumers], axis=0)

    def stall_current(self) -> float | None:
        """With every motor stalled at its rated voltage."""
        if not self._motors or self._robot.legged_base or self._wheels_without_motor():
            return None
        currents = [motor.placement.part.spec_as(MotorSpec).stall_current_a for motor in self._motors]
        for consumer in self._consumers:
            if consumer.steady_power:
                voltage = _nominal_voltage(consumer.battery)
                currents.append(consumer.steady_power / voltage if voltage else None)
        known = [current for current in currents if current is not None]
        return sum(known) if len(known) == len(currents) else None

    def cruise_currents(self) -> dict[Placement, float] | None:
        """Of each battery that feeds anything, at its nominal voltage."""
        work = self._cruising_work()
        if work is None or not self.knows_running_power or self._too_weak_to_cruise():
            return None
        currents: dict[Placement, float] = defaultdict(float)
        for consumer in self._consumers:
            voltage = _nominal_voltage(consumer.battery)
            if consumer.battery is None or voltage is None:
                return None
            currents[consumer.battery] += self._power_of(consumer, work).item() / voltage
        return currents

    def runtime(self) -> float | None:
        """The seconds of cruising until the first battery is empty."""
        runtimes = []
        for battery, current in (self.cruise_currents() or {}).items():
            capacity = battery.part.spec_as(BatterySpec).capacity_ah
            if capacity is None:
                return None
            if current:
                runtimes.append(capacity / current * SECONDS_PER_HOUR)
        return min(runtimes, default=None)

    def omissions(self) -> list[Omission]:
        """A robot with neither a base nor a motor gets none: it says nothing of its electrics."""
        if not (self._motors or self._robot.base):
            return []
        omissions = [*self._unknown_motors(), *self._unknown_batteries()]
        if self.knows_running_power:
            omissions += self._uncounted()
        return omissions

    def cruising_omissions(self) -> Iterator[Omission]:
        """Only for a base whose wheels are aligned, since no other has a top speed."""
        if self.knows_running_power and (weak := self._too_weak_to_cruise()):
            reason = f"The robot is too heavy for {listed(weak)} to reach half the top speed. Use stronger motors."
            yield Omission(self._robot.name, _CRUISING, reason)

    def _power_of(self, consumer: Consumer, work: Mapping[str, JointWork]) -> Array:
        motor = consumer.motor
        if motor is None or not consumer.outputs:
            return np.full_like(next(iter(work.values())).speed, consumer.steady_power)
        return consumer.steady_power + motor.power(*self._at_shaft(consumer, work))

    def _at_shaft(self, consumer: Consumer, work: Mapping[str, JointWork]) -> JointWork:
        torques = []
        speeds = []
        for output in consumer.outputs:
            effort, speed = work[output.joint]
            effort = effort + self._rolling_torque(output.joint, speed)
            torques.append(effort * output.share / output.reduction)
            speeds.append(speed * output.reduction)
        # As through a differential, it turns at the mean speed of its joints.
        return JointWork(np.sum(torques, axis=0), np.mean(speeds, axis=0))

    def _too_weak_to_cruise(self) -> list[str]:
        """The wheels' motors that cannot give their torque at that speed: it falls in a straight line from stall."""
        base = self._robot.wheeled_base
        work = self._cruising_work()
        if base is None or work is None:
            return []
        weak = []
        for consumer in self._motors:
            motor = consumer.motor
            if motor and consumer.turns_any([wheel.joint for wheel in base.driven]):
                torque, speed = self._at_shaft(consumer, work)
                if abs(torque.item()) / motor.stall_torque + abs(speed.item()) / motor.no_load_speed > 1:
                    weak.append(consumer.placement.name)
        return weak

    def _rolling_torque(self, joint: str, speed: Array) -> Array | float:
        """The driven wheels overcome the rolling resistance of the whole robot in equal shares."""
        base = self._robot.wheeled_base
        wheel = next((wheel for wheel in base.driven if wheel.joint == joint), None) if base else None
        if base is None or wheel is None:
            return 0.0
        force = rolling_resistance(base) * self._weight / len(base.driven)
        return np.asarray(force * wheel.radius * np.clip(speed * wheel.radius / _ROLLS_ABOVE, -1, 1))

    def _cruising_work(self) -> dict[str, JointWork] | None:
        """The wheels roll straight ahead, and every other joint holds its value."""
        base = self._robot.wheeled_base
        if base is None or base.top_speeds.forward is None:
            return None
        cruising_speed = CRUISE_SHARE * base.top_speeds.forward
        command = base.kinematics.command((cruising_speed, 0.0, 0.0))
        speeds = {wheel.joint: speed for wheel, speed in zip(base.wheels, command.speeds, strict=True)}
        efforts = _holding_efforts(self._robot) if self.turned_joints - speeds.keys() else {}
        if base.type.holonomic:
            # Each wheel's torque goes with its speed, and together they give the power that is lost.
            lost_power = ROLLER_RESISTANCE * self._weight * cruising_speed
            torque_per_speed = lost_power / sum(speed**2 for speed in speeds.values())
            efforts |= {joint: torque_per_speed * speed for joint, speed in speeds.items()}
        work = {}
        for joint in self.turned_joints:
            work[joint] = JointWork(np.array([efforts.get(joint, 0.0)]), np.array([speeds.get(joint, 0.0)]))
        return work

    def _wheels_without_motor(self) -> list[str]:
        base = self._robot.wheeled_base
        return [wheel.joint for wheel in base.driven if wheel.joint not in self.turned_joints] if base else []

    def _unknown_motors(self) -> Iterator[Omission]:
        """Like motors get one omission."""
        if self._robot.legged_base:
            reason = "They are worked out for Motor parts on wheels and joints, and not for the servos of legs."
            yield Omission(self._robot.name, "currents and the runtime", reason)
            return
        if wheels := self._wheels_without_motor():
            reason = f"Give {listed(wheels)} a Motor, or a driveline that states its reduction."
            yield Omission(self._robot.name, "currents and the runtime", reason)
        first_uses = {motor.placement.part.ref: motor.placement for motor in reversed(self._motors) if not motor.motor}
        for ref, placement in first_uses.items():
            missing = [key for key in DC_MOTOR_KEYS if getattr(placement.part.spec, key) is None]
            what = "currents and the runtime" if "stall_current_a" in missing else _RUNNING
            yield Omission(placement.name, what, f"State {', '.join(missing)} for the motor '{ref}'.")

    def _unknown_batteries(self) -> Iterator[Omission]:
        cruises = self._robot.wheeled_base is not None
        stall_needs_voltage = any(consumer.steady_power for consumer in self._consumers)
        if not self._motors or not (cruises or stall_needs_voltage):
            return
        lost = "currents and the runtime" if stall_needs_voltage else _CRUISING
        if not self._batteries:
            yield Omission(self._robot.name, lost, "Add a Battery that states voltage_v and capacity_ah.")
        for battery in self._batteries:
            spec = battery.part.spec_as(BatterySpec)
            missing = [key for key in ("voltage_v", "capacity_ah") if getattr(spec, key) is None]
            if "voltage_v" in missing or (missing and cruises):
                what = lost if "voltage_v" in missing else "the runtime"
                yield Omission(battery.name, what, f"State {', '.join(missing)} for the battery '{battery.part.ref}'.")

    def _uncounted(self) -> Iterator[Omission]:
        """What surely draws something, and is taken to draw nothing."""
        joints = [actuator.joint for actuator in self._robot.actuators if actuator.joint not in self.turned_joints]
        if joints:
            reason = f"Name a motor for {listed(joints)}. Only the motor of a hinge or a slide is counted."
            yield Omission(self._robot.name, "the draw of joints without a motor", reason)
        sensors = []
        for placement in self._design.assembly.placements:
            if KINDS[placement.kind].is_sensor and placement.part.spec.power_w is None:
                sensors.append(placement.name)
        if sensors:
            yield Omission(self._robot.name, "the draw of sensors", f"State power_w for {listed(sensors)}.")


def _nominal_voltage(battery: Placement | None) -> float | None:
    return battery.part.spec_as(BatterySpec).nominal_voltage if battery else None


def _holding_efforts(robot: Robot) -> dict[str, float]:
    """What each free-form joint of the tree holds at home, against gravity and its spring, up to its limit."""
    inertias = robot.subtree_inertias()
    efforts: dict[str, float] = defaultdict(float)
    for joint in robot.moving_joints:
        if joint.role != "free" or joint.motion is None or joint.name in robot.suspension_joints:
            continue
        frame = robot.home[joint.child]
        axis = frame[:3, :3] @ joint.motion.axis
        load = inertias[joint.child]
        lift = pose.Z * load.mass * GRAVITY
        effort = float(axis @ (lift if joint.motion.slides else pose.cross(load.centre - frame[:3, 3], lift)))
        effort += (joint.properties.spring or 0) * (joint.value - joint.properties.spring_rest)
        if joint.mimic:
            efforts[joint.mimic.leader] += effort * joint.mimic.ratio
        else:
            efforts[joint.name] += effort
    for name, effort in efforts.items():
        limit = robot.actuator[name].rating.effort if name in robot.actuator else None
        if limit:
            efforts[name] = float(np.clip(effort, -limit, limit))
    return efforts
