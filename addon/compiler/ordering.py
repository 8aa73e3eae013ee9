"""Order parts or joints after those they depend on, without recursion: chains can be thousands long."""

from collections.abc import Mapping

from ..model.errors import InputError
from ..model.findings import Subject, at

MAX_CYCLE_NAMES_SHOWN = 8


def dependency_order(needs: Mapping[str, str | None], subjects: Mapping[str, Subject], relation: str) -> list[str]:
    """The keys of `needs`, each after the one it needs.

    A cycle is an error that names its members, joined by `relation`, such as "follows".
    """
    # The two dicts serve as sets that keep their order.
    ordered: dict[str, None] = {}
    for start in needs:
        chain: dict[str, None] = {}
        name: str | None = start
        while name is not None and name not in ordered:
            if name in chain:
                raise _cycle_error(list(chain), name, subjects[name].where, relation)
            chain[name] = None
            name = needs[name]
        for member in reversed(chain):
            ordered[member] = None
    return list(ordered)


def _cycle_error(chain: list[str], repeated: str, where: str, relation: str) -> InputError:
    """The error for a chain of dependencies that has come back to `repeated`."""
    cycle = chain[chain.index(repeated) :]
    shown = [*cycle[:MAX_CYCLE_NAMES_SHOWN], repeated]
    description = f" {relation} ".join(f"'{name}'" for name in shown)
    return InputError(at(where, f"{description}. Break this cycle."))
