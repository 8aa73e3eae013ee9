"""Which solids are bolted together, and which are the bolts."""

import pytest

from linkwright.geometry import pose
from linkwright.geometry.mesh import concatenate
from linkwright.geometry.rounds.bolting import bolted_pairs, is_fastener
from linkwright.geometry.rounds.pieces import PlacedMesh
from tests.support.machined import block, lever, tube

SCREW = concatenate([tube(0, 0.0015, -0.01, 0.01), tube(0, 0.00275, 0.01, 0.013)])


@pytest.mark.parametrize(
    ("mesh", "expected"),
    [
        (SCREW, True),
        (tube(0.0016, 0.0035, 0, 0.0005), True),  # an M3 washer
        (tube(0.002, 0.03, 0, 0.01), False),  # a wheel
        (lever((0, 0), (0.05, 0), 0, 0.003), False),
        (block((0.004, 0.004, 0.004), (0, 0, 0)), False),
    ],
)
def test_fasteners_are_told_from_parts_in_any_unit_and_pose(mesh, expected):
    in_millimetres = mesh.transformed(pose.scaling(1000))
    placed = pose.from_xyz_rpy((1, 2, 3), (0.3, 0.5, 0.7)) @ pose.scaling(0.001)
    assert is_fastener(PlacedMesh(in_millimetres, placed)) == expected


def test_two_holes_in_common_are_bolts_and_one_is_a_hinge():
    meshes = [
        lever((0, 0), (0.1, 0), 0, 0.005),
        lever((0, 0), (0.1, 0), 0.005, 0.01),
        lever((0.1, 0), (0.15, 0.08), -0.005, 0),
        lever((0, 0), (0.1, 0), 0.03, 0.035),  # in line, but well above
    ]
    assert bolted_pairs([PlacedMesh(mesh) for mesh in meshes]) == [(0, 1)]


def test_a_screw_goes_with_what_it_sits_in():
    meshes = [lever((0, 0), (0.1, 0), 0.005, 0.01), SCREW, lever((0.1, 0), (0.15, 0.08), 0, 0.005)]
    assert bolted_pairs([PlacedMesh(mesh) for mesh in meshes]) == [(0, 1)]
