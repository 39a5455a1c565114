"""Quick, bounded algebra. SymPy's `simplify` can take minutes, so it is never called."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import cache, lru_cache
from itertools import combinations_with_replacement

import sympy as sp

from kinebench.mechanics.model.functions import Expr
from kinebench.mechanics.model.sizes import written_size
from kinebench.mechanics.model.spec import TIME_SYMBOL, symbol

_MAX_EXPANDED_TERMS = 3000
_MAX_SQUARED_TERMS = 5000
_MAX_TRIG_DEGREE = 6
_COS_SIN = sp.cos, sp.sin


def rate_of(expression: Expr, coordinates: Sequence[str]) -> Expr:
    """d/dt along the motion, leaving out the terms with accelerations."""
    present = [name for name in coordinates if symbol(name) in symbols_of(expression)]
    along = (derivative(expression, symbol(name)) * symbol(f"{name}_dot") for name in present)
    return sp.Add(derivative(expression, TIME_SYMBOL), *along)


@lru_cache(maxsize=4096)
def full_rate_of(expression: Expr, coordinates: tuple[str, ...]) -> Expr:
    """d/dt, with q″ as `q_dot_dot`. The points of a chain share their terms."""
    if expression.is_Add:
        return sp.Add(*(full_rate_of(term, coordinates) for term in expression.args))
    return rate_of(expression, (*coordinates, *(f"{name}_dot" for name in coordinates)))


@lru_cache(maxsize=65536)
def symbols_of(expression: Expr) -> frozenset[Expr]:
    """SymPy's `free_symbols` and `has` walk through the whole expression at every call."""
    own = [expression] if expression.is_Symbol else []
    return frozenset(own).union(*map(symbols_of, expression.args))


def derivative(expression: Expr, by: Expr) -> Expr:
    """As SymPy's `diff`, but it skips the terms and factors that do not hold `by`."""
    return _derivative(expression, by) if by in symbols_of(expression) else sp.S.Zero


@lru_cache(maxsize=65536)
def _derivative(expression: Expr, by: Expr) -> Expr:
    parts = expression.args
    if not parts:
        return sp.S.One
    varying = [(i, _derivative(x, by)) for i, x in enumerate(parts) if by in symbols_of(x)]
    if expression.is_Add:
        return sp.Add(*(slope for _, slope in varying))
    if expression.is_Mul:
        return sp.Add(*(sp.Mul(*parts[:i], slope, *parts[i + 1 :]) for i, slope in varying))
    if expression.func in _COS_SIN:
        other = _wave(sp.cos, *parts) if expression.func is sp.sin else -_wave(sp.sin, *parts)
        return other * varying[0][1]
    if expression.is_Pow and expression.exp.is_Rational:
        return expression * (varying[0][1] * expression.exp / expression.base)
    return expression.diff(by)


def split_term(term: Expr, variables: Collection[Expr]) -> tuple[Expr, Expr]:
    """A product's factors that hold none of the variables, and the others."""
    return _split(term, lambda x: symbols_of(x).isdisjoint(variables))


def _split(term: Expr, is_first: Callable[[Expr], object]) -> tuple[Expr, Expr]:
    """A product's factors are in order already, so only a number times a sum needs working out."""
    one, other = (
        sp.Mul(*part, evaluate=any(x.is_Add for x in part))
        for part in sp.sift(sp.Mul.make_args(term), lambda x: bool(is_first(x)), binary=True)
    )
    return one, other


def weighted_squares(terms: Sequence[tuple[Expr, Expr]]) -> Expr:
    """Σ weight·value², multiplied out.

    Along a chain each value repeats the terms of the one before it. Each pair of terms is
    multiplied once, with the sum of its weights, so n links take n² products and not n³.
    """
    holders: dict[Expr, set[int]] = defaultdict(set)
    whole = []
    for i, (weight, value) in enumerate(terms):
        if _term_count(value) ** 2 > _MAX_SQUARED_TERMS:
            whole.append(weight * value**2)
        elif weight != 0:
            for part in sp.Add.make_args(_expand(value)):
                holders[part].add(i)

    @cache
    def weights(shared: frozenset[int]) -> tuple[Expr, ...]:
        return tuple(sp.Add.make_args(expanded(sp.Add(*(terms[i][0] for i in shared)))))

    products = (
        sp.Mul(1 if a is b else 2, weight, a, b)
        for a, b in combinations_with_replacement(holders, 2)
        if (shared := holders[a] & holders[b])
        for weight in weights(frozenset(shared))
    )
    return sp.Add(*whole, *products)


def expanded(expression: Expr) -> Expr:
    """Products multiplied out, so that terms can cancel, but not inside functions or roots."""
    growth = _term_count(expression) - len(sp.Add.make_args(expression))
    return _expand(expression) if growth <= _MAX_EXPANDED_TERMS else expression


