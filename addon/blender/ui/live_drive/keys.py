"""The keys that drive, and which of them are held."""

from ....simulation.live.messages import Stick

PACES = (0.1, 0.2, 0.3, 0.5, 0.75, 1.0)  # shares of the top speed
FIRST_PACE = 0.5

# Blender's names for them. Page Up and Page Down go sideways, as in the exported driver.
FORWARD = frozenset({"W", "UP_ARROW"})
BACKWARD = frozenset({"S", "DOWN_ARROW"})
TURN_LEFT = frozenset({"A", "LEFT_ARROW"})
TURN_RIGHT = frozenset({"D", "RIGHT_ARROW"})
GO_LEFT = frozenset({"Q", "PAGE_UP"})
GO_RIGHT = frozenset({"E", "PAGE_DOWN"})
DRIVING = FORWARD | BACKWARD | TURN_LEFT | TURN_RIGHT | GO_LEFT | GO_RIGHT
PACE_STEPS = {"R": 1, "F": -1}


class Keys:
    def __init__(self) -> None:
        self.held: set[str] = set()
        self.pace = FIRST_PACE

    @property
    def stick(self) -> Stick:
        return Stick(self._axis(FORWARD, BACKWARD), self._axis(GO_LEFT, GO_RIGHT), self._axis(TURN_LEFT, TURN_RIGHT))

    def _axis(self, positive: frozenset[str], negative: frozenset[str]) -> int:
        return bool(self.held & positive) - bool(self.held & negative)

    def change_pace(self, steps: int) -> None:
        index = PACES.index(self.pace) + steps
        self.pace = PACES[min(max(index, 0), len(PACES) - 1)]
