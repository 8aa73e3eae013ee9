"""Work out what a motion planner needs: groups of joints, poses, limits, and the contacts that it may ignore."""
