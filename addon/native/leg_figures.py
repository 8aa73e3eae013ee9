"""What the fields of a Leg or Legged part cannot check one by one."""

from ..model.errors import suggest
from ..model.fields import Values
from ..model.stance import segment_name


def check_leg_figures(values: Values) -> list[str]:
    """Returns the names that a body's `moves_with` may take."""
    legs = {"": values} if "foot" in values else values.get("legs", {})
    for leg in legs.values():
        if not leg["joints"]:
            raise leg.fail("joints", "A leg needs a joint. List them from the body outward.")
        for name, joint in leg["joints"].items():
            (lower, upper), stand = joint["range_rad"], joint.get("stand_rad", 0.0)
            if not (lower <= stand <= upper and lower < upper):
                message = f"'{name}' stands at {stand:g}, so its range must run from below that to above it."
                raise joint.fail("range_rad", f"{message} Change range_rad, or stand_rad.")
    if values.one_of("gait", "policy") == "policy":
        policy = values["policy"]
        if ("clock" in policy) != ("clock" in policy["observations"]):
            raise policy.fail("observations", "The observation 'clock' and the key 'clock' go together. Add the other.")
    return [segment_name(leg, joint) for leg in legs for joint in legs[leg]["joints"]]


def check_moves_with(body: Values, segments: list[str]) -> None:
    if "moves_with" in body and (name := body["moves_with"]) not in segments:
        raise body.fail("moves_with", f"This part has no leg joint '{name}'.{suggest(name, segments)}")
