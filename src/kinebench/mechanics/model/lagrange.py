"""From positions to the equations of motion, in the form M·q″ = f + Jᵀλ with J·q″ = −c."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import sympy as sp

from kinebench.mechanics.model.algebra import (
    derivative,
    expanded,
    rate_of,
    shorter,
    symbols_of,
    tidy,
    weighted_squares,
)
from kinebench.mechanics.model.functions import Expr, Sign
from kinebench.mechanics.model.rotations import by_pythagoras, tensor_energy, tensor_terms
from kinebench.mechanics.model.sizes import written_size
from kinebench.mechanics.model.spec import TIME_SYMBOL, Point, System, Triple, force_names, symbol

Matrix = tuple[tuple[Expr, ...], ...]
_MAX_TIDIED_TERMS = 100  # nobody reads a longer sum, and tidying it takes a second


@dataclass(frozen=True)
class Equations:
    kinetic: Expr | None  # T and V are None for a bare Lagrangian
    potential: Expr | None
    lagrangian: Expr
    momenta: tuple[Expr, ...]
    mass: Matrix  # M = ∂²L/∂q′²
    forces: tuple[Expr, ...]  # f: the sum of the next two, and the constraints' friction
    own_forces: tuple[Expr, ...]  # all else of Euler–Lagrange, with the flow of mass
    flows: tuple[Expr, ...]  # that flow's part
    applied: tuple[Expr, ...]  # damping and [forces]
    multipliers: tuple[Expr, ...]  # λ, a symbol for each constraint g
    reactions: dict[str, Expr]  # the constraints' forces, by the names of their columns
    jacobian: Matrix  # J = ∂g/∂q, or ∂g/∂q′ where g holds rates
    constraint_rates: tuple[Expr, ...]  # g′, or g itself where it holds rates
    curvatures: tuple[Expr, ...]  # c = g″ − J·q″
    hamiltonian: Expr  # h = Σ q′·∂L/∂q′ − L
    own_power: Expr  # h′, but for the work of the applied forces and the constraints
    stored: Expr | None  # V less its terms in the rates, which do no work
    energy: Expr  # T and that, or else h


@lru_cache(maxsize=32)
def derive(system: System) -> Equations:
    names, rates = system.coordinate_names, system.rates
    if system.lagrangian is None:
        kinetic = tidy(_kinetic_energy(system), rates)
        kinetic += sp.Add(*(tensor_energy(each, names) for each in system.points))
        heights = sp.Add(*(each.mass * each.y for each in system.points))
        potential = tidy(system.gravity * heights, rates) + system.potential
        lagrangian = kinetic - potential
    else:
        kinetic = potential = None
        lagrangian = system.lagrangian - system.potential

    momenta = [derivative(lagrangian, rate) for rate in rates]
    flows = _flow_forces(system)
    own_forces = tuple(
        _cancelled(derivative(lagrangian, q) - _rate(momentum, names) + flow, rates)
        for q, momentum, flow in zip(system.coordinates, momenta, flows, strict=True)
    )
    # A constraint on rates follows d'Alembert: its force lies along ∂g/∂q′.
    constraint_rates = tuple(g if g.has(*rates) else rate_of(g, names) for g in system.conditions)
    jacobian = tuple(
        tuple(map(g.diff, rates if g.has(*rates) else system.coordinates))
        for g in system.conditions
    )
    multipliers = tuple(symbol(f"multiplier {i + 1}") for i in range(len(jacobian)))
    reactions = _reactions(jacobian, multipliers, system)
    in_multipliers = in_terms_of(reactions, system)
    applied = tuple(
        sp.S(force.xreplace(in_multipliers)) - derivative(system.dissipation, rate)
        for force, rate in zip(system.forces, rates, strict=True)
    )
    frictions = _constraint_friction(system, multipliers)
    stored = potential
    if potential is not None and potential.has(*rates):
        stored = expanded(potential - _dot([potential.diff(each) for each in rates], rates))
    if kinetic is not None and not _is_carried(system):  # so T is quadratic in the rates
        hamiltonian = kinetic + stored
    else:
        hamiltonian = _cancelled(_dot(momenta, rates) - lagrangian, rates)
    return Equations(
        kinetic=kinetic,
        potential=potential,
        lagrangian=lagrangian,
        momenta=tuple(momenta),
        mass=tuple(tuple(derivative(momentum, rate) for rate in rates) for momentum in momenta),
        forces=tuple(map(sp.Add, own_forces, applied, frictions)),
        own_forces=own_forces,
        flows=tuple(flows),
        applied=applied,
        multipliers=multipliers,
        reactions=reactions,
        jacobian=jacobian,
        constraint_rates=constraint_rates,
        curvatures=tuple(rate_of(each, names) for each in constraint_rates),
        hamiltonian=hamiltonian,
        own_power=_dot(flows, rates) - derivative(lagrangian, TIME_SYMBOL),
        stored=stored,
        energy=hamiltonian if kinetic is None else kinetic + stored,
    )


def _is_carried(system: System) -> bool:
    """Whether time itself moves or turns some point."""
    parts = [x for each in system.points for x in each.place]
    parts += [angle for each in system.points for _, angle in each.rotations]
    return any(TIME_SYMBOL in symbols_of(each) for each in parts)


def in_terms_of(reactions: dict[str, Expr], system: System) -> dict[Expr, Expr]:
    """What the names of the constraints' forces stand for, unless a parameter has taken one."""
    return {symbol(name): x for name, x in reactions.items() if name not in system.parameter_names}


