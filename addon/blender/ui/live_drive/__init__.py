"""Live Drive: steer the simulated robot with the keyboard, in real time."""

from . import operator, session, sliders

CLASSES = (*operator.CLASSES, *sliders.CLASSES)


def start() -> None:
    sliders.start()
    session.start()


def stop() -> None:
    session.stop()
    sliders.stop()
