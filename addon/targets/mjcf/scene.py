"""The robot on a floor, with a light."""

from ...files.markup import Element, add, document
from ...geometry.mesh import extent
from ...model.robot import Robot


def scene_around(robot: Robot, model_file: str) -> Element:
    size, middle = max(extent(robot.bounds), 0.1), robot.bounds.mean(axis=0)
    # Only a robot with a chassis is raised to stand on z = 0. For any other, the floor goes below it.
    floor = 0.0 if robot.centre is not None else round(float(robot.bounds[0, 2]), 6)

    root = document("mujoco", model=f"{robot.name} scene")
    add(root, "include", file=model_file)
    add(root, "statistic", center=middle.round(3), extent=round(1.5 * size, 3))
    visual = add(root, "visual")
    add(visual, "headlight", ambient=(0.35,) * 3, diffuse=(0.5,) * 3, specular=(0,) * 3)
    add(visual, "global", azimuth=140, elevation=-25)
    asset = add(root, "asset")
    add(
        asset,
        "texture",
        type="skybox",
        builtin="gradient",
        rgb1=(0.8, 0.87, 0.95),
        rgb2=(0.4, 0.5, 0.65),
        width=32,
        height=192,
    )
    add(
        asset, "texture", name="scene:floor", type="2d", builtin="checker",
        rgb1=(0.62, 0.64, 0.67), rgb2=(0.52, 0.54, 0.58), width=64, height=64,
    )  # fmt: skip
    add(asset, "material", name="scene:floor", texture="scene:floor", texuniform=True, texrepeat=(4, 4))
    world = add(root, "worldbody")
    add(world, "light", pos=(0, 0, 3 * size), dir=(-0.2, 0.2, -1), directional=True, diffuse=(0.45,) * 3)
    add(world, "geom", name="floor", type="plane", size=(0, 0, 0.05), pos=(0, 0, floor), material="scene:floor")
    return root
