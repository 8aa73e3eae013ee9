"""A live drive's child process: load a design in MuJoCo, and answer each command with a frame."""

from ..files.channel import Channel
from .trials import load_in_mujoco, require_simulator


def serve(channel: Channel) -> None:
    """It is sent a design and its options, and answers with the Controls. It runs until its process is ended."""
    design, options = channel.receive()
    require_simulator(design)
    import mujoco

    from ..simulation.live.stepping import LiveSimulation

    mujoco.set_mju_user_warning(lambda text: None)  # it would write a log file in the working folder
    _, simulation = load_in_mujoco(design, options, LiveSimulation)
    channel.send(simulation.controls)
    while True:
        channel.send(simulation.advance(channel.receive()))
