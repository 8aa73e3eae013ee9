"""Limits from collisions, against closed forms and the SO-101's makers."""

import math

import numpy as np
import pytest
import trimesh

from linkwright.model.errors import InputError
from linkwright.model.options import Options
from linkwright.pipeline.loading import read_design
from linkwright.transforms.find_limits import find_limits
from tests.support.programs import program

WITHIN_RAD = math.radians(0.05)


def box(low, high):
    return trimesh.creation.box(bounds=np.array([low, high]) / 1000)


def tube(inner, outer, low, high, sections=24):
    mesh = trimesh.creation.annulus(inner / 1000, outer / 1000, (high - low) / 1000, sections=sections)
    return mesh.apply_translation((0, 0, (low + high) / 2000))


def link(name, *meshes, more=""):
    trimesh.util.concatenate(meshes).export(f"{name}.stl")
    return f'Component {name}(mesh = "{name}.stl", unit = "m", mass = 1, {more})'


def limits(*lines, joint="j", progress=None):
    return find_limits(read_design(program(*lines), Options()), joint, progress)


def bearing():
    """A plate with a bore, whose top is at z = 0."""
    return tube(5, 70, -5, 0)


def lever():
    """It lies on the plate, and its faceted shaft fills the bore."""
    return [box((-8, -5, 0), (60, 5, 4)), tube(0, 5, -5, 0, sections=20)]


def walls():
    return [box((-70, 30, 0), (70, 35, 10)), box((-70, -50, 0), (70, -45, 10))]


def angle_to_wall(distance):
    """At which the lever's corner reaches a wall."""
    return math.asin(distance / math.hypot(60, 5)) - math.atan2(5, 60)


def opened(mesh):
    return mesh.submesh([np.flatnonzero(mesh.face_normals[:, 2] < 0.5)], append=True)


BASE = "grounded = true"
HINGE = "Revolute j(a = @base, b = @arm)"
BETWEEN_WALLS = (-angle_to_wall(45), angle_to_wall(30))


@pytest.mark.parametrize("finish", [lambda mesh: mesh, opened], ids=["closed", "open"])
def test_a_lever_slides_on_its_plate_and_in_its_bore_until_it_meets_a_wall(finish):
    shares = []
    base = link("base", *map(finish, [bearing(), *walls()]), more=BASE)
    found = limits(base, link("arm", *map(finish, lever())), HINGE, progress=shares.append)
    assert found == pytest.approx(BETWEEN_WALLS, abs=WITHIN_RAD)
    assert shares == sorted(shares) and shares[-1] == 1 and len(shares) > 2


def test_without_a_stop_it_turns_freely():
    assert limits(link("base", bearing(), more=BASE), link("arm", *lever()), HINGE) is None


def test_limits_are_joint_values_whatever_the_start_and_whichever_side_is_grounded():
    links = link("base", bearing(), *walls(), more=BASE), link("arm", *lever())
    lower, upper = BETWEEN_WALLS
    assert limits(*links, "Revolute j(a = @base, b = @arm, value = 0.3)") == pytest.approx((lower, upper), abs=1e-3)
    assert limits(*links, "Revolute j(a = @arm, b = @base)") == pytest.approx((-upper, -lower), abs=WITHIN_RAD)


def test_a_lever_that_rests_on_a_stop_moves_only_away_from_it():
    base = link("base", bearing(), walls()[0], box((30, -15, 0), (50, -4.95, 10)), more=BASE)
    assert limits(base, link("arm", *lever()), HINGE) == pytest.approx((0, angle_to_wall(30)), abs=WITHIN_RAD)


def test_a_screw_through_both_links_near_the_axis_does_not_lock_it():
    base = link("base", bearing(), *walls(), box((-7, -1, -5), (-6, 1, 3)), more=BASE)
    horn = [box((-8, 1.05, 0), (60, 5, 4)), box((-8, -5, 0), (60, -1.05, 4))]
    assert limits(base, link("arm", *horn), HINGE) == pytest.approx(BETWEEN_WALLS, abs=WITHIN_RAD)


def test_what_hangs_on_the_joint_collides_too():
    found = limits(
        link("base", bearing(), *walls(), more=BASE),
        link("arm", box((-8, -5, 0), (20, 5, 4))),
        link("hand", box((20, -5, 0), (60, 5, 4))),
        HINGE,
        "Revolute wrist(a = @arm, b = @hand, pos = (0.02, 0, 0))",
    )
    assert found == pytest.approx(BETWEEN_WALLS, abs=WITHIN_RAD)


def gripper(*stops):
    return (
        link("base", box((-60, -10, -5), (60, 10, 0)), *stops, more=BASE),
        link("left", box((20, -8, 0), (25, 8, 30))),
        link("right", box((-15, -8, 0), (-10, 8, 30))),
        "Slider j(a = @base, b = @left, axis = (1, 0, 0))",
        "Slider k(a = @base, b = @right, axis = (1, 0, 0), follows = @j, ratio = -2)",
    )


def test_a_follower_moves_with_its_leader():
    # The fingers close 30 mm at three times the leader's speed, and the follower opens 35 mm at twice.
    assert limits(*gripper(box((-60, -10, 0), (-50, 10, 9)))) == pytest.approx((-0.01, 0.0175), abs=1e-6)


def test_a_loop_stops_its_rocker_at_the_dead_centres():
    # Ground 100, rocker 50, coupler and crank 50 + 30 when stretched, and no link at the height of another.
    crank_end = np.array([100 - 30 * math.cos(0.5), 30 * math.sin(0.5)])
    coupler = math.dist((50, 0), crank_end)
    found = limits(
        link("base", box((0, 0, -9), (5, 5, -5)), more=BASE),
        *(link(name, box((0, 0, z), (5, 5, z + 4))) for name, z in (("arm", 0), ("coupler", 10), ("crank", 20))),
        HINGE,
        "Revolute k(a = @arm, b = @coupler, pos = (0.05, 0, 0))",
        f"Revolute m(a = @coupler, b = @crank, pos = ({crank_end[0] / 1000}, {crank_end[1] / 1000}, 0))",
        "Revolute n(a = @base, b = @crank, pos = (0.1, 0, 0))",
    )
    upper = math.acos((100**2 + 50**2 - (coupler + 30) ** 2) / (2 * 100 * 50))
    assert found == pytest.approx((-upper, upper), abs=WITHIN_RAD)


def test_what_has_no_answer_is_refused_with_the_reason():
    with pytest.raises(InputError, match="stops at -0.01 m, but nothing stops it the other way"):
        limits(*gripper())
    with pytest.raises(InputError, match="follows 'j'"):
        limits(*gripper(), joint="k")
    with pytest.raises(InputError, match="no joint 'x'"):
        limits(*gripper(), joint="x")
    clamped = link("base", box((40, 5, 0), (50, 9, 9)), box((40, -9, 0), (50, -5, 9)), more=BASE), link("arm", *lever())
    with pytest.raises(InputError, match="cannot move: 'arm' hits 'base'"):
        limits(*clamped, HINGE)
    with pytest.raises(InputError, match="Revolute or a Slider"):
        limits(*clamped, "Ball j(a = @base, b = @arm)")


@pytest.mark.parametrize("joint", ["shoulder_lift", "wrist_flex", "wrist_roll"])
def test_the_so101_stops_near_its_makers_limits(everything, corpus, joint):
    assembly = read_design(corpus / "so101/so101_new_calib.urdf", Options())
    (stated,) = assembly.joint_named[joint].limits
    assert find_limits(assembly, joint) == pytest.approx(stated, abs=math.radians(8))
