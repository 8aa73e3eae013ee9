"""A rule runs because of its name and its module, with no other registration."""

import pkgutil
from types import ModuleType

from linkwright import rules


def test_a_modules_own_check_functions_are_its_rules_in_their_order():
    module = ModuleType("example")
    module.check_imported = rules.mounts.check_wheel_on_axis
    exec("def check_b(design): ...\ndef helper(design): ...\ndef check_a(design): ...", vars(module))
    assert rules.rules_in(module) == [module.check_b, module.check_a]


def test_every_module_of_rules_is_run():
    run = [module.__name__.rpartition(".")[2] for module in (*rules.DESIGN_MODULES, rules.target_rules)]
    assert sorted(run) == sorted(module.name for module in pkgutil.iter_modules(rules.__path__))
