"""Where a point meets a wall or a step, as curves in the picture."""

from collections.abc import Iterator, Mapping

import numpy as np
import sympy as sp

from kinebench.mechanics.model.algebra import expanded
from kinebench.mechanics.model.contacts import ContactKind
from kinebench.mechanics.model.functions import Expr
from kinebench.mechanics.model.spec import TIME_SYMBOL, System
from kinebench.mechanics.motion.placement import Vector
from kinebench.mechanics.solver.model import Model

_GRID = 121
_X, _Y = sp.Dummy("x", real=True), sp.Dummy("y", real=True)


def walls_of(
    model: Model,
    bounds: tuple[float, float, float, float],
    state: Vector,
    parameters: Mapping[str, float],
) -> Iterator[Vector]:
    """Each has a row of x and y for each of its corners. A wall that moves is not drawn."""
    system, (left, bottom, right, top) = model.system, bounds
    gaps = [
        each.motions[0]
        for each in model.contacts
        if each.kind <= ContactKind.STEP and not each.is_force_jump
    ]
    if not gaps:
        return
    from contourpy import contour_generator

    xs, ys = np.meshgrid(np.linspace(left, right, _GRID), np.linspace(bottom, top, _GRID))
    for gap in gaps:
        if (of_place := _of_place(gap, system)) is None:
            continue
        # The place stands in for the first coordinate and its rate, which the graph can evaluate.
        stand_ins = {_X: system.coordinates[0], _Y: system.rates[0]}
        states = np.tile(state, (xs.size, 1))
        states[:, 0], states[:, 1] = xs.ravel(), ys.ravel()
        [values] = model.evaluate(
            model.nodes_of([of_place.xreplace(stand_ins)]), 0.0, states, parameters
        )
        yield from map(np.asarray, contour_generator(xs, ys, values.reshape(xs.shape)).lines(0.0))


def _of_place(gap: Expr, system: System) -> Expr | None:
    """The gap as a function of one point's place, if that is all that it depends on."""
    variables = (TIME_SYMBOL, *system.coordinates)
    for point in sorted(system.points, key=lambda each: each.mass != 0):
        solved: dict[Expr, Expr] = {}
        for place, axis in ((point.x, _X), (point.y, _Y)):
            alone = [q for q in system.coordinates if place.diff(q) in (1, -1) and q not in solved]
            if alone:
                solved[alone[0]] = alone[0] + (axis - place) * place.diff(alone[0])
        of_place = expanded(sp.S(gap.xreplace(solved)))
        if solved and not of_place.has(*variables):
            return of_place
    return None