def _reactions(jacobian: Matrix, multipliers: tuple[Expr, ...], system: System) -> dict[str, Expr]:
    sizes = dict.fromkeys(numbers := system.constraint_numbers, sp.S.Zero)
    for number, multiplier, row in zip(numbers, multipliers, jacobian, strict=True):
        # λ·|∇g| does not depend on how the constraint is scaled.
        sizes[number] += multiplier * sp.sqrt(_dot(row, row))
    sums = [_dot(multipliers, column) for column in zip(*jacobian, strict=True)]
    names = force_names(len(sizes), system.coordinate_names)
    return dict(zip(names, [*sizes.values(), *sums], strict=True))


def _flow_forces(system: System) -> list[Expr]:
    """What turns Lagrange's equations into Newton's for a mass that varies.

    As they stand, they hold −m′·v, as if the mass came from rest, and a false force from ∂m/∂q.
    """
    forces = [sp.S.Zero] * len(system.coordinates)
    for point in (each for each in system.points if each.flow and system.lagrangian is None):
        names = system.coordinate_names
        for i, (q, rate) in enumerate(zip(system.coordinates, system.rates, strict=True)):
            forces[i] += point.mass.diff(q) * system.gravity * point.y
            for inertia, speed, other in _plain_terms(point, system) + tensor_terms(point, names):
                forces[i] -= inertia.diff(q) * speed * other / 2
                if point.flow == "own":
                    forces[i] += rate_of(inertia, names) * speed * other.diff(rate)
    return forces


def _constraint_friction(system: System, multipliers: tuple[Expr, ...]) -> list[Expr]:
    """Coulomb's law while each slides: −μ·N along the slip."""
    forces = [sp.S.Zero] * len(system.coordinates)
    for constraint, multiplier in zip(system.constraints, multipliers, strict=True):
        if friction := constraint.friction:
            slips, size = friction.slips, friction.kinetic * constraint.normal_force(multiplier)
            for slip in slips:
                share = Sign(slip) if len(slips) == 1 else slip / sp.sqrt(_dot(slips, slips))
                for i, rate in enumerate(system.rates):
                    forces[i] -= size * share * slip.diff(rate)
    return forces


def angles_of(system: System) -> list[bool]:
    return [is_angle_in(system, each) for each in system.coordinates]


def is_angle_in(system: System, name: Expr) -> bool:
    """An angle is what stands alone in a sine, or turns a body."""
    return any(each.diff(name) in (1, -1, 2, -2) for each in _turned(system) if each.has(name))


@lru_cache(maxsize=32)
def _turned(system: System) -> list[Expr]:
    places = [each for point in system.points for each in point.place]
    sources = sp.Tuple(derive(system).lagrangian, *system.forces, *system.conditions, *places)
    turned = [each.args[0] for each in sources.atoms(sp.sin, sp.cos, sp.tan)]
    return turned + [angle for point in system.points for _, angle in point.rotations]


def _plain_terms(point: Point, system: System) -> list[Triple]:
    """Its mass along each axis and its inertia about z, each with the speed twice."""
    turn = sp.S.Zero if point.angle is None else point.angle
    speeds = [rate_of(each, system.coordinate_names) for each in (*point.place, turn)]
    inertias = point.mass, point.mass, point.mass, point.inertia
    return [(x, speed, speed) for x, speed in zip(inertias, speeds, strict=True)]


def _kinetic_energy(system: System) -> Expr:
    """All but that of inertia tensors."""
    in_plane, in_space = (
        weighted_squares([(x / 2, v) for each in points for x, v, _ in _plain_terms(each, system)])
        for points in sp.sift(system.points, lambda each: each.z == 0, binary=True)
    )
    return in_plane + by_pythagoras(in_space)


def _rate(expression: Expr, names: tuple[str, ...]) -> Expr:
    return sp.Add(*(rate_of(each, names) for each in sp.Add.make_args(expression)))


def _cancelled(expression: Expr, rates: list[Expr]) -> Expr:
    # Spring forces such as k (r − l) read better, and lose fewer digits, left in their brackets.
    moving, still = sp.sift(
        sp.Add.make_args(expression), lambda x: not symbols_of(x).isdisjoint(rates), binary=True
    )
    tidied = tidy(sp.Add(*moving), rates)
    is_worth_it = written_size(tidied) < 2 * written_size(sp.Add(*moving))
    rest = sp.Add(*still)
    if len(still) <= _MAX_TIDIED_TERMS:
        rest = shorter(rest, tidy(rest, rates))
    return sp.Add(*([tidied] if is_worth_it else moving), rest)


def _dot(one: Sequence[Expr], other: Sequence[Expr]) -> Expr:
    return sp.Add(*(a * b for a, b in zip(one, other, strict=True)))
