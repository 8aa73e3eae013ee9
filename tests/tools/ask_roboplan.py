"""The joints of each group of an SRDF, as roboplan resolves them."""

import json
import sys
from pathlib import Path

from roboplan.core import Scene, loadUrdfSceneDescription

question = json.load(sys.stdin)
scene = Scene("robot", loadUrdfSceneDescription(question["urdf"], [question["packages"]]))
scene.importSrdf(Path(question["srdf"]).read_text())
print(json.dumps({name: list(scene.getJointGroupInfo(name).joint_names) for name in question["groups"]}))
