"""Plan to random goals with mplib, and count the links that FCL finds touching in random poses."""

import json
import sys
from collections import Counter
from pathlib import Path

import mplib
import numpy as np

question = json.load(sys.stdin)
random = np.random.default_rng(question["seed"])
mplib.set_global_seed(question["seed"])


def planner_with(srdf):
    return mplib.Planner(question["urdf"], question["tip"], srdf=srdf)


planner = planner_with(question["srdf"])
names = planner.user_joint_names


def as_row(values):
    """mplib takes a follower for a free joint."""
    for name, (leader, ratio, offset) in question["mimics"].items():
        values[name] = values[leader] * ratio + offset
    return np.array([values[name] for name in names])


def random_pose(joints):
    drawn = {name: random.uniform(*planner.joint_limits[names.index(name)]) for name in joints}
    return as_row(question["home"] | drawn)


home = as_row(dict(question["home"]))
planner.robot.set_qpos(home, True)
answer = {"at_home": [(each.link_name1, each.link_name2) for each in planner.check_for_self_collision(home)]}

goals = []
for _ in range(100 * question["goals"]):
    goal = random_pose(question["arm"])
    if len(goals) < question["goals"] and not planner.check_for_self_collision(goal):
        goals.append(goal)
answer["plans"] = [planner.plan_qpos([goal], home, planning_time=20)["status"] for goal in goals]

# The pairs that are said never to touch are checked again.
lines = Path(question["srdf"]).read_text().splitlines()
Path("without_never.srdf").write_text("\n".join(line for line in lines if 'reason="Never"' not in line))
checker = planner_with(str(Path("without_never.srdf").absolute()))
touching = Counter()
for _ in range(question["poses"]):
    contacts = checker.check_for_self_collision(random_pose(names))
    touching.update({" ".join(sorted((each.link_name1, each.link_name2))) for each in contacts})
print(json.dumps(answer | {"touching": touching}))