def tidy(expression: Expr, rates: Collection[Expr]) -> Expr:
    """Grouped by the rates, with products of sines and cosines as sums wherever that is shorter.

    This is what turns cos θ cos φ + sin θ sin φ into cos(θ − φ).
    """
    groups: dict[Expr, list[Expr]] = defaultdict(list)
    for term in sp.Add.make_args(expanded(expression)):
        factor, of_rates = split_term(term, rates)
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
    forms = dict.fromkeys([sp.Add(*terms), as_sums, sp.Add(*map(_without_tangents, terms))])
    return shorter(*map(_gathered, forms))


def _without_tangents(term: Expr) -> Expr:
    """tan² as 1/cos² − 1, and 1/tan² as 1/sin² − 1, where the 1 may cancel another term."""
    for factor in sp.Mul.make_args(term):
        base, power = factor.as_base_exp()
        if base.func is sp.tan and power in (2, -2):
            rest, wave = term / factor, sp.cos if power == 2 else sp.sin
            return rest / wave(*base.args) ** 2 - rest
    return term


def _gathered(expression: Expr) -> Expr:
    """m₁ l cos θ + m₂ l cos θ becomes l (m₁ + m₂) cos θ."""
    groups: dict[Expr, list[Expr]] = defaultdict(list)
    for term in sp.Add.make_args(expression):
        functions, others = _split(term, _has_function)
        groups[functions].append(others)
    return sp.Add(*(_common_factor_out(parts) * key for key, parts in groups.items()))


@lru_cache(maxsize=4096)
def _has_function(expression: Expr) -> bool:
    return bool(expression.has(sp.Function))


def _common_factor_out(terms: list[Expr]) -> Expr:
    total = sp.Add(*terms)
    return sp.factor_terms(total) if total.is_Add and len(total.args) < 30 else total


def _as_sum(term: Expr) -> Expr:
    if not 2 <= sum(map(_degree, sp.Mul.make_args(term))) <= _MAX_TRIG_DEGREE:
        return term
    waves, rest = _split(term, _degree)
    return sp.Add(*(rest * each for each in sp.Add.make_args(_product_to_sum(waves))))


def _degree(factor: Expr) -> int:
    base, power = factor.as_base_exp()
    return int(power) if base.func in (sp.sin, sp.cos) and power.is_Integer and power > 0 else 0


@lru_cache(maxsize=4096)
def _product_to_sum(product: Expr) -> Expr:
    """Two waves give half the waves of their sum and their difference, one factor at a time."""
    waves = [x.as_base_exp()[0] for x in sp.Mul.make_args(product) for _ in range(_degree(x))]
    terms = {(sp.cos, sp.S.Zero): sp.S.One}
    for wave in waves:
        angle, earlier, terms = _expand(wave.args[0]), terms, defaultdict(int)
        for (kind, own), size in earlier.items():
            result = sp.cos if kind is wave.func else sp.sin
            terms[result, own + angle] += size / (-2 if kind is wave.func is sp.sin else 2)
            terms[result, own - angle] += size / (-2 if (kind, wave.func) == _COS_SIN else 2)
    return sp.Add(*(size * _wave(kind, angle) for (kind, angle), size in terms.items()))


@lru_cache(maxsize=16384)
def _wave(kind: Expr, angle: Expr) -> Expr:
    """SymPy asks a millisecond's worth of questions of each new angle."""
    if angle.could_extract_minus_sign():
        return _wave(kind, -angle) * (1 if kind is sp.cos else -1)
    is_plain = all(term.as_coeff_Mul()[1].is_Symbol for term in sp.Add.make_args(angle))
    return kind(angle, evaluate=not is_plain)


def _is_multiplied_out(expression: Expr) -> bool:
    return bool(expression.is_Pow and expression.exp.is_Integer and 1 < expression.exp <= 4)


def _expand(expression: Expr) -> Expr:
    if all(_term_count(each) == 1 for each in sp.Add.make_args(expression)):
        return expression
    if expression.is_Add:
        return sp.Add(*map(_expand, expression.args))
    if expression.is_Mul:
        factors = [_expand(each) for each in expression.args]
    elif _is_multiplied_out(expression):
        factors = [_expand(expression.base)] * int(expression.exp)
    else:
        return expression
    sums, plain = sp.sift(factors, lambda each: each.is_Add, binary=True)
    product = sp.Mul(*plain)
    for factor in sums:
        parts = sp.Add.make_args(factor)
        product = sp.Add(*(a * b for a in sp.Add.make_args(product) for b in parts))
    return product


@lru_cache(maxsize=65536)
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
