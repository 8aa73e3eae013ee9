"""A small room for the robot to navigate, sized to it, as boxes and as a map."""

import math
from dataclasses import dataclass

import numpy as np

from ...compiler.mobile.motion import base_kinematics
from ...geometry.pose import Array
from ...model.robot import Robot

MAP_CELLS = 200


@dataclass(frozen=True)
class Room:
    half: float  # from the middle, where the robot starts, to the inside of each wall
    height: float

    @classmethod
    def around(cls, robot: Robot) -> "Room":
        size = np.ptp(robot.bounds, axis=0)
        turning = base_kinematics(robot.drive).min_turning_radius if robot.drive else 0
        return cls(float(math.ceil(max(4, 8 * size[:2].max(), 6 * turning))), round(max(0.5, 1.5 * size[2]), 1))

    @property
    def boxes(self) -> dict[str, tuple[Array, Array]]:
        """Each wall's and obstacle's centre and size. The obstacles differ, so that a scan tells where it is."""
        plan = {
            "wall_east": (1.02, 0, 0.04, 2.08), "wall_west": (-1.02, 0, 0.04, 2.08),
            "wall_north": (0, 1.02, 2.08, 0.04), "wall_south": (0, -1.02, 2.08, 0.04),
            "crate": (0.5, 0.5, 0.2, 0.2), "shelf": (-0.55, 0.45, 0.1, 0.4), "bench": (0.3, -0.6, 0.4, 0.1),
        }  # fmt: skip
        return {
            name: (
                np.array([x * self.half, y * self.half, self.height / 2]),
                np.array([w * self.half, d * self.half, self.height]),
            )
            for name, (x, y, w, d) in plan.items()
        }

    @property
    def resolution(self) -> float:
        return self.half * 2.5 / MAP_CELLS

    def map_description(self, image: str) -> dict[str, object]:
        corner = -self.resolution * MAP_CELLS / 2
        settings = {"mode": "trinary", "negate": 0, "occupied_thresh": 0.65, "free_thresh": 0.196}
        return {"image": image, "resolution": self.resolution, "origin": [corner, corner, 0.0], **settings}

    def map_image(self) -> bytes:
        """A PGM file: free is white, occupied black, and unknown grey."""
        along = (np.arange(MAP_CELLS) + 0.5 - MAP_CELLS / 2) * self.resolution
        x, y = np.meshgrid(along, along[::-1])
        cells = np.where(np.maximum(np.abs(x), np.abs(y)) < self.half, 254, 205).astype(np.uint8)
        for centre, size in self.boxes.values():
            cells[(np.abs(x - centre[0]) <= size[0] / 2) & (np.abs(y - centre[1]) <= size[1] / 2)] = 0
        return f"P5\n{MAP_CELLS} {MAP_CELLS}\n255\n".encode() + cells.tobytes()
