"""Run a world, and print links' poses every 20 ms as JSON. Runs in the Gazebo environment's Python.

    run_gazebo.py WORLD LINK SECONDS [COMMAND...]

A command runs to its end beside the simulation, before the poses are taken.
"""

import json
import os
import subprocess
import sys
import time

import gz.math7  # noqa: F401  (gz.sim returns its types)
from gz.sim8 import Link, Model, TestFixture, World, world_entity

world, link_name, seconds, *command = sys.argv[1:]
poses = []


def record(info, manager):
    if info.iterations % 20 == 0:
        model = Model(World(world_entity(manager)).model_by_name(manager, "robot"))
        pose = Link(model.link_by_name(manager, link_name)).world_pose(manager)
        poses.append([pose.x(), pose.y(), pose.z(), pose.rot().yaw()])


fixture = TestFixture(world)
fixture.on_post_update(record)
fixture.finalize()
if command:
    fixture.server().run(True, 20, False)
    with subprocess.Popen(command) as beside:
        while beside.poll() is None:
            fixture.server().run(True, 1, False)
            time.sleep(0.004)
    assert beside.returncode == 0
    poses.clear()
fixture.server().run(True, round(float(seconds) * 1000), False)
print(json.dumps(poses), flush=True)
os._exit(0)  # the server's threads can hang an orderly exit
