"""What a launch file would start. `launch` cannot be installed, so this stands in for what ours use of it."""

import runpy
import sys
from types import SimpleNamespace
from unittest import mock

_MODULES = (
    *("launch", "launch.actions", "launch.launch_description_sources", "launch.substitutions"),
    *("launch_ros", "launch_ros.actions", "launch_ros.parameter_descriptions", "launch_ros.substitutions"),
)
_contexts = []  # a launch's temporary files last as long as its context


class _Context:
    def __init__(self, arguments):
        self.launch_configurations = dict(arguments)
        self.environment = {}
        self.declared = []
        self.nodes = []
        self.foreign_includes = []  # the arguments given to other packages' launch files

    def visit(self, actions):
        for action in actions:
            action(self)

    def load(self, path):
        self.visit(runpy.run_path(str(path))["generate_launch_description"]())

    def node(self, executable):
        (found,) = [node for node in self.nodes if executable in (node.executable, *node.arguments[:1])]
        return found

    @property
    def executables(self):
        return [node.executable for node in self.nodes]


def _declare(name, default_value, description):
    def run(context):
        assert description
        context.declared.append(name)
        default = default_value(context) if callable(default_value) else default_value
        context.launch_configurations.setdefault(name, default)

    return run


def _group(actions):
    def run(context):
        outside = dict(context.launch_configurations), dict(context.environment), list(context.declared)
        context.visit(actions)
        context.launch_configurations, context.environment, context.declared = outside

    return run


def _include(source, launch_arguments=()):
    def run(context):
        context.launch_configurations.update(launch_arguments)
        if isinstance(source, str):
            context.load(source)
        else:
            context.foreign_includes.append(dict(launch_arguments))

    return run


def _node(executable, package=None, name=None, namespace=None, arguments=(), on_exit=None, output=None, **lists):
    def run(context):
        node = SimpleNamespace(executable=executable, package=package, name=name, namespace=namespace, on_exit=on_exit)
        node.arguments, node.environment = list(arguments), dict(context.environment)
        node.remappings = dict(lists.get("remappings") or ())
        node.files = [each for each in lists.get("parameters") or () if isinstance(each, str)]
        mappings = [each for each in lists.get("parameters") or () if isinstance(each, dict)]
        node.parameters = {key: value for mapping in mappings for key, value in mapping.items()}
        context.nodes.append(node)

    assert lists.keys() <= {"parameters", "remappings"}
    return run


def _set_variable(name, value):
    return lambda context: context.environment.update({name: value})


_STAND_IN = SimpleNamespace(
    Action=object,
    LaunchContext=_Context,
    LaunchDescription=list,
    DeclareLaunchArgument=_declare,
    GroupAction=_group,
    IncludeLaunchDescription=_include,
    OpaqueFunction=lambda function: lambda context: context.visit(function(context)),
    AppendEnvironmentVariable=_set_variable,
    SetEnvironmentVariable=_set_variable,
    Shutdown=lambda reason=None: "shutdown",
    TimerAction=lambda period, actions: (period, *actions),
    PythonLaunchDescriptionSource=lambda path: path,
    LaunchConfiguration=lambda name: lambda context: context.launch_configurations[name],
    Node=_node,
    ParameterValue=lambda value, value_type: value_type(value),
    FindPackageShare=lambda package: package,
)


def launched(package, name, **arguments):
    """Run `launch/<name>.launch.py` with these arguments. The result has its `nodes`, and what it `declared`."""
    context = _Context(arguments)
    _contexts.append(context)
    with (
        mock.patch.dict(sys.modules, dict.fromkeys(_MODULES, _STAND_IN)),
        mock.patch.multiple(sys, path=list(sys.path), dont_write_bytecode=True),
    ):
        context.load(package / "launch" / f"{name}.launch.py")
    return context
