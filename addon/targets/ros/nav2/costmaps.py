"""The parameters of Nav2's two costmaps."""

import math

from ....model.robot import BASE_FOOTPRINT
from ....model.world import Room
from ..extra_parameters import Parameters
from .controller_server import prediction_horizon
from .envelope import Envelope
from .lidar import Lidar

MARKING_RANGE_SHARE = 0.8  # of the lidar's range: it clears cells farther out than it marks them
OBSTACLES_ABOVE_WALLS_M = 1
INFLATION_MARGIN_M = 0.1  # beyond the robot's diameter


def local_costmap(envelope: Envelope, room: Room, lidar: Lidar | None) -> Parameters:
    """A window around the robot, as far as the controller looks. It shows the scans, or without a lidar the map."""
    layers = {}
    if lidar:
        layers["obstacle_layer"] = _obstacle_layer(room, lidar)
    else:
        layers["static_layer"] = _static_layer()
    layers["inflation_layer"] = _inflation_layer(envelope)
    window_width = math.ceil(2 * (prediction_horizon(envelope) + envelope.circumscribed_radius))
    return {
        "global_frame": "odom",
        "robot_base_frame": BASE_FOOTPRINT,
        "update_frequency": 5.0,
        "publish_frequency": 1.0,
        "resolution": envelope.cell_size,
        "rolling_window": True,
        "width": window_width,
        "height": window_width,
        "footprint": _footprint_text(envelope),
        "plugins": list(layers),
        **layers,
    }


def global_costmap(envelope: Envelope, room: Room, lidar: Lidar | None, map_resolution: float) -> Parameters:
    """The whole map, and whatever a lidar sees on it."""
    layers = {"static_layer": _static_layer()}
    if lidar:
        layers["obstacle_layer"] = _obstacle_layer(room, lidar)
    layers["inflation_layer"] = _inflation_layer(envelope)
    return {
        "global_frame": "map",
        "robot_base_frame": BASE_FOOTPRINT,
        "update_frequency": 1.0,
        "publish_frequency": 1.0,
        "resolution": map_resolution,
        "track_unknown_space": True,
        "footprint": _footprint_text(envelope),
        "plugins": list(layers),
        **layers,
    }


def _footprint_text(envelope: Envelope) -> str:
    """A ROS parameter cannot be a list of lists, so Nav2 takes the polygon as a string."""
    return str(envelope.footprint.tolist())


def _static_layer() -> Parameters:
    return {"plugin": "nav2_costmap_2d::StaticLayer", "map_subscribe_transient_local": True}


def _obstacle_layer(room: Room, lidar: Lidar) -> Parameters:
    highest = room.height + OBSTACLES_ABOVE_WALLS_M
    return {
        "plugin": "nav2_costmap_2d::ObstacleLayer",
        "max_obstacle_height": highest,  # the layer and its source each drop what is higher
        "observation_sources": "scan",
        "scan": {
            "topic": lidar.topic,
            "data_type": "LaserScan",
            "marking": True,
            "clearing": True,
            "max_obstacle_height": highest,
            "obstacle_max_range": round(MARKING_RANGE_SHARE * lidar.max_range, 3),
            "raytrace_max_range": lidar.max_range,
        },
    }


def _inflation_layer(envelope: Envelope) -> Parameters:
    return {
        "plugin": "nav2_costmap_2d::InflationLayer",
        "inflation_radius": round(2 * envelope.circumscribed_radius + INFLATION_MARGIN_M, 3),
        "cost_scaling_factor": 3.0,
    }
