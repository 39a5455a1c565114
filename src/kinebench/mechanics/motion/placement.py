"""Moving a state onto its constraints and out of its walls, by as little as was given."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kinebench.mechanics.model.contacts import ContactKind
from kinebench.mechanics.solver.contact_graph import Row
from kinebench.mechanics.solver.elimination import Rows
from kinebench.mechanics.solver.graph import Node
from kinebench.mechanics.solver.model import Model

Vector = NDArray[np.float64]
Mask = NDArray[np.bool_]
_TOUCHING = 1e-9  # as a share of the largest coordinate
_PLACES, _RATES = 0, 1


@dataclass(frozen=True)
class Placement:
    model: Model
    parameters: Mapping[str, float]
    time: float = 0.0

    @property
    def walls(self) -> list[Row]:
        rows, contacts = self.model.contact_graph.rows, self.model.contacts
        return [each for each in rows if contacts[each.contact].kind == ContactKind.WALL]

    def values(self, nodes: Sequence[Node], state: Vector) -> Vector:
        return (
            self.model.evaluate(nodes, self.time, state, self.parameters) if nodes else np.empty(0)
        )

    def matrix(self, rows: Rows, state: Vector) -> Vector:
        flat = self.values([each for row in rows for each in row], state)
        return flat.reshape(len(rows), len(self.model.mass))

    def clearances(self, state: Vector, size: float = 0.0) -> Vector:
        """How far each wall is, as a share of the largest coordinate, or of `size` if larger."""
        gaps = self.values([each.gap for each in self.walls], state)
        slopes = np.abs(self.matrix([each.gradient for each in self.walls], state)).sum(axis=1)
        sizes = slopes * np.abs(state[0 : 2 * len(self.model.mass) : 2]).max(initial=size)
        shares: Vector = gaps / np.maximum(sizes, np.maximum(np.abs(gaps), 1e-300))
        return shares

    def placed(
        self, state: Vector, is_given: Sequence[bool] = (), *, with_walls: bool = True
    ) -> Vector | None:
        """What was left out moves first. Next the last coordinates do, and only then the others."""
        model, walls = self.model, self.walls
        is_free = ~np.array(is_given or [True] * len(state))
        touched: list[Row] = []
        while True:
            errors = model.violations + [each.gap for each in touched]
            jacobian = model.place_jacobian + [each.gradient for each in touched]
            moved = self._met(state, _PLACES, errors, jacobian, is_free[0::2])
            if moved is None:
                return None
            gaps = self.values([each.gap for each in walls], moved)
            near = np.flatnonzero((self.clearances(moved) < _TOUCHING) & with_walls)
            if not (more := [i for i in near if walls[i] not in touched]):
                break
            touched.append(walls[min(more, key=lambda i: gaps[i])])  # leaving it may free the rest
        free = is_free[1::2]
        moved = self._met(moved, _RATES, model.drifts, model.jacobian, free)
        if moved is None or not free.any():
            return moved
        # A rate that was left out does not drive into a wall that it touches.
        closing = [each for each in touched if self.values([each.rate], moved)[0] < 0]
        errors = model.drifts + [each.rate for each in closing]
        jacobian = model.jacobian + [each.gradient for each in closing]
        gentle = self._solved(moved, _RATES, errors, jacobian, free * 1.0) if closing else None
        return moved if gentle is None else gentle

    def _met(
        self, state: Vector, part: int, errors: list[Node], jacobian: Rows, is_free: Mask
    ) -> Vector | None:
        if not errors:
            return state
        tries = (
            self._solved(guess, part, errors, jacobian, mobility)
            for guess, mobility in _attempts(state, part, is_free, len(errors))
        )
        return next((each for each in tries if each is not None), None)

    def _solved(
        self, state: Vector, part: int, errors: list[Node], rows: Rows, mobility: Vector
    ) -> Vector | None:
        moved = state.copy()
        limit = 0.5 * max(1.0, np.abs(state).max()) if part == _PLACES else np.inf
        for _ in range(60):
            error, jacobian = self.values(errors, moved), self.matrix(rows, moved)
            if not np.isfinite(error).all() or not np.isfinite(jacobian).all():
                return None
            change = mobility * np.linalg.lstsq(jacobian * mobility, -error, rcond=None)[0]
            size = np.abs(change).max()
            moved[part::2] += change * (limit / size if size > limit else 1.0)
            if size <= 1e-15 * np.abs(moved[part::2]).max():
                break
        allowed = 1e-10 * np.abs(jacobian).max() * (np.abs(moved).max() or 1.0)
        return moved if (np.abs(self.values(errors, moved)) <= allowed).all() else None


def _attempts(
    state: Vector, part: int, is_free: Mask, count: int
) -> Iterator[tuple[Vector, Vector]]:
    """Guesses to start from, each with how freely every value may move."""
    is_last = np.arange(len(is_free)) >= len(is_free) - count
    if is_free.any():
        yield state, np.where(is_free, np.where(is_last, 1.0, 1e-4), 0.0)
        if part == _PLACES:  # at y = 0, no small change of y brings a point onto its circle
            lower = state.copy()
            lower[0::2] -= is_free * (0.5 * np.abs(state[0::2]).max() or 1.0)
            yield lower, is_free.astype(float)
    yield state, np.where(is_last | is_free, 1.0, 1e-7)
    yield state, np.ones(len(is_free))


def onto_constraints(
    model: Model, state: Vector, parameters: Mapping[str, float], time: float = 0.0
) -> Vector | None:
    return Placement(model, parameters, time).placed(state) if model.system.constraints else state
