"""Write small programs, and run the command on them."""

import json
from pathlib import Path

import trimesh

from linkwright.commands import cli
from linkwright.export import check, export
from linkwright.model.options import Options
from linkwright.native.library import starters

STARTERS = starters()
LEGGED_STARTERS = ("quadruped", "hexapod", "quadruped_policy")
ROS_STARTERS = tuple(name for name in STARTERS if name not in LEGGED_STARTERS)
MOBILE_STARTERS = tuple(name for name in ROS_STARTERS if name != "arm")


def program(*lines, name="robot"):
    """A program in the working folder, beside cube.stl, a cube of 0.1 m."""
    trimesh.creation.box((0.1, 0.1, 0.1)).export("cube.stl")
    path = Path(f"{name}.assembly").absolute()
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def cube(name, more="", mass=1):
    return f'Component {name}(mesh = "cube.stl", mass = {mass}, {more})'


def exported(source, out="out/robot.urdf", target=None, **options):
    """The path of the export, and its report."""
    out = Path(out).absolute()
    return out, export(source, out, target, Options(**options))


def findings(report, severity=None):
    """The messages of each rule that fired."""
    by_rule = {}
    for finding in report["findings"]:
        if severity in (None, finding["severity"]):
            by_rule[finding["rule"]] = by_rule.get(finding["rule"], "") + finding["message"] + "\n"
    return by_rule


def besides_clashes(report):
    """The other findings, of a design whose parts are rough blocks that do overlap."""
    return [finding for finding in report["findings"] if finding["rule"] != "clearance.clash"]


def errors(source, target="urdf"):
    return findings(check(source, target), "error")


def warnings(source, target="urdf"):
    report = check(source, target)
    assert not findings(report, "error")
    return findings(report)


def omissions(report):
    return {(each["subject"], each["what"]): each["reason"] for each in report["omissions"]}


def command(capfd, *arguments):
    """The exit status, stdout (parsed, with --json) and stderr of one command."""
    capfd.readouterr()
    status = cli.main([str(argument) for argument in arguments])
    out, err = capfd.readouterr()
    return status, json.loads(out) if "--json" in arguments and out else out, err
