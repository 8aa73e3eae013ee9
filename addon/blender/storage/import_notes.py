"""What imports had to say. A scene keeps it, and every report repeats it, until it is dismissed."""

from collections.abc import Iterable
from typing import Any

from ...model.assembly import Assembly
from ...model.findings import Finding, Omission
from ...model.rule_table import RULES


def is_import_rule(rule: str) -> bool:
    """The other rules judge the scene anew at each check."""
    return rule.startswith("import.") and "warning" in RULES.get(rule, ())


def import_warnings(scene: Any) -> list[Finding]:
    warnings = []
    for stored in scene.linkwright.import_warnings:
        if is_import_rule(stored.rule):
            warnings.append(Finding(stored.rule, "warning", stored.subject, stored.message))
    return warnings


def import_omissions(scene: Any) -> list[Omission]:
    return [Omission(stored.subject, stored.what, stored.reason) for stored in scene.linkwright.import_omissions]


def keep_import_notes(scene: Any, assembly: Assembly) -> None:
    kept = set(import_warnings(scene))
    for finding in assembly.findings:
        if is_import_rule(finding.rule) and finding not in kept:
            stored = scene.linkwright.import_warnings.add()
            stored.rule = finding.rule
            stored.subject = finding.subject
            stored.message = finding.message
    # A scene shows and states whether its root floats.
    keep_omissions(scene, [omission for omission in assembly.omissions if omission != assembly.assumed_floating])


def keep_omissions(scene: Any, omissions: Iterable[Omission]) -> None:
    kept = set(import_omissions(scene))
    for omission in omissions:
        if omission not in kept:
            stored = scene.linkwright.import_omissions.add()
            stored.subject = omission.subject
            stored.what = omission.what
            stored.reason = omission.reason


def dismiss_warning(scene: Any, message: str) -> bool:
    """Returns whether the scene had it."""
    for index, stored in enumerate(scene.linkwright.import_warnings):
        if stored.message == message:
            scene.linkwright.import_warnings.remove(index)
            return True
    return False


def dismiss_all(scene: Any) -> None:
    scene.linkwright.import_warnings.clear()
    scene.linkwright.import_omissions.clear()
