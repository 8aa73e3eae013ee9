"""The report's entry for an arm."""

from typing import Any

from ..compiler.arms.arm import Arm
from ..compiler.arms.survey import why_no_payload


def arm_metrics(arm: Arm) -> dict[str, Any]:
    metrics: dict[str, Any] = {"tip": arm.chain.tip, "reach_m": round(arm.reach, 6)}
    pose = arm.stretched
    if not why_no_payload(arm):
        mass, limited_by, pose = arm.payload
        metrics |= {"payload_kg": float(f"{mass:.4g}"), "limited_by": limited_by}
    metrics["joint_values"] = {name: round(value, 4) + 0.0 for name, value in arm.joint_values(pose).items()}
    return metrics
