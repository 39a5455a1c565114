"""From positions to the equations of motion, in the form M·q″ = f + Jᵀλ with J·q″ = −c."""

from dataclasses import dataclass
from functools import lru_cache

import sympy as sp

from kinebench.mechanics.model.algebra import expanded, rate_of, shorter, tidy
from kinebench.mechanics.model.functions import Expr
from kinebench.mechanics.model.sizes import written_size
from kinebench.mechanics.model.spec import TIME_SYMBOL, Point, System

Matrix = tuple[tuple[Expr, ...], ...]
_MAX_TIDIED_TERMS = 100  # nobody reads a longer sum, and tidying it takes a second


@dataclass(frozen=True)
class Equations:
    kinetic: Expr | None  # T and V are None for a bare Lagrangian
    potential: Expr | None
    lagrangian: Expr
    momenta: tuple[Expr, ...]
    mass: Matrix  # M = ∂²L/∂q′²
    forces: tuple[Expr, ...]  # f: all else of Euler–Lagrange, with damping and driving forces
    jacobian: Matrix  # J = ∂g/∂q, a row for each constraint g
    constraint_rates: tuple[Expr, ...]  # g′
    curvatures: tuple[Expr, ...]  # c = g″ − J·q″
    hamiltonian: Expr  # h = Σ q′·∂L/∂q′ − L
    power: Expr  # h′, but for the work of constraints that move
    energy: Expr  # T + V, or else h


@lru_cache(maxsize=32)
def derive(system: System) -> Equations:
    names, rates = system.coordinate_names, system.rates
    if system.lagrangian is None:
        kinetic = tidy(sp.Add(*(_kinetic_energy(each, system) for each in system.points)), rates)
        heights = sp.Add(*(each.mass * each.y for each in system.points))
        potential = tidy(system.gravity * heights, rates) + system.potential
        lagrangian = kinetic - potential
    else:
        kinetic = potential = None
        lagrangian = system.lagrangian - system.potential

    momenta = [_derivative(lagrangian, rate) for rate in rates]
    applied = [
        force - system.dissipation.diff(rate)
        for force, rate in zip(system.forces, rates, strict=True)
    ]
    forces = [
        _cancelled(_derivative(lagrangian, q) - _rate(momentum, names), rates) + force
        for q, momentum, force in zip(system.coordinates, momenta, applied, strict=True)
    ]
    hamiltonian = _cancelled(_dot(momenta, rates) - lagrangian, rates)
    constraint_rates = tuple(rate_of(each, names) for each in system.constraints)
    return Equations(
        kinetic=kinetic,
        potential=potential,
        lagrangian=lagrangian,
        momenta=tuple(momenta),
        mass=tuple(tuple(_derivative(momentum, rate) for rate in rates) for momentum in momenta),
        forces=tuple(forces),
        jacobian=tuple(tuple(g.diff(q) for q in system.coordinates) for g in system.constraints),
        constraint_rates=constraint_rates,
        curvatures=tuple(rate_of(each, names) for each in constraint_rates),
        hamiltonian=hamiltonian,
        power=_dot(applied, rates) - _derivative(lagrangian, TIME_SYMBOL),
        energy=hamiltonian if kinetic is None else kinetic + potential,
    )


def velocity_of(point: Point, system: System) -> tuple[Expr, Expr]:
    return rate_of(point.x, system.coordinate_names), rate_of(point.y, system.coordinate_names)


def angles_of(system: System) -> list[bool]:
    """Whether each coordinate is an angle: one that stands alone in a sine, or turns a body."""
    equations = derive(system)
    places = [each for point in system.points for each in (point.x, point.y)]
    sources = sp.Tuple(equations.lagrangian, *system.forces, *system.constraints, *places)
    turned = [each.args[0] for each in sources.atoms(sp.sin, sp.cos, sp.tan)]
    turned += [point.angle for point in system.points if point.angle is not None]
    return [
        any(each.diff(q) in (1, -1, 2, -2) for each in turned if each.has(q))
        for q in system.coordinates
    ]


def _kinetic_energy(point: Point, system: System) -> Expr:
    vx, vy = velocity_of(point, system)
    turning = 0 if point.angle is None else rate_of(point.angle, system.coordinate_names)
    return expanded(point.mass * (vx**2 + vy**2) / 2 + point.inertia * turning**2 / 2)


def _derivative(expression: Expr, by: Expr) -> Expr:
    """Term by term, skipping most, which is many times as fast on a long sum."""
    return sp.Add(*(each.diff(by) for each in sp.Add.make_args(expression) if each.has(by)))


def _rate(expression: Expr, names: tuple[str, ...]) -> Expr:
    return sp.Add(*(rate_of(each, names) for each in sp.Add.make_args(expression)))


def _cancelled(expression: Expr, rates: list[Expr]) -> Expr:
    # Spring forces such as k (r − l) read better, and lose fewer digits, left in their brackets.
    moving, still = sp.sift(
        sp.Add.make_args(expression), lambda term: term.has(*rates), binary=True
    )
    tidied = tidy(sp.Add(*moving), rates)
    is_worth_it = written_size(tidied) < 2 * written_size(sp.Add(*moving))
    rest = sp.Add(*still)
    if len(still) <= _MAX_TIDIED_TERMS:
        rest = shorter(rest, tidy(rest, rates))
    return sp.Add(*([tidied] if is_worth_it else moving), rest)


def _dot(one: list[Expr], other: list[Expr]) -> Expr:
    return sp.Add(*(a * b for a, b in zip(one, other, strict=True)))
