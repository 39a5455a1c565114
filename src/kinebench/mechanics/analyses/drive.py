"""Whether time appears in a mechanism's equations, and with what period."""

import math
from collections.abc import Iterable
from fractions import Fraction

import sympy as sp

from kinebench.mechanics.model.functions import Expr
from kinebench.mechanics.model.lagrange import derive
from kinebench.mechanics.model.spec import TIME_SYMBOL, Mechanism, symbol

_MOST_TURNS = 16  # of the slowest drive, within the period that all share


def timed_parts(expressions: Iterable[Expr], mechanism: Mechanism) -> Expr:
    """The expressions that hold time. With the parameters put in, a drive of size 0 is none."""
    values = {symbol(name): sp.Float(x) if x else 0 for name, x in mechanism.parameters.items()}
    timed = (each.xreplace(values) for each in map(sp.S, expressions) if each.has(TIME_SYMBOL))
    return sp.Tuple(*(each for each in map(sp.S, timed) if each.has(TIME_SYMBOL)))


def is_driven(mechanism: Mechanism) -> bool:
    return bool(_drives(mechanism))


def drive_period(mechanism: Mechanism) -> float | None:
    """None unless time appears only in sines whose frequencies are in simple ratios."""
    drives = _drives(mechanism)
    waves = {
        wave: wave.args[0].diff(TIME_SYMBOL)
        for wave in drives.atoms(sp.sin, sp.cos, sp.tan)
        if wave.has(TIME_SYMBOL)
    }
    rates = {wave: abs(float(rate)) for wave, rate in waves.items() if rate.is_number}
    if not rates or drives.xreplace({wave: sp.Dummy() for wave in rates}).has(TIME_SYMBOL):
        return None
    slowest, turns = min(rates.values()), 1
    for rate in rates.values():
        ratio = Fraction(rate / slowest).limit_denominator(_MOST_TURNS)
        if not math.isclose(ratio, rate / slowest, rel_tol=1e-12):
            return None
        turns = math.lcm(turns, ratio.denominator)
    return math.tau * turns / slowest


def _drives(mechanism: Mechanism) -> Expr:
    equations = derive(mechanism.system)
    masses = [each for row in equations.mass for each in row]
    return timed_parts([*masses, *equations.forces, *mechanism.system.conditions], mechanism)
