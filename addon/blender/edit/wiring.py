"""Connect a scene's motors, drivers and batteries where the user has not."""

from collections.abc import Collection
from typing import Any

from ...model.part_specs import MotorDriverSpec
from ..read.world_index import has_world_role
from ..storage.specs import read_spec


def wire_up(scene: Any, servos: Collection[Any]) -> None:
    """Give each motor without a driver a free channel, and each driver without a battery the first one.

    A servo has its own electronics, so it gets no channel.
    """
    motors = _objects_of_kind(scene, "Motor")
    drivers = _objects_of_kind(scene, "MotorDriver")
    batteries = _objects_of_kind(scene, "Battery")
    for driver in drivers:
        if batteries and driver.linkwright.supply not in batteries:
            driver.linkwright.supply = batteries[0]
        unwired = [motor for motor in motors if motor.linkwright.command not in drivers and motor not in servos]
        for motor in unwired[: _free_channels(driver, motors)]:
            motor.linkwright.command = driver


def _objects_of_kind(scene: Any, kind: str) -> list[Any]:
    return [obj for obj in scene.objects if obj.linkwright.kind == kind and not has_world_role(obj)]


def _free_channels(driver: Any, motors: list[Any]) -> int:
    spec = read_spec(driver)
    assert isinstance(spec, MotorDriverSpec)
    channels = spec.channels or len(motors)  # one that does not say takes them all
    commanded = [motor for motor in motors if motor.linkwright.command == driver]
    return max(channels - len(commanded), 0)
