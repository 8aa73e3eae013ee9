"""Work out arithmetic on named numbers, such as `width / 2 + 0.01`. The text is parsed, and never run."""

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable, Mapping
from functools import lru_cache

from ..model.errors import suggest
from ..model.fields import MINUS_SIGNS

MAX_LENGTH = 200  # characters, which also bounds the nesting
CONSTANTS = {"pi": math.pi}

_DIGITS = 12  # significant ones; rounding keeps float64's noise out of the files that we write
_ALLOWED = "Use only numbers, parameters, pi, brackets, and + - * / **."
_FOREIGN_CHARACTER = re.compile(r"[^a-z0-9_.+\-*/() ]")
_AS_TYPED_IN_CODE = str.maketrans({**dict.fromkeys(MINUS_SIGNS, "-"), "\N{MULTIPLICATION SIGN}": "*"})
_HINTS = {"^": "Write a power as **.", ",": "Write a decimal point, not a comma. There are no functions."}


def _add(left: float, right: float) -> float:
    """0.1 + 0.2 - 0.3 is zero, and not a very small size."""
    return 0.0 if math.isclose(left, -right, rel_tol=10**-_DIGITS) else left + right


_OPERATIONS: dict[type, Callable[[float, float], float]] = {
    ast.Add: _add,
    ast.Sub: lambda left, right: _add(left, -right),
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,  # of floats, so a huge power fails at once
}
_SIGNS: dict[type, int] = {ast.UAdd: 1, ast.USub: -1}


class BadArithmeticError(Exception):
    """Its message is the reason and the remedy. The caller knows the place."""


def evaluate(text: str, values: Mapping[str, float]) -> float:
    """The names in `values` are in lower case. In the text they match in any."""
    try:
        result = _value_of(_parse(text), {**CONSTANTS, **values})
    except ZeroDivisionError:
        raise BadArithmeticError("It divides by zero.") from None
    except OverflowError:
        raise BadArithmeticError("It is too large.") from None
    except ValueError:
        raise BadArithmeticError("It takes a root of a negative number, or a negative power of zero.") from None
    return float(f"{result:.{_DIGITS}g}") + 0.0  # adding zero turns -0.0 into 0.0


def names_in(text: str) -> set[str]:
    """The names in a text that `evaluate` has accepted."""
    return {node.id for node in ast.walk(_parse(text)) if isinstance(node, ast.Name)}


@lru_cache(maxsize=1024)
def _parse(text: str) -> ast.expr:
    if len(text) > MAX_LENGTH:
        raise BadArithmeticError(f"It is over {MAX_LENGTH} characters long. Make a piece of it a parameter.")
    plain = " ".join(text.translate(_AS_TYPED_IN_CODE).lower().split())
    foreign = _FOREIGN_CHARACTER.search(plain)
    if foreign:
        raise BadArithmeticError(_HINTS.get(foreign[0], _ALLOWED))
    try:
        with warnings.catch_warnings(action="ignore"):  # Python warns of some texts that are refused here anyway
            return ast.parse(plain, mode="eval").body
    except SyntaxError:
        raise BadArithmeticError(f"It is not arithmetic. {_ALLOWED}") from None


def _value_of(node: ast.expr, values: Mapping[str, float]) -> float:
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        result = float(node.value)
    elif isinstance(node, ast.Name):
        if node.id not in values:
            raise BadArithmeticError(f"There is no parameter '{node.id}' above it.{suggest(node.id, values)}")
        result = values[node.id]
    elif isinstance(node, ast.UnaryOp) and type(node.op) in _SIGNS:
        result = _SIGNS[type(node.op)] * _value_of(node.operand, values)
    elif isinstance(node, ast.BinOp) and type(node.op) in _OPERATIONS:
        result = _OPERATIONS[type(node.op)](_value_of(node.left, values), _value_of(node.right, values))
    else:
        raise BadArithmeticError(_ALLOWED)
    if not math.isfinite(result):
        raise OverflowError
    return result
