"""Many random values for every symbol, either free or such that they obey the equations."""

from collections.abc import Mapping, Sequence

import numpy as np
import sympy as sp
from numpy.typing import NDArray

from kinebench.core.errors import BadValueError
from kinebench.mechanics.check.vocabulary import Vocabulary
from kinebench.mechanics.model.algebra import derivative, expanded
from kinebench.mechanics.model.canonical import canonical_form
from kinebench.mechanics.model.functions import Expr
from kinebench.mechanics.model.lagrange import derive
from kinebench.mechanics.model.spec import TIME_SYMBOL, Mechanism, symbol
from kinebench.mechanics.solver.evaluation import plan_for
from kinebench.mechanics.solver.graph import Graph

Values = Mapping[Expr, Expr]
Floats = NDArray[np.float64]

_COUNT, _FEWEST = 160, 8
_AGREEMENT = 1e-8  # of the sizes of the terms
_MAX_TRIES = 30


class Samples:
    def __init__(self, words: Vocabulary, values: dict[Expr, Floats]) -> None:
        self._words, self._values, self._graph = words, values, Graph()
        self._graph.symbols |= {x: self._graph.make("input", detail=x) for x in values}

    @classmethod
    def drawn(cls, mechanism: Mechanism, words: Vocabulary, fixed: Values, seed: int) -> "Samples":
        """Half are near the file's numbers, where the formulas surely have values. The others are
        near 1, where no term is too small to see. The parameters are the same for any seed.
        """
        is_near, system = np.arange(_COUNT) % 2 == 0, mechanism.system
        random, values = np.random.default_rng(0), {}
        for name, value in mechanism.parameters.items():
            size = np.where(is_near, value or 1.0, np.sign(value) or 1.0)
            values[symbol(name)] = size * random.uniform(0.6, 1.5, _COUNT)
        random = np.random.default_rng(1 + seed)
        values |= {x: random.uniform(-2, 2, _COUNT) for x in words.moving}
        duration = np.where(is_near, mechanism.solver.duration, 3.0)
        values[TIME_SYMBOL] = duration * random.uniform(0, 1, _COUNT)
        for i, (name, start) in enumerate(zip(system.state_names, mechanism.start, strict=True)):
            scale = abs(start) or max(map(abs, mechanism.start[i % 2 :: 2])) or 1.0
            spread = np.where(is_near, scale * np.geomspace(0.05, 2, _COUNT), 3.0)
            values[symbol(name)] = start * is_near + spread * random.uniform(-1, 1, _COUNT)
        samples = cls(words, values)
        for parameter in (each for each in system.parameters if each in fixed):
            [values[parameter]] = samples.of([fixed[parameter]])
        for q, start in zip(system.coordinates, mechanism.start[0::2], strict=True):
            if start and samples._is_singular_at_zero(q):  # as a radius is, which stays positive
                values[q] = np.copysign(values[q], start)
        return samples

    def of(self, expressions: Sequence[Expr]) -> Floats:
        """A row for each."""
        nodes = [self._graph.of(sp.S(sp.S(x).xreplace(self._words.named))) for x in expressions]
        given = {self._graph.symbols[x]: row for x, row in self._values.items()}
        found = plan_for(nodes).run(given)
        return np.array([np.broadcast_to(row, _COUNT) for row in found]).reshape(-1, _COUNT)

    def on_motion(self, *, with_walls: bool) -> "Samples":
        """On the constraints, with the accelerations and momenta that follow."""
        words, system = self._words, self._words.system
        equations, moved = derive(system), Samples(words, dict(self._values))
        held = [i for i, x in enumerate(system.constraints) if with_walls or not x.is_one_sided]
        placing = [i for i in held if not system.conditions[i].has(*system.rates)]
        for rows, errors, unknowns in (
            (placing, system.conditions, system.coordinates),
            (held, equations.constraint_rates, system.rates),
        ):
            moved._solve([errors[i] for i in rows], [equations.jacobian[i] for i in rows], unknowns)
        moved._accelerate(held)
        form = canonical_form(system)
        moved._values |= zip(words.momenta, moved.of(form.momenta), strict=True)
        moved._values |= zip(words.momentum_rates, moved.of(form.forces), strict=True)
        return moved

    def all_vanish(self, expression: Expr) -> bool:
        return _cancel(self.of(sp.Add.make_args(expanded(expression))))

    def agree_with(self, others: "Samples", expression: Expr) -> bool:
        terms = sp.Add.make_args(expanded(expression))
        return _cancel(np.vstack([self.of(terms), -others.of(terms)]))

    def _is_singular_at_zero(self, q: Expr) -> bool:
        equations, kept = derive(self._words.system), self._values[q]
        diagonal = [row[i] for i, row in enumerate(equations.mass) if row[i].has(q)]
        self._values[q] = np.zeros(_COUNT)
        inertias, forces = self.of(diagonal), self.of([x for x in equations.forces if x.has(q)])
        self._values[q] = kept
        return not (inertias.any(axis=1).all() and np.isfinite(forces).any(axis=1).all())

    def _accelerate(self, held: list[int]) -> None:
        """M·q″ = f + Jᵀλ and J·q″ = −c, where friction puts λ into f too."""
        words, equations = self._words, derive(self._words.system)
        multipliers = [words.multipliers[i] for i in held]
        self._values |= {x: np.zeros(_COUNT) for x in words.multipliers if x not in multipliers}
        rows = [*equations.mass, *(equations.jacobian[i] for i in held)]
        rights = [
            force.xreplace(words.named)
            + sp.Add(*(words.multipliers[i] * equations.jacobian[i][j] for i in held))
            for j, force in enumerate(equations.forces)
        ]
        rights += [-equations.curvatures[i] for i in held]
        accelerations, pairs = sp.Matrix(words.accelerations), list(zip(rows, rights, strict=True))
        self._solve(
            [sp.Matrix(row).dot(accelerations) - right for row, right in pairs],
            [[*row, *(-derivative(right, x) for x in multipliers)] for row, right in pairs],
            [*words.accelerations, *multipliers],
        )

    def _solve(
        self, errors: list[Expr], jacobian: Sequence[Sequence[Expr]], unknowns: Sequence[Expr]
    ) -> None:
        """Newton's method on all samples at once. One that does not converge loses its values."""
        if not errors:
            return
        found = np.array([self._values[each] for each in unknowns]).T
        with np.errstate(all="ignore"):
            for _ in range(_MAX_TRIES):
                matrices = self.of([x for row in jacobian for x in row]).T
                step, units = _step(matrices.reshape(_COUNT, len(errors), -1), self.of(errors).T)
                found = found - step
                size = np.abs(found / units).max(axis=1, keepdims=True)
                found = np.where(np.abs(found / units) < 1e-13 * size, 0.0, found)
                self._values |= zip(unknowns, found.T, strict=True)
                is_moving = (np.abs(step / units) > 1e-11 * size).any(axis=1)
                if not is_moving.any():
                    break
        found[is_moving] = np.nan
        is_lost = ~np.isfinite(found).all(axis=1)
        self._values |= {x: np.where(is_lost, np.nan, row) for x, row in self._values.items()}


def _step(matrices: Floats, errors: Floats) -> tuple[Floats, Floats]:
    """The least that takes the errors away, and the unknowns' natural units."""
    is_sound = np.isfinite(matrices).all(axis=(1, 2), keepdims=True)
    matrices = np.where(is_sound, matrices, 0.0)
    rows = np.abs(matrices).max(axis=2) + 1e-300
    units = np.ones_like(matrices[:, 0])
    if matrices.shape[1] == matrices.shape[2]:
        units /= np.abs(matrices / rows[:, :, None]).max(axis=1) + 1e-300
    inverses = np.linalg.pinv(matrices / rows[:, :, None] * units[:, None, :])
    step = np.einsum("sij,sj->si", inverses, errors / rows) * units
    return np.where(np.reshape(is_sound, (-1, 1)), step, np.nan), units


def _cancel(terms: Floats) -> bool:
    usable = terms[:, np.isfinite(terms).all(axis=0)]
    if usable.shape[1] < _FEWEST:
        raise BadValueError("has no real value for this mechanism. Look for a root of a negative.")
    with np.errstate(over="ignore"):
        return bool((np.abs(usable.sum(axis=0)) <= _AGREEMENT * np.abs(usable).sum(axis=0)).all())
