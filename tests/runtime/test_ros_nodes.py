"""The packages' nodes, parameter files and builds, with real rclpy and colcon."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
import yaml

from tests import tools
from tests.support.controllers import controllers_file
from tests.support.driving import TOLERANCES, mean_twist, trial_twists, twist_error
from tests.support.generated import Rover
from tests.support.programs import MOBILE_STARTERS, ROS_STARTERS, STARTERS, exported, program
from tests.support.readers import Urdf

pytestmark = pytest.mark.usefixtures("everything")
TARGETS = ("ros", "ros-gazebo-nav2", "ros-mujoco-nav2")


def ros(job, package, **arguments):
    script = Path(tools.__file__).with_name("run_ros.py")
    result = tools.run_isolated(tools.ROS, "python", script, job, package, json.dumps(arguments), MUJOCO_GL="osmesa")
    return json.loads(result.stdout.splitlines()[-1])


@pytest.mark.parametrize("name", MOBILE_STARTERS)
def test_the_mujoco_bridge(name):
    package, report = exported(STARTERS[name], "bot", "ros-mujoco-nav2")
    twists, urdf = trial_twists(report["drive"], 0.3), Urdf(package / f"urdf/{name}.urdf")
    result = ros("bridge", package, twists=twists)
    for twist, poses in zip(twists, result["runs"], strict=True):
        assert twist_error(mean_twist(poses[60:], 0.02), twist, 0.15) < TOLERANCES[report["drive"]["type"]], twist

    path = np.concatenate([result["start"], *result["runs"], result["after"]])
    travelled, turned = (
        np.linalg.norm(np.diff(path[:, :2], axis=0), axis=1).sum(),
        np.abs(np.diff(np.unwrap(path[:, 3]))).sum(),
    )
    assert math.dist(result["pose"][:2], path[-1, :2] - path[0, :2]) < 0.05 * travelled
    assert abs(math.remainder(result["pose"][2] - path[-1, 3], math.tau)) < 0.05 * turned
    assert (
        np.abs(mean_twist(result["after"][:20], 0.02)).max() > 0.1
        and np.abs(mean_twist(result["after"][60:], 0.02)).max() < 2e-3
    )

    scan = result["scan"]
    x, y, _ = urdf.pose(scan["frame"])[:3, 3]
    for bearing, wall in ((0, 4 - x), (math.pi / 2, 4 - y), (-math.pi, 4 + x)):
        assert scan["ranges"][round((bearing - scan["first"]) / scan["step"])] == pytest.approx(wall, abs=0.01)
    assert result["joints"].keys() == {joint.name for joint in urdf.urdf.robot.joints if joint.type != "fixed"}
    assert result["clock"] == pytest.approx(2.5 + 3 * len(twists))


def test_the_bridge_follows_a_trajectory_and_serves_an_imu_and_a_camera():
    source = program(
        STARTERS["two_wheel"].read_text(),
        'Imu imu(ref = "imu_6dof", glue = (0, 0.06, 0.02, 0, 0, 1))',
        'Camera cam(ref = "camera_vga", pos = (0.08, 0, 0.02))',
        "Revolute pan(a = @chassis, b = @cam, pos = (0.08, 0, 0.02), effort = 1, velocity = 3)",
    )
    result = ros("bridge", exported(source, "bot", "ros-mujoco-nav2")[0], twists=[(0, 0, 1)], trajectory={"pan": 0.7})
    assert result["joints"]["pan"] == pytest.approx(0.7, abs=0.005) and result["imu"] == pytest.approx(
        (9.81, 1), rel=0.03
    )
    camera = result["camera"]
    assert camera["frame"] == "cam_optical_frame" and camera["focal"] == pytest.approx(320 / math.tan(1.085 / 2))
    # The wall is warm where the sky is blue. It is 0.5 m high and 3.906 m from a lens at 0.102 m.
    top = next(row for row, (red, _, blue) in enumerate(camera["column"]) if red > blue)
    assert top == pytest.approx(240 - camera["focal"] * 0.398 / 3.906, abs=2)


def test_the_bridge_runs_an_arm_and_as_a_script():
    result = ros(
        "bridge",
        exported(STARTERS["arm"], "arm", "ros-mujoco-nav2")[0],
        twists=[],
        trajectory={"pan": 1.0, "jaw_l": 0.02},
    )
    assert [result["joints"][name] for name in ("pan", "elbow", "jaw_r")] == pytest.approx((1, 1.1, -0.02), abs=0.005)
    package = exported(STARTERS["car"], "car", "ros-mujoco-nav2")[0]
    result = ros("script", package, name="run_mujoco_bridge.py", twist=(0.3, 0, 0.2), speeds={})
    assert result["twist"] == pytest.approx((0.3, 0, 0.2), abs=0.01) and result["status"] == 0


def _car():
    """At 0.3 m/s on a circle of 1.5 m; the front wheels are 0.02 m outside kingpins at y = +-0.13."""
    front = [(math.hypot(0.3, 1.5 - y) - math.copysign(0.02, y)) * 0.2 / 0.04 for y in (0.13, -0.13)]
    speeds = [*front, *((1.5 - y) * 0.2 / 0.04 for y in (0.15, -0.15))]
    angles = [math.atan(0.3 / (1.5 - y)) for y in (0.13, -0.13)]
    return (
        Rover("Ackermann", front_drive=True),
        "steering",
        (0.3, 0, 0.2),
        {"/wheel_controller/commands": speeds, "/steering_controller/commands": angles},
    )


def _omni():
    speeds = [(-math.sin(a) * 0.2 + math.cos(a) * 0.1 + 0.15 * 0.5) / 0.04 for a in np.radians([60, 180, 300])]
    return Rover("Omni_three_wheel"), "omni", (0.2, 0.1, 0.5), {"/wheel_controller/commands": speeds}


def _tracks():
    rover = Rover("Tracked")
    rover.lines["chassis"] = 'Tracked chassis(ref = "base", track_multiplier = 1.5)'
    return rover, "track", (0.3, 0, 0.4), {"/belt_speeds": [0.3 - 0.09, 0.3 + 0.09]}


@pytest.mark.parametrize("case", [_car, _omni, _tracks])
def test_a_runtime_drive_as_a_real_node(tmp_path, case):
    rover, name, twist, expected = case()
    package = exported(rover.write(tmp_path), "bot", "ros")[0]
    speeds = {}
    if name != "track":
        joints = controllers_file(package)["wheel_controller"]["ros__parameters"]["joints"]
        speeds = dict(zip(joints, expected["/wheel_controller/commands"], strict=True))
    result = ros("script", package, name=f"run_{name}_drive.py", twist=twist, speeds=speeds)
    assert result["driving"] == {topic: pytest.approx(values, abs=1e-6) for topic, values in expected.items()}
    assert result["twist"] == pytest.approx(twist, abs=1e-6) and result["pose"][2] > 0.3 and result["status"] == 0
    for moment in ("timed out", "ended"):
        assert not any(result[moment][next(iter(expected))]), moment


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """Every starter without legs in every target; the distributions take turns."""
    root = tmp_path_factory.mktemp("workspace")
    for number, name in enumerate(ROS_STARTERS):
        for turn, target in enumerate(TARGETS):
            distro = ("jazzy", "kilted", "lyrical")[(number + turn) % 3]
            exported(STARTERS[name], root / "src" / f"{name}_{target.replace('-', '_')}", target, ros_distro=distro)
    return root


def test_colcon_builds_every_package(workspace, monkeypatch):
    monkeypatch.chdir(workspace)
    tools.run_isolated(
        tools.ROS, "colcon", "build", "--cmake-args", "-DBUILD_TESTING=OFF", CMAKE_PREFIX_PATH=str(tools.ROS)
    )
    for package in (workspace / "src").iterdir():
        files = [name for name in json.loads((package / "compile.json").read_text())["files"] if "/" in name]
        assert all((workspace / "install" / package.name / "share" / package.name / name).is_file() for name in files)


def flattened(block, prefix=""):
    return {
        k: v
        for key, value in block.items()
        for k, v in (flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}).items()
    }


def test_rclpy_reads_every_parameter_as_it_was_meant(workspace):
    files, meant = {}, {}
    for path in sorted([*workspace.glob("src/*/config/controllers.yaml"), *workspace.glob("src/*/config/nav2.yaml")]):
        file = str(path.relative_to(workspace))
        for name, block in yaml.safe_load(path.read_text()).items():
            name = name.removeprefix("/**/")
            node = f"{name}/{name}" if name in block else name
            files.setdefault(file, []).append(node)
            meant[f"{file}:{node}"] = flattened(block.get(name, block)["ros__parameters"])
    read = ros("parameters", workspace, files=files)
    assert len(files) == 3 * (len(ROS_STARTERS) - 1) + 2 * len(MOBILE_STARTERS)  # tracks have no controllers
    for node, parameters in meant.items():
        assert json.dumps({key: read[node][key] for key in parameters}) == json.dumps(parameters), node
