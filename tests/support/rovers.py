"""Write skid-steer bases with any number of axles, or on springs."""

from pathlib import Path

import yaml

from tests.support.programs import STARTERS, program

CORNERS = ("fl", "fr", "rl", "rr")
SIDES = (("left", 1), ("right", -1))
SIX = {"front": 0.11, "mid": 0.0, "rear": -0.11}
EIGHT = {"front": 0.045, "nose": 0.135, "rear": -0.045, "tail": -0.135}


def many_wheeled(axles=SIX, kind="Diff_drive", belted=False, without=()):
    """A program in the working folder. `axles` gives each pair's x, and `without` names mounts to leave out."""
    connectors = {"tray": {"pos": [0, 0, 0.02], "dir": [0, 0, 1]}}
    lines = ['Library(path = ".")', f'{kind} chassis(ref = "frame")']
    for side, sign in SIDES:
        mounts = [f"wheel_mount_{axle}_{side}" for axle in axles]
        for (axle, x), mount in zip(axles.items(), mounts, strict=True):
            if mount in without:
                continue
            connectors[mount] = {"pos": [x, sign * 0.13, -0.02], "dir": [0, sign, 0]}
            seat = f"chassis.{mount}"
            if not belted:
                lines.append(f'Motor motor_{axle}_{side}(ref = "gearmotor_37d", on = @{seat})')
                seat = f"motor_{axle}_{side}.shaft"
            lines.append(f'Standard {axle}_{side}(ref = "standard_80", on = @{seat})')
        if belted:
            driveline = {"turns": mounts, "reduction": 2}
            connectors[f"seat_{side}"] = {"pos": [0, sign * 0.08, 0], "dir": [0, sign, 0], "driveline": driveline}
            lines.append(f'Motor motor_{side}(ref = "gearmotor_37d", on = @chassis.seat_{side})')
    deck = {"name": "deck", "box": [0.3, 0.2, 0.02], "pos": [0, 0, 0.01]}
    part = {"kind": kind, "mass_kg": 1.5, "connectors": connectors, "bodies": [deck]}
    Path("frame.yaml").write_text(yaml.safe_dump(part))
    path = Path("many.assembly").absolute()
    path.write_text("\n".join(lines))
    return path


def strut(name, host, part, more):
    return f"Slider {name}(a = @{host}, b = @{part}, passive = true, effort = 100, velocity = 1, {more})"


def sprung(stiffness, more="", damping=20):
    """The skid-steer starter, with each motor on a strut."""
    keys = f"limits = (-0.03, 0.03), damping = {damping}, spring = {stiffness}, {more}"
    struts = [strut(f"strut_{corner}", "chassis", f"motor_{corner}", keys) for corner in CORNERS]
    return program(STARTERS["skid_steer"].read_text(), *struts)
