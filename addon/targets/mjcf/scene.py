"""The scene file: the robot on a floor, with a light."""

from ...files.markup import Element, add, document
from ...geometry.mesh import extent
from ...model.robot import Robot
from ...model.world import World
from ...model.world_body import FLOOR

FLOOR_LOOK = "scene:floor"  # no name of the robot's own has a colon


def scene_around(robot: Robot, world: World, model_file: str) -> Element:
    size = max(extent(robot.bounds), 0.1)
    root = document("mujoco", model=f"{robot.name} scene")
    add(root, "include", file=model_file)
    add(root, "statistic", center=robot.bounds.mean(axis=0).round(3), extent=round(1.5 * size, 3))

    visual = add(root, "visual")
    add(visual, "headlight", ambient=(0.35, 0.35, 0.35), diffuse=(0.5, 0.5, 0.5), specular=(0, 0, 0))
    add(visual, "global", azimuth=140, elevation=-25)

    asset = add(root, "asset")
    sky = {"rgb1": (0.8, 0.87, 0.95), "rgb2": (0.4, 0.5, 0.65), "width": 32, "height": 192}
    tiles = {"rgb1": (0.62, 0.64, 0.67), "rgb2": (0.52, 0.54, 0.58), "width": 64, "height": 64}
    add(asset, "texture", type="skybox", builtin="gradient", **sky)
    add(asset, "texture", name=FLOOR_LOOK, type="2d", builtin="checker", **tiles)
    add(asset, "material", name=FLOOR_LOOK, texture=FLOOR_LOOK, texuniform=True, texrepeat=(4, 4))

    body = add(root, "worldbody")
    add(body, "light", pos=(0, 0, 3 * size), dir=(-0.2, 0.2, -1), directional=True, diffuse=(0.45, 0.45, 0.45))
    add(body, "geom", name=FLOOR, type="plane", size=(0, 0, 0.05), pos=(0, 0, world.floor_height), material=FLOOR_LOOK)
    return root
