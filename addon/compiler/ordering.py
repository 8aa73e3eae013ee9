"""Order parts or joints after those they depend on, without recursion: chains can be thousands long."""

from collections.abc import Mapping

from ..model.errors import InputError
from ..model.findings import Subject, at


def dependency_order(needs: Mapping[str, str | None], subjects: Mapping[str, Subject], relation: str) -> list[str]:
    """The keys of `needs`, each after the one it needs. A cycle is an error that names its members."""
    done: dict[str, None] = {}
    for start in needs:
        trail: dict[str, None] = {}
        name: str | None = start
        while name is not None and name not in done:
            if name in trail:
                members = list(trail)
                cycle = f" {relation} ".join(f"'{each}'" for each in [*members[members.index(name) :][:8], name])
                raise InputError(at(subjects[name].where, f"{cycle}. Break this cycle."))
            trail[name] = None
            name = needs[name]
        done.update(dict.fromkeys(reversed(trail)))
    return list(done)
