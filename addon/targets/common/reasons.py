"""Why a feature is left out, where several targets have the same reason."""

BELTS_AS_BOXES = {
    "belt scrub": "A part states no pressure or grip along its run, so the base turns as commanded.",
    "belt torque": "A belt takes a speed, not a force: only the floor's grip bounds its pull.",
    "belt hub": "The belt is one box on its run, so no hub turns and no Check step can watch it.",
}
NO_WALKING = {"walking": "This format describes the legs only. It walks in mjcf."}
NO_PASSTHROUGH = {"passthrough XML": "Linkwright does not model them. The urdf target keeps them."}
