"""The imported keyframes, laid out for the joints and actuators that the robot now has."""

from collections import defaultdict

from ....files.markup import Element, add
from ....files.passthrough_mjcf import HOME_KEYFRAME, numbers
from ..sections import Sections

_VELOCITY_COUNTS = {7: 6, 4: 3, 1: 1}  # by the number of a joint's positions
_SAME_WITHIN = 1e-6


class KeyframeWriter:
    """What a keyframe does not know is as it is at home. At home, the joints have their current values."""

    def __init__(self, sections: Sections, activation_counts: dict[Element, int]) -> None:
        self._sections = sections
        self._activation_counts = activation_counts  # by actuator

    def rewrite(self, models: list[Element], has_imported_start: bool) -> None:
        keys: dict[object, list[Element]] = defaultdict(list)  # files that share a name share the keyframe
        for model in models:
            for key in model.iterfind("keyframe/key"):
                keys[key.get("name", key)].append(key)
        keys.setdefault(HOME_KEYFRAME, [])

        section = self._sections.root.find("keyframe")
        section.clear()
        for name, parts in keys.items():
            states = {}
            for part in parts:
                for state in part:
                    if has_imported_start or state.tag != "free":
                        states[state.tag, state.values()[0]] = state
            time = parts[0].get("time") if parts else None
            values = self._values(states, is_home=name == HOME_KEYFRAME)
            add(section, "key", name=name if isinstance(name, str) else None, time=time, **values)

    def _values(self, states: dict[tuple[str, str], Element], is_home: bool) -> dict[str, list[float]]:
        values: dict[str, list[float]] = defaultdict(list)
        moved_joints = set()
        for joint in self._sections.world.iter("joint", "freejoint"):
            home = list(self._sections.home_of(joint))
            state = states.get(("state", joint.get("name")))
            if len(home) == 7:
                state = states.get(("free", joint.getparent().get("name")))
            positions = _stated(state, "qpos", home)
            if is_home and len(home) == 1 and abs(positions[0] - home[0]) > _SAME_WITHIN:
                moved_joints.add(joint.get("name"))
            values["qpos"] += home if is_home and len(home) != 7 else positions
            values["qvel"] += _stated(state, "qvel", [0.0] * _VELOCITY_COUNTS[len(home)])

        for actuator in self._sections.actuator:
            state = states.get(("control", actuator.get("name")))
            if actuator.get("joint") in moved_joints:
                state = None
            values["ctrl"] += _stated(state, "ctrl", list(self._sections.home_of(actuator)))
            values["act"] += _stated(state, "act", [0.0] * self._activation_counts.get(actuator, 0))

        for body in self._sections.world.iterfind("body[@mocap]"):
            state = states.get(("mocap", body.get("name")))
            values["mpos"] += _stated(state, "mpos", numbers(body, "pos"))
            values["mquat"] += _stated(state, "mquat", numbers(body, "quat"))
        if not any(values["qvel"]):
            del values["qvel"]
        return {key: value for key, value in values.items() if value}


def _stated(state: Element | None, attribute: str, default: list[float]) -> list[float]:
    if state is None or len(numbers(state, attribute)) != len(default):
        return default
    return numbers(state, attribute)
