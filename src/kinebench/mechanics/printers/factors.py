"""Common factors, found by looking at the terms. It takes no longer than reading them."""

from collections.abc import Sequence, Set
from functools import reduce

import sympy as sp

from kinebench.mechanics.model.functions import Expr


def common_factor(expressions: Sequence[Expr], among: Set[Expr]) -> Expr:
    """The product of powers of the factors `among` that divides every term."""
    powers = [term.as_powers_dict() for term in _terms(expressions)]
    shared = [each for each in among if powers and all(each in term for term in powers)]
    exponents = {each: [sp.sympify(term[each]) for term in powers] for each in shared}
    return sp.Mul(
        *(
            each ** min(found)
            for each, found in exponents.items()
            if all(exponent.is_Integer and exponent > 0 for exponent in found)
        )
    )


def common_number(expressions: Sequence[Expr]) -> Expr:
    numbers = [term.as_coeff_Mul()[0] for term in _terms(expressions)]
    is_exact = numbers and all(each.is_Rational for each in numbers)
    return abs(reduce(sp.gcd, numbers)) if is_exact else sp.S.One


def divided(expression: Expr, divisor: Expr) -> Expr:
    return sp.Add(*(term / divisor for term in sp.Add.make_args(expression)))


def factored(expression: Expr, among: Set[Expr]) -> Expr:
    factor = common_factor([expression], among)
    if not any(term.as_coeff_Mul()[0].is_Integer for term in _terms([expression])):
        factor *= common_number([expression])  # m (x′² + y′²)/2
    return factor * divided(expression, factor)


def _terms(expressions: Sequence[Expr]) -> list[Expr]:
    return [term for each in expressions for term in sp.Add.make_args(each) if term != 0]
