"""Quick, bounded algebra. SymPy's `simplify` can take minutes, so it is never called."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import sympy as sp
from sympy.simplify.fu import TR8

from kinebench.mechanics.model.functions import Expr
from kinebench.mechanics.model.sizes import written_size
from kinebench.mechanics.model.spec import TIME_SYMBOL, symbol

_MAX_EXPANDED_TERMS = 3000
_MAX_TRIG_DEGREE = 6


def rate_of(expression: Expr, coordinates: Sequence[str]) -> Expr:
    """d/dt along the motion, leaving out the terms with accelerations."""
    present = [name for name in coordinates if symbol(name) in expression.free_symbols]
    along = (expression.diff(symbol(name)) * symbol(f"{name}_dot") for name in present)
    return sp.Add(expression.diff(TIME_SYMBOL), *along)


def expanded(expression: Expr) -> Expr:
    """Products multiplied out, so that terms can cancel, but not inside functions or roots."""
    return _expand(expression) if _term_count(expression) <= _MAX_EXPANDED_TERMS else expression


def tidy(expression: Expr, rates: Sequence[Expr]) -> Expr:
    """Grouped by the rates, with products of sines and cosines as sums wherever that is shorter.

    This is what turns cos θ cos φ + sin θ sin φ into cos(θ − φ).
    """
    groups: dict[Expr, list[Expr]] = defaultdict(list)
    for term in sp.Add.make_args(expanded(expression)):
        factor, of_rates = term.as_independent(*rates, as_Add=False)
        groups[of_rates].append(factor)
    return sp.Add(*(_shortest(terms) * of_rates for of_rates, terms in groups.items()))


def without_cancellation(expression: Expr) -> Expr:
    """1 − cos u as 2·sin²(u/2), which keeps its digits where it nears zero."""
    if not expression.has(sp.cos):
        return expression
    terms = set(sp.Add.make_args(expression))
    for wave in sp.ordered(expression.atoms(sp.cos)):
        for term in sp.ordered(terms) if expression.is_Add else ():
            if term.has(wave) and not (size := -term / wave).has(wave) and size in terms:
                return expression - term - size + 2 * size * sp.sin(wave.args[0] / 2) ** 2
    if expression.is_Add or expression.is_Mul:
        return expression.func(*map(without_cancellation, expression.args))
    return expression


def shorter(*forms: Expr) -> Expr:
    return min(forms, key=written_size)


def _shortest(terms: list[Expr]) -> Expr:
    as_sums = sp.Add(*map(_as_sum, terms))
    return shorter(*map(_gathered, (sp.Add(*terms), as_sums)))


def _gathered(expression: Expr) -> Expr:
    """m₁ l cos θ + m₂ l cos θ becomes l (m₁ + m₂) cos θ."""
    groups: dict[Expr, list[Expr]] = defaultdict(list)
    for term in sp.Add.make_args(expression):
        factors = sp.Mul.make_args(term)
        functions = sp.Mul(*(each for each in factors if each.has(sp.Function)))
        groups[functions].append(sp.Mul(*(each for each in factors if not each.has(sp.Function))))
    return sp.Add(*(_common_factor_out(parts) * key for key, parts in groups.items()))


def _common_factor_out(terms: list[Expr]) -> Expr:
    total = sp.Add(*terms)
    return sp.factor_terms(total) if total.is_Add and len(total.args) < 30 else total


def _as_sum(term: Expr) -> Expr:
    factors = sp.Mul.make_args(term)
    waves = [each for each in factors if _degree(each)]
    if not 2 <= sum(map(_degree, waves)) <= _MAX_TRIG_DEGREE:
        return term
    rest = sp.Mul(*(each for each in factors if not _degree(each)))
    return sp.Add(*(rest * each for each in sp.Add.make_args(_product_to_sum(sp.Mul(*waves)))))


def _degree(factor: Expr) -> int:
    base, power = factor.as_base_exp()
    return int(power) if base.func in (sp.sin, sp.cos) and power.is_Integer and power > 0 else 0


@lru_cache(maxsize=4096)
def _product_to_sum(product: Expr) -> Expr:
    return _expand(TR8(product))


def _is_multiplied_out(expression: Expr) -> bool:
    return bool(expression.is_Pow and expression.exp.is_Integer and 1 < expression.exp <= 4)


def _expand(expression: Expr) -> Expr:
    if expression.is_Add:
        return sp.Add(*map(_expand, expression.args))
    if expression.is_Mul:
        factors = [_expand(each) for each in expression.args]
    elif _is_multiplied_out(expression):
        factors = [_expand(expression.base)] * int(expression.exp)
    else:
        return expression
    product = sp.S.One
    for factor in factors:
        parts = sp.Add.make_args(factor)
        product = sp.Add(*(a * b for a in sp.Add.make_args(product) for b in parts))
    return product


def _term_count(expression: Expr) -> int:
    if expression.is_Add:
        return sum(map(_term_count, expression.args))
    if expression.is_Mul:
        return math.prod(map(_term_count, expression.args))
    return (
        int(_term_count(expression.base) ** int(expression.exp))
        if _is_multiplied_out(expression)
        else 1
    )
