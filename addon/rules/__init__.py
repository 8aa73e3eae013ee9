"""The rules: what may be wrong with a compiled design.

To add a rule, give it a row in `model/rule_table.py`, and write a function named `check_*` in one of these modules.
It takes the design and yields findings. Those in `target.py` also take the target's name and its claims.
docs/rules.md lists the same rows.
"""

import inspect
from collections.abc import Callable, Iterator
from types import ModuleType

from ..compiler.design import Design
from ..model.features import Claims
from ..model.findings import Finding
from . import (
    arms,
    balance,
    clearance,
    glue,
    hinge_axes,
    joints,
    kinematics,
    legs,
    mounts,
    power,
    skidding,
    suspension,
    task,
    units,
    walking,
    world,
)
from . import target as target_rules

Rule = Callable[..., Iterator[Finding]]

# Findings are reported in this order, and within a module in the order of its functions.
DESIGN_MODULES = (
    mounts,
    legs,
    walking,
    glue,
    units,
    joints,
    hinge_axes,
    power,
    kinematics,
    balance,
    arms,
    suspension,
    skidding,
    task,
    world,
    clearance,
)


def check_design(design: Design, target: str, claims: Claims) -> list[Finding]:
    """The findings of reading and compiling the design, then those of every rule."""
    findings = list(design.findings)
    for module in DESIGN_MODULES:
        for rule in rules_in(module):
            findings += rule(design)
    for rule in rules_in(target_rules):
        findings += rule(design, target, claims)
    return findings


def rules_in(module: ModuleType) -> list[Rule]:
    """The `check_*` functions that a module defines, in order. One that it only imports is not run again."""
    rules: list[Rule] = []
    for name, member in vars(module).items():
        if name.startswith("check_") and inspect.isfunction(member) and member.__module__ == module.__name__:
            rules.append(member)
    return rules
