"""Warnings for a mechanism that runs, but likely not as its author meant."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

import sympy as sp

from kinebench.mechanics.model.algebra import expanded
from kinebench.mechanics.model.documents import merged_table
from kinebench.mechanics.model.expressions import spelled
from kinebench.mechanics.model.functions import Expr, Sign
from kinebench.mechanics.model.lagrange import derive, is_angle_in
from kinebench.mechanics.model.spec import TIME_SYMBOL, Mechanism, System, symbol


def likely_slips(mechanism: Mechanism, is_angle: Sequence[bool]) -> Iterator[str]:
    system, table = mechanism.system, merged_table(mechanism.documents)
    yield from _about_gravity(mechanism)
    given = {spelled(k): x for k, x in table["coordinates"].items()}
    for name, turns in zip(system.coordinate_names, is_angle, strict=True):
        if turns and _is_like_degrees(start := given[name].get("start")):
            yield f'{name} starts at {start:g} radians. Write "{start:g} deg" or "{start:g} rad".'
    for key, value in table.get("parameters", {}).items():
        if _is_like_degrees(value) and is_angle_in(system, symbol(spelled(key))):
            yield f'{key} is {value:g} radians. Write "{value:g} deg" or "{value:g} rad".'
    if _has_corner_in_a_rate(system):
        yield "the energies have a corner in a rate. Dry friction belongs under [forces]."


@lru_cache(maxsize=32)
def _has_corner_in_a_rate(system: System) -> bool:
    return any(each.has(*system.rates) for each in sp.Tuple(*derive(system).momenta).atoms(Sign))


def _is_like_degrees(raw: object) -> bool:
    return isinstance(raw, int | float) and abs(raw) > math.tau and raw % 1 == 0


def _about_gravity(mechanism: Mechanism) -> Iterator[str]:
    system, g = mechanism.system, symbol("g")
    if system.lagrangian is not None:
        if system.gravity != 0:
            yield "gravity has no effect beside a lagrangian. Put the weight's energy into that."
    elif system.gravity == 0:
        terms = (derive(system).lagrangian, system.dissipation, *system.forces)
        if "g" in mechanism.parameters and not any(each.has(g) for each in terms):
            yield 'nothing falls, as g is not used. Add gravity = "g" above the first [table].'
    else:
        yield from _about_weights(mechanism)


def _about_weights(mechanism: Mechanism) -> Iterator[str]:
    system, gravity = mechanism.system, mechanism.system.gravity
    masses = sp.Tuple(*(each.mass for each in system.points))
    weights = (gravity * each.mass * each.y for each in system.points)
    values = {
        x: sp.Float(mechanism.parameters[x.name]) for x in gravity.free_symbols - {TIME_SYMBOL}
    }
    if gravity.xreplace(values).is_negative:
        yield "gravity is below 0, so it pulls upward. It already counts along −y."
    elif not any(masses):
        yield 'nothing falls, as no point has a mass. Add one, such as mass = "m".'
    elif gravity.is_Mul and any(x in masses for x in gravity.args if not x.is_number):
        yield "gravity holds a mass. It is an acceleration, and each point's mass multiplies it."
    elif system.potential != 0 and any(_is_in_potential(each, system) for each in weights):
        yield "the weight counts twice, by gravity and in the potential. Leave one of them out."


@lru_cache(maxsize=256)
def _is_in_potential(weight: Expr, system: System) -> bool:
    """Whether all of a weight's terms that vary stand in the potential too.

    A spring's (r − 1)² has a term in r that is no weight, so powers of sums are left out.
    """
    parts = sp.Add.make_args(system.potential)
    plain = sp.Add(*(x for x in parts if not any(each.base.is_Add for each in x.atoms(sp.Pow))))
    terms = {x for x in sp.Add.make_args(expanded(weight)) if x.has(*system.coordinates)}
    return bool(terms) and terms <= set(sp.Add.make_args(expanded(plain)))
