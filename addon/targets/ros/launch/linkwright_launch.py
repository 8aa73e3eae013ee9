# SPDX-License-Identifier: MIT-0
"""What the launch files share: their arguments, and nodes that keep to one robot's namespace."""

import re
import tempfile
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import yaml
from launch import Action, LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction, IncludeLaunchDescription, OpaqueFunction
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

ARGUMENTS = {
    "namespace": "Put every node and topic, with tf, under this name.",
    "use_sim_time": "Follow a simulator's clock. Set it to false on a real robot.",
    "clock": "The topic of the simulator's clock.",
    "gui": "Open the window of the simulator, or of the sliders.",
    "rviz": "Open RViz.",
    "nav2": "Start Nav2.",
    "slam": "Make a map with slam_toolbox, in place of loading one.",
    "map": "The YAML file of the map to navigate in. Empty for the package's own.",
    "world": "Gazebo's world file, or a MuJoCo scene that includes the robot. Empty for the package's own.",
}
CLOCK = "/clock"
_FLAGS = {"true": True, "1": True, "false": False, "0": False}
_NAMESPACE = re.compile(r"(/[A-Za-z_][A-Za-z0-9_]*)*")
# Every robot's frames have the same names, so each needs a transform tree of its own.
_TRANSFORM_TOPICS = ("/tf", "/tf_static")


def read_settings(share: Path) -> dict[str, Any]:
    return dict(yaml.safe_load((share / "config" / "launch.yaml").read_text(encoding="utf-8")))


class Bringup:
    """One launch of one robot: its package, and the values of the arguments."""

    def __init__(self, share: Path, context: LaunchContext, names: Sequence[str]) -> None:
        self.share = share
        self.settings = read_settings(share)
        self.arguments = {name: context.launch_configurations[name] for name in names}
        self._context = context

        self.namespace = f"/{self.arguments['namespace'].strip('/')}".rstrip("/")  # as /a/b, or empty
        if not _NAMESPACE.fullmatch(self.namespace):
            problem = f"namespace:={self.arguments['namespace']} is no name that ROS takes."
            raise ValueError(f"{problem} Use letters, digits and _, with no digit first.")
        # A file without these two arguments starts a simulator, whose clock is this robot's alone.
        self.use_sim_time = self.flag("use_sim_time") if "use_sim_time" in names else True
        self.clock = self.arguments.get("clock", self.namespace + CLOCK)

    def flag(self, name: str) -> bool:
        value = self.arguments[name]
        if value.lower() not in _FLAGS:
            raise ValueError(f"{name}:={value} must be true or false.")
        return _FLAGS[value.lower()]

    def file(self, name: str) -> str | None:
        """The file that an argument names, if it is given."""
        if not self.arguments[name]:
            return None
        path = Path(self.arguments[name]).expanduser().absolute()
        if not path.is_file():
            raise ValueError(f"{name}:={self.arguments[name]} is no file. It was looked for at {path}.")
        return str(path)

    def remappings(self, topics: Sequence[str] = ()) -> dict[str, str]:
        """The rules that bring the transforms, the clock and these absolute topics to this robot."""
        rules = {topic: self.namespace + topic for topic in (*_TRANSFORM_TOPICS, *topics)}
        rules[CLOCK] = self.clock
        return {old: new for old, new in rules.items() if old != new}

    def node(
        self, parameters: Sequence[Any] = (), remappings: Sequence[tuple[str, str]] | None = None, **keywords: Any
    ) -> Node:
        """A node in the robot's namespace, on its clock."""
        rules = self.remappings(self.settings.get("topics", ()))
        own_rules = list(remappings or ())
        return Node(
            namespace=self.namespace or None,
            parameters=[{"use_sim_time": self.use_sim_time}, *parameters],
            remappings=[*own_rules, *(rule for rule in rules.items() if rule[0] not in dict(own_rules))],
            **keywords,
        )

    def parameter_file(self, name: str) -> str:
        """A file of config/. In a namespace it is a copy, since a node's plain name matches only outside any."""
        path = self.share / "config" / name
        if not self.namespace:
            return str(path)
        # The values stay as they are typed, since PyYAML and ROS give them different types.
        document: Any = yaml.compose(path.read_text(encoding="utf-8"))
        plain_names = [key for key, _ in document.value if not key.value.startswith("/")]
        if not plain_names:
            return str(path)
        for key in plain_names:
            key.value = self._key_of(key.value)
        return self._temporary_file(yaml.serialize(document, allow_unicode=True))

    def overrides(self, node: str, parameters: dict[str, Any]) -> str:
        """A file to list after a `parameter_file`. A plain mapping there would lose to that file's node."""
        document = {self._key_of(node): {"ros__parameters": parameters}}
        return self._temporary_file(yaml.safe_dump(document, allow_unicode=True))

    def _key_of(self, node: str) -> str:
        return f"{self.namespace}/{node}" if self.namespace else node

    def _temporary_file(self, text: str) -> str:
        """It lasts as long as the launch."""
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".yaml", delete=False) as file:
            file.write(text)
        weakref.finalize(self._context, Path(file.name).unlink, missing_ok=True)
        return file.name

    def urdf(self) -> str:
        return Path(self.share, self.settings["description"]).read_text(encoding="utf-8")

    def state_publisher(self, urdf: str) -> Node:
        description = {"robot_description": ParameterValue(urdf, value_type=str)}
        return self.node(package="robot_state_publisher", executable="robot_state_publisher", parameters=[description])

    def rviz(self, view: str, parameters: Sequence[Any] = ()) -> list[Node]:
        """RViz with a view of config/, if it is wanted."""
        if not self.flag("rviz"):
            return []
        arguments = ["-d", str(self.share / "config" / view)]
        return [self.node(package="rviz2", executable="rviz2", arguments=arguments, parameters=parameters)]

    def include(self, name: str, **arguments: str) -> Action:
        """Another launch file of the package, for the same robot. Its arguments do not reach later files."""
        source = PythonLaunchDescriptionSource(str(self.share / "launch" / name))
        shared = {"namespace": self.namespace, "use_sim_time": str(self.use_sim_time).lower(), "clock": self.clock}
        return GroupAction([IncludeLaunchDescription(source, launch_arguments=(shared | arguments).items())])

    def navigation(self) -> list[Action]:
        """What runs beside a simulator: Nav2 with its RViz, or else RViz alone."""
        if self.settings["nav2"] and self.flag("nav2"):
            return [self.include("nav2.launch.py", **{name: self.arguments[name] for name in ("rviz", "slam", "map")})]
        return self.rviz("robot.rviz")


def describe(share: Path, start: Callable[[Bringup], list[Action]], **defaults: Any) -> LaunchDescription:
    """A launch file that takes `namespace` and these arguments. `start` is called once their values are known."""
    defaults = {"namespace": "", **defaults}
    declared = []
    for name, default in defaults.items():
        if isinstance(default, bool):
            default = str(default).lower()
        declared.append(DeclareLaunchArgument(name, default_value=default, description=ARGUMENTS[name]))
    started = OpaqueFunction(function=lambda context: start(Bringup(share, context, list(defaults))))
    return LaunchDescription([*declared, started])


def describe_simulation(share: Path, start: Callable[[Bringup], list[Action]]) -> LaunchDescription:
    if not read_settings(share)["nav2"]:
        return describe(share, start, gui=True, world="", rviz=False)
    same_as_gui = LaunchConfiguration("gui")  # so that gui:=false is all that a machine without a display needs
    return describe(share, start, gui=True, world="", rviz=same_as_gui, nav2=True, slam=False, map="")
