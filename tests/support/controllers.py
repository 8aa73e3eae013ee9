"""Check controllers.yaml against the parameters that ros2_controllers declares."""

import json

import yaml

_TYPES = {"string": str, "double": float, "int": int, "bool": bool}


def controllers_file(package):
    """Each node's block, by its plain name."""
    config = yaml.safe_load((package / "config" / "controllers.yaml").read_text())
    assert all(name.startswith("/**/") for name in config), "or it would not load in a namespace"
    return {name.removeprefix("/**/"): block for name, block in config.items()}


def load_controllers(package):
    """Each controller's plugin and parameters."""
    config = controllers_file(package)
    listed = config.pop("controller_manager")["ros__parameters"]
    assert type(listed.pop("update_rate")) is int
    assert listed.pop("enforce_command_limits") is True
    assert config.keys() <= listed.keys()
    return {name: (entry["type"], config.get(name, {}).get("ros__parameters", {})) for name, entry in listed.items()}


def assert_declared(package, parameter_list):
    for distro, plugins in json.loads(parameter_list.read_text()).items():
        for plugin, parameters in load_controllers(package).values():
            declared = plugins[plugin]
            assert {key for key, entry in declared.items() if entry["required"]} <= parameters.keys(), distro
            for key, value in parameters.items():
                kind, is_array, _ = declared[key]["type"].partition("_array")
                assert isinstance(value, list) == bool(is_array), (distro, key)
                assert {type(item) for item in (value if is_array else [value])} == {_TYPES[kind]}, (distro, key)
