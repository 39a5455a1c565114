"""The equations of motion with their common factors cancelled, and solved where that is short."""

from dataclasses import dataclass

import sympy as sp

from kinebench.mechanics.model.algebra import expanded, shorter
from kinebench.mechanics.model.functions import Expr
from kinebench.mechanics.model.lagrange import derive
from kinebench.mechanics.model.sizes import written_size
from kinebench.mechanics.model.spec import System
from kinebench.mechanics.printers.factors import common_factor, common_number, divided, factored

_MAX_COUPLED = 3
_MAX_SCALING = 12
_MAX_SIZE_TO_SOLVE = 250
_MAX_SOLVED_SIZE = 130


@dataclass(frozen=True)
class EquationOfMotion:
    """One coordinate's equation: Σ inertias·q″ = force."""

    inertias: tuple[Expr, ...]
    force: Expr


def motions_of(system: System, multipliers: list[Expr]) -> list[EquationOfMotion]:
    equations = derive(system)
    motions, named = [], dict(zip(equations.multipliers, multipliers, strict=True))
    for i, (inertias, force) in enumerate(zip(equations.mass, equations.forces, strict=True)):
        reactions = (
            each * row[i] for each, row in zip(multipliers, equations.jacobian, strict=True)
        )
        motions.append(
            _cancelled(
                EquationOfMotion(inertias, sp.Add(force.xreplace(named), *reactions)), system
            )
        )
    return motions


def solved(motions: list[EquationOfMotion], is_constrained: bool) -> list[Expr] | None:
    """The accelerations, or None where they would be too long to read."""
    mass = sp.Matrix([each.inertias for each in motions])
    if mass.is_diagonal() and all(each != 0 for each in mass.diagonal()):
        return [_quotient(each.force, each.inertias[i]) for i, each in enumerate(motions)]
    if is_constrained:  # then M may well be singular
        return None
    forces = [each.force for each in motions]
    if len(motions) > _MAX_COUPLED or sum(map(written_size, [*mass, *forces])) > _MAX_SIZE_TO_SOLVE:
        return None
    determinant = _determinant(mass)
    accelerations = []
    for i in range(len(motions)):  # Cramer's rule
        replaced = mass.copy()
        replaced[:, i] = forces
        accelerations.append(_quotient(_determinant(replaced), determinant))
    return accelerations if max(map(written_size, accelerations)) <= _MAX_SOLVED_SIZE else None


def _cancelled(motion: EquationOfMotion, system: System) -> EquationOfMotion:
    sides = [*motion.inertias, motion.force]
    number, of_inertias = common_number(sides), common_number(motion.inertias)
    if of_inertias / number > _MAX_SCALING:  # one small force should not inflate every term
        number = of_inertias
    exact = number * common_factor(sides, {*system.parameters, *system.coordinates})
    cancelled = [divided(each, exact) for each in sides]
    # Dividing by l as well leaves one g/l in place of an l in every other term.
    rest = common_factor(cancelled[:-1], set(system.parameters))
    further = [divided(each, rest) for each in cancelled]
    is_better = exact.free_symbols and _letter_count(further) <= _letter_count(cancelled)
    *inertias, force = further if is_better else cancelled
    return EquationOfMotion(tuple(inertias), force)


def _letter_count(expressions: list[Expr]) -> int:
    return sum(len(term.free_symbols) for each in expressions for term in sp.Add.make_args(each))


def _determinant(matrix: Expr) -> Expr:
    if matrix.rows == 1:
        return matrix[0, 0]
    total = sp.Add(
        *(
            (-1) ** j * matrix[0, j] * _determinant(matrix.minor_submatrix(0, j))
            for j in range(matrix.cols)
        )
    )
    # Multiplied out, its terms can cancel, which is worth some length.
    opened = expanded(total)
    return opened if written_size(opened) <= 2 * written_size(total) else total


def _quotient(above: Expr, below: Expr) -> Expr:
    waves = below.atoms(sp.sin, sp.cos)
    halved = above.xreplace(
        {sp.sin(2 * u): 2 * sp.sin(u) * sp.cos(u) for [u] in (x.args for x in waves)}
    )
    # With sin 2θ as 2 sin θ cos θ, a sine may cancel.
    return shorter(*(_reduced(each, below, below.free_symbols | waves) for each in (above, halved)))


def _reduced(above: Expr, below: Expr, among: set[Expr]) -> Expr:
    factor = common_factor([above, below], among)
    above, below = divided(above, factor), divided(below, factor)
    below = factored(below, below.free_symbols)
    return above / below if below.has(sp.Add) else shorter(divided(above, below), above / below)
