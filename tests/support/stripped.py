"""Real robots, posed away from zero and stripped to one loose mesh a link, with the joints that they had."""

import importlib.metadata
import math
from pathlib import Path
from typing import NamedTuple

import numpy as np

from linkwright.compiler.design import compile_design
from linkwright.geometry import pose
from linkwright.geometry.mesh import concatenate
from linkwright.model.assembly import Assembly, Placement
from linkwright.model.options import Options
from linkwright.model.part import Body, Part
from linkwright.pipeline.loading import read_design
from linkwright.transforms.find_joints import propose_bonds

DATA = Path(importlib.metadata.distribution("example-robot-data").locate_file("cmeel.prefix/share/example-robot-data"))
# The method was tuned on the first set alone. Keep it so, or the second one's figures mean nothing.
TUNING = [
    "so101",
    "ur5_robot",
    "panda",
    "solo12",
    "go1",
    "b1",
    "anymal",
    "talos_reduced",
    "pr2",
    "icub",
    "romeo_small",
    "alex_nub_hands",
    "tiago_pro",
    "finger_edu",
    "borinot_flying_arm_2",
    "hextilt_flying_arm_5",
]
REPORTED = [
    "so100",
    "xarm7",
    "kinova",
    "z1",
    "go2",
    "g1_29dof_rev_1_0",
    "anymal_c",
    "allegro_right_hand",
    "baxter",
    "bolt",
    "centauro",
    "tiago_no_hand",
    "hyq_no_sensors",
    "laikago",
    "a1",
]


class Stripped(NamedTuple):
    meshes: dict  # by link, the root first, in the robot's frame
    hinges: dict  # by the set of two links: the point and direction of each turning joint between them

    def assembly(self):
        placements = [Placement("ground", Part("ground", "Base"))]
        for name, mesh in self.meshes.items():
            part = Part(name, bodies=(Body(name, mesh),))
            placements.append(Placement(name, part, grounded=len(placements) == 1))
        return Assembly("stripped", tuple(placements))


def urdf_of(name):
    if name == "anymal_c":
        return DATA / "robots/anymal_c_simple_description/urdf/anymal.urdf"
    return min(DATA.rglob(f"{name}.urdf"))


def strip(path, seed=0, most_turn=0.6):
    """Each joint turns by a third to all of `most_turn`, as far as its limits allow."""
    options = Options()
    robot = compile_design(read_design(path, options), options).robot
    random = np.random.default_rng(seed)
    poses = {robot.links[0].name: pose.IDENTITY}
    for joint in robot.joints:
        poses[joint.child] = poses[joint.parent] @ joint.origin
        if joint.motion and not joint.motion.slides:
            value = random.uniform(most_turn / 3, most_turn) * random.choice([-1, 1])
            value = max(np.clip([value, -value], *(joint.limits or (-math.inf, math.inf))), key=abs)
            poses[joint.child] = poses[joint.child] @ joint.motion.pose(value)

    # Links that are fixed to each other are one link.
    heads = {robot.links[0].name: robot.links[0].name}
    for joint in robot.joints:
        heads[joint.child] = joint.child if joint.motion else heads[joint.parent]
    visuals = {head: [] for head in heads.values()}
    for link in robot.links:
        visuals[heads[link.name]] += [v.mesh.transformed(poses[link.name] @ v.origin) for v in link.visuals]
    meshes = {name: concatenate(several) for name, several in visuals.items() if several}

    # A link without a mesh cannot be seen, so its neighbours are a pair, with two joints between them.
    joint_above = {joint.child: joint for joint in robot.joints}
    hinges = {}
    for child in meshes:
        axes = []
        link = child
        while link in joint_above and (link == child or link not in meshes):
            joint = joint_above[link]
            if joint.motion and not joint.motion.slides:
                axes.append((poses[link][:3, 3], poses[link][:3, :3] @ joint.motion.axis))
            link = heads[joint.parent]
        if axes and link in meshes:
            hinges[frozenset((link, child))] = axes
    return Stripped(meshes, hinges)


def is_within(candidate, axes, degrees, millimetres):
    """Whether a candidate's direction and its point are that near to one of the true axes."""
    for point, direction in axes:
        is_parallel = abs(direction @ candidate.direction) > math.cos(math.radians(degrees))
        if is_parallel and np.linalg.norm(np.cross(candidate.point - point, direction)) < millimetres / 1000:
            return True
    return False


def score(stripped, proposals):
    """Counts: the true hinges, the pairs found, the axes within 1° and 1 mm, the sure, and those within 3° and 3 mm."""
    counts = {"hinges": len(stripped.hinges), "pairs": 0, "axes": 0, "sure": 0, "sure_right": 0}
    for proposal in proposals:
        axes = stripped.hinges.get(frozenset((proposal.a, proposal.b)), [])
        counts["pairs"] += bool(axes)
        counts["axes"] += is_within(proposal.candidates[0], axes, 1, 1)
        if proposal.confidence == "sure":
            counts["sure"] += 1
            counts["sure_right"] += is_within(proposal.candidates[0], axes, 3, 3)
    return counts


def propose_joints(assembly):
    """The hinges, without the fixings."""
    proposals, _ = propose_bonds(assembly)
    return [proposal for proposal in proposals if proposal.candidates]
