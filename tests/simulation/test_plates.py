"""Each plate, at seeded sizes, passes the check and drives as commanded. The benchmark drives ten sizes of each."""

import pytest

from tests.support.driving import TOLERANCES, load_driver
from tests.support.plates import PLATES, plate_robot, random_size, worst_twist_error
from tests.support.programs import exported, findings, program, warnings


@pytest.mark.parametrize("kind", PLATES)
def test_seeded_sizes_have_no_finding(kind):
    for seed in range(1, 4):
        assert warnings(program(*plate_robot(kind, *random_size(kind, seed)))) == {}, seed


@pytest.mark.parametrize("kind", PLATES)
def test_a_seeded_size_drives_as_commanded(kind):
    plate, wheel = random_size(kind, 0)
    path, report = exported(program(*plate_robot(kind, plate, wheel)), "out/robot.xml")
    assert findings(report) == {}
    driver = load_driver(path.with_name("robot-scene.xml"))
    assert worst_twist_error(driver, report["drive"], plate) < TOLERANCES[kind]
