"""Arithmetic as people type it, with no more brackets than it needs, against exact fractions."""

import math
from fractions import Fraction
from typing import NamedTuple

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from linkwright.native.arithmetic import MAX_LENGTH, BadArithmeticError, evaluate
from tests.support.fuzzing import fuzzed

PARAMETERS = {"length": "0.3", "e": "-2.5", "x1": "40"}
VALUES = {name: float(text) for name, text in PARAMETERS.items()}
SUM, PRODUCT, SIGN, POWER, ATOM = range(5)  # how tightly each binds
ROUNDING = Fraction(1, 10**11)  # of one operation. Results keep 12 digits
MINUS = st.sampled_from(["-", "\N{MINUS SIGN}", "\N{EN DASH}"])
TIMES = st.sampled_from(["*", "\N{MULTIPLICATION SIGN}"])
SPACE = st.sampled_from(["", " ", "\t", "\N{NO-BREAK SPACE}"])


class Term(NamedTuple):
    text: str
    binds: int
    exact: Fraction
    error: Fraction  # the most by which rounding may have moved it

    def within(self, binds):
        return self.text if self.binds >= binds else f"({self.text})"


def term(text, binds, exact, error=0):
    return Term(text, binds, exact, error + abs(exact) * ROUNDING)


NUMBERS = st.sampled_from(["1", "2", "7", "0.1", ".5", "3.", "1e-3", "2.5E+2", "0.125"])
ATOMS = st.one_of(
    NUMBERS.map(lambda text: term(text, ATOM, Fraction(text))),
    st.sampled_from(["length", "Length", "e", "X1"]).map(
        lambda name: term(name, ATOM, Fraction(PARAMETERS[name.lower()]))
    ),
)


@st.composite
def terms(draw, depth=4):
    operation = draw(st.sampled_from(["+", "-", "*", "/", "sign", "power", "atom"])) if depth else "atom"
    if operation == "atom":
        return draw(ATOMS)
    left = draw(terms(depth - 1))
    if operation == "sign":
        return term(draw(MINUS) + left.within(SIGN), SIGN, -left.exact, left.error)
    if operation == "power":
        written, power = draw(st.sampled_from([("2", 2), ("3", 3), ("-1", -1), ("-2", -2), ("2**2", 4), ("1**3", 1)]))
        assume(abs(left.exact) > 2 * left.error)
        ends = [(left.exact + side * left.error) ** power for side in (-1, 1)]
        return term(f"{left.within(ATOM)}**{written}", POWER, left.exact**power, abs(ends[0] - ends[1]))

    right = draw(terms(depth - 1))
    binds = SUM if operation in "+-" else PRODUCT
    symbol = draw({"-": MINUS, "*": TIMES}.get(operation, st.just(operation)))
    text = left.within(binds) + draw(SPACE) + symbol + draw(SPACE) + right.within(binds + 1)
    if binds == SUM:
        exact = left.exact + right.exact if operation == "+" else left.exact - right.exact
        return term(text, binds, exact, left.error + right.error)
    if operation == "*":
        error = left.error * (abs(right.exact) + right.error) + right.error * abs(left.exact)
        return term(text, binds, left.exact * right.exact, error)
    assume(abs(right.exact) > 2 * right.error)
    exact = left.exact / right.exact
    return term(text, binds, exact, 2 * (left.error + right.error * abs(exact)) / abs(right.exact))


@fuzzed
@given(terms())
def test_the_order_of_operations_is_that_of_school(typed):
    assume(len(typed.text) <= MAX_LENGTH and (typed.exact == 0 or 1e-100 < abs(typed.exact) < 1e100))
    assert abs(Fraction(evaluate(typed.text, VALUES)) - typed.exact) <= typed.error


@pytest.mark.filterwarnings("error")
@fuzzed
@given(terms(2).map(lambda typed: typed.text), st.integers(0, 40), st.text(max_size=2) | st.sampled_from("()*/.e_j0"))
@example("-" * 199, 199, "1")
@example("(" * 99 + ")" * 99, 99, "1")
@example("(" * 199, 0, "(")
@example("9" * 198, 99, "**")
@example("2" + "**2" * 66, 0, "")
def test_a_slip_gives_a_finite_number_or_a_reason(text, place, slip):
    try:
        assert math.isfinite(evaluate(text[:place] + slip + text[place + 1 :], VALUES))
    except BadArithmeticError as problem:
        assert str(problem).endswith((".", "?"))
