"""Other people's planners read the MoveIt configuration, for robots that are mostly other people's too."""

import pytest

from tests.importers.test_example_robots import URDFS
from tests.support.moveit import Package, arm_on_a_base, two_arms
from tests.support.programs import STARTERS
from tests.tools.peers import ask_peer

pytestmark = pytest.mark.peers

ARMS = {"starter": 4, "so101": 5, "panda": 7, "xarm7": 7}  # with the number of their joints
_MESHES_BESIDE_THE_URDF = "../meshes/"


def package_of(robot, request, **options):
    if robot == "so101":
        return Package(request.getfixturevalue("corpus") / "so101/so101_new_calib.urdf", base="fixed", **options)
    if robot in ("panda", "xarm7", "baxter"):
        return Package(next(path for path in URDFS.values() if path.stem == robot), base="fixed", **options)
    sources = {"starter": lambda: STARTERS["arm"], "two arms": two_arms, "on a base": arm_on_a_base}
    return Package(sources[robot](), **options)


@pytest.mark.parametrize("robot", [*ARMS, "two arms", "on a base", "baxter"])
def test_roboplan_resolves_every_group(robot, request):
    package = package_of(robot, request)
    if robot != "baxter":  # its fingers take a force
        package.assert_names_agree()
    groups = {group["name"]: group["joints"] for group in package.report["moveit"]["groups"]}
    question = {"urdf": str(package.urdf_path), "srdf": str(package.srdf_path), "packages": str(package.folder.parent)}
    resolved = ask_peer("roboplan", "ask_roboplan.py", question | {"groups": list(groups)})
    driven = set(package.urdf.xpath("joint[not(mimic)]/@name"))
    assert {name: set(joints) & driven for name, joints in resolved.items()} == {
        name: set(joints) for name, joints in groups.items()
    }
    assert robot not in ARMS or len(resolved["arm"]) == ARMS[robot]


@pytest.mark.parametrize("robot", [*ARMS, "two arms"])
def test_mplib_plans_and_finds_no_contact_that_is_said_never_to_be(robot, request):
    package = package_of(robot, request, mesh_prefix=_MESHES_BESIDE_THE_URDF)
    arm = package.srdf.find("group[chain]")
    mimics = {}
    for mimic in package.urdf.iter("mimic"):
        numbers = [float(mimic.get(key)) for key in ("multiplier", "offset")]
        mimics[mimic.getparent().get("name")] = (mimic.get("joint"), *numbers)
    question = {
        "urdf": str(package.urdf_path),
        "srdf": str(package.srdf_path),
        "tip": arm.find("chain").get("tip_link"),
        "arm": package.group(arm.get("name")),
        "home": package.report["joint_values"],
        "mimics": mimics,
        "goals": 10,
        "poses": 10_000,
        "seed": 7,
    }
    answer = ask_peer("mplib", "ask_mplib.py", question)
    assert not answer["at_home"]
    assert answer["plans"] == ["Success"] * 10
    touching = {tuple(pair.split()) for pair in answer["touching"]}
    print(f"{robot}: {len(package.pairs('Never'))} pairs never touch, and {len(touching)} others do")
    assert touching and package.pairs("Never") and not touching & package.pairs("Never")
