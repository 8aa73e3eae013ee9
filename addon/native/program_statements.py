"""A program's statements, checked against their keys, and the names by which they refer to each other."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from ..model.assembly import JOINT_KINDS, Assembly, Joint, Placement
from ..model.errors import suggest
from ..model.fields import Format, Node, Values
from ..model.findings import a_or_an
from ..model.part_kinds import ALL_KINDS
from .program_schema import STATEMENTS, UNNAMED_STATEMENTS
from .program_syntax import Reference, Statement, parse_statements

PART_STATEMENTS = frozenset((*ALL_KINDS, "Frame"))
PLACING_STATEMENTS = PART_STATEMENTS | {"Include"}

_KINDS_BY_LOWER_CASE = {kind.lower(): kind for kind in STATEMENTS}


class CheckedStatement(NamedTuple):
    kind: str  # spelt as in STATEMENTS
    name: str  # empty for the kinds that take none
    groups: tuple[str, ...]
    where: str
    values: Values
    further: Mapping[str, Node]  # the keys that its kind lacks, which may be parameters of its library part


class Referent(NamedTuple):
    """What a reference may name."""

    kinds: Collection[str]
    noun: str  # for the error, when it names something else


A_PART = Referent(PLACING_STATEMENTS, "a part")
A_JOINT = Referent(JOINT_KINDS, "a joint")
A_PART_OR_JOINT = Referent(PLACING_STATEMENTS.union(JOINT_KINDS), "a part")


class Statements:
    """All those of one program. Names are unique in the whole of it: groups only arrange them."""

    def __init__(self, text: str, file: str) -> None:
        self._in_order: list[CheckedStatement] = []
        self._by_name: dict[str, CheckedStatement] = {}
        for statement in parse_statements(text, file):
            self._add(statement)

    def of_kinds(self, kinds: Collection[str]) -> list[CheckedStatement]:
        return [statement for statement in self._in_order if statement.kind in kinds]

    def has_name(self, name: str) -> bool:
        return name in self._by_name

    def kind_of(self, name: str) -> str:
        return self._by_name[name].kind

    def add_included_names(self, include: CheckedStatement, included: Assembly) -> None:
        """Let references name what an Include brings in. Its root already has the Include's own name."""
        groups = (*include.groups, include.name)
        members: list[Placement | Joint] = [*included.placements[1:], *included.joints]
        for member in members:
            if member.name in self._by_name:
                used_at = self._by_name[member.name].where
                message = f"This brings in '{member.name}', which is already used at {used_at}. Change the prefix."
                raise include.values.fail("prefix", message)
            self._by_name[member.name] = CheckedStatement(
                member.kind, member.name, groups, include.where, include.values, {}
            )

    def resolve(self, values: Values, key: str, referent: Referent = A_PART) -> str | None:
        """The name in a reference that takes no connector, or None if the key is not stated."""
        if key not in values:
            return None
        reference = self.checked_reference(values, key, referent)
        if reference.connector:
            raise values.fail(key, f"'{key}' takes no connector. Write @{reference.name}.")
        return reference.name

    def checked_reference(
        self, values: Values, key: str, referent: Referent = A_PART, item: Reference | None = None
    ) -> Reference:
        """The key's reference, or an `item` of its list, once it is known to name something of the right kind."""
        reference: Reference = item or values[key]
        target = self._by_name.get(reference.name)
        if target is None:
            known = [name for name, statement in self._by_name.items() if statement.kind in referent.kinds]
            raise values.fail(key, f"Nothing is named '{reference.name}'.{suggest(reference.name, known)}")
        # A reference may leave out the outer groups, or all of them.
        if reference.groups and target.groups[-len(reference.groups) :] != reference.groups:
            corrected = replace(reference, groups=target.groups)
            raise values.fail(key, f"'{reference.name}' is not in that group. Did you mean '{corrected}'?")
        if target.kind not in referent.kinds:
            raise values.fail(
                key, f"'{key}' must name {referent.noun}, but '{reference.name}' is {a_or_an(target.kind)}."
            )
        return reference

    def _add(self, statement: Statement) -> None:
        arguments = statement.arguments
        kind = _KINDS_BY_LOWER_CASE.get(statement.kind.lower())
        if kind is None:
            raise arguments.fail(f"There is no statement '{statement.kind}'.{suggest(statement.kind, STATEMENTS)}")
        if kind == "Format" and "version" in arguments.value:
            # First, since a newer format may add keys that are unknown here.
            Format().read(arguments.value["version"], "version")
        self._check_name(statement, kind)

        record = STATEMENTS[kind]
        further = {}
        stated_keys = [key.lower() for key, node in arguments.value.items() if node.value is not None]
        if "ref" in record.fields and "ref" in stated_keys:
            further = {key: node for key, node in arguments.value.items() if key.lower() not in record.fields}
        own = {key: node for key, node in arguments.value.items() if key not in further}
        values = record.read(replace(arguments, value=own), kind)
        checked = CheckedStatement(kind, statement.name or "", statement.groups, statement.where, values, further)
        self._in_order.append(checked)
        if checked.name:
            self._by_name[checked.name] = checked

    def _check_name(self, statement: Statement, kind: str) -> None:
        name = statement.name
        if kind in UNNAMED_STATEMENTS:
            if name:
                raise statement.arguments.fail(f"{kind} takes no name. Remove '{name}'.")
        elif not name:
            raise statement.arguments.fail(f"This {kind} needs a name: {kind} my_name(...).")
        elif name in self._by_name:
            used_at = self._by_name[name].where
            raise statement.arguments.fail(f"The name '{name}' is already used at {used_at}. Rename one.")
