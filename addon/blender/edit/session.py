"""What the add-on remembers between Blender's calls to it. None of it is saved with a file."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .sliders import SliderRig


class RefusedSize(NamedTuple):
    """Why a value that was typed for a parameter was not taken."""

    uid: int  # the object's `session_uid`
    parameters: dict[str, float]  # those that it kept; the message is shown for as long as it has them
    message: str


@dataclass
class Session:
    slider_rig: "SliderRig | None" = None  # None until a slider needs it, and again once the scene has changed
    is_slider_update: bool = False  # the next update of the depsgraph is a slider's own, so the rig still holds
    is_checking: bool = False  # the live check is running, so updates of the depsgraph are not the user's
    is_posing_paused: bool = False
    refused_size: RefusedSize | None = None

    def scene_changed(self) -> None:
        """Forget what was worked out from the scene."""
        self.slider_rig = None


SESSION = Session()


@contextlib.contextmanager
def posing_paused() -> Iterator[None]:
    """While properties are set one by one, the scene is not fit to be posed."""
    was_paused = SESSION.is_posing_paused
    SESSION.is_posing_paused = True
    try:
        yield
    finally:
        SESSION.is_posing_paused = was_paused
