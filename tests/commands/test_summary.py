"""What the command prints agrees with its exit status."""

import pytest

from tests.support.programs import command
from tests.support.variations import edited


@pytest.mark.parametrize(("target", "status", "words"), [("urdf", 1, "is refused"), ("assembly", 0, "passes for")])
def test_check_says_refused_only_if_the_export_would_be(capfd, target, status, words):
    unfinished = edited("quadruped", "on = @chassis.leg_mount_front_left", "pos = (0.12, 0.075, -0.02)")
    found, out, err = command(capfd, "check", unfinished, "--target", target)
    assert found == status and words in out and "meets no leg mount" in err
