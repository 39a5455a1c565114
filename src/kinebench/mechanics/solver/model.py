"""A system's equations as a graph, solved for the accelerations, and compiled when first needed."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike, NDArray

from kinebench.mechanics.model.functions import Expr, Sign
from kinebench.mechanics.model.lagrange import angles_of, derive
from kinebench.mechanics.model.spec import TIME_SYMBOL, Mechanism, System, symbol
from kinebench.mechanics.solver.codegen import write_series, write_values
from kinebench.mechanics.solver.graph import Graph, Node, evaluate
from kinebench.mechanics.solver.instructions import Code, WideCode
from kinebench.mechanics.solver.native import Library
from kinebench.mechanics.solver.state import Integration

Rows = list[list[Node]]
_CHUNK_VALUES = 4_000_000


def model_of(mechanism: Mechanism, events: Sequence[Expr] = ()) -> "Model":
    powers = tuple((each, mechanism.parameters[each.name]) for each in _in_powers(mechanism.system))
    return _model(mechanism.system, tuple(events), powers)


@lru_cache(maxsize=32)
def _in_powers(system: System) -> tuple[Expr, ...]:
    """Parameters that are exponents. They are built in, as x^2 needs another rule than x^2.5."""
    equations = derive(system)
    powers = sp.Tuple(equations.lagrangian, *equations.forces, *system.constraints).atoms(sp.Pow)
    return tuple(each for each in system.parameters if any(power.exp.has(each) for power in powers))


@lru_cache(maxsize=32)
def _model(
    system: System, events: tuple[Expr, ...], powers: tuple[tuple[Expr, float], ...]
) -> "Model":
    return Model(system, events, dict(powers))


class Model:
    """The state is θ, θ′, φ, φ′, … and then, if anything does work on the system, that work."""

    def __init__(
        self, system: System, events: Sequence[Expr], built_in: Mapping[Expr, float]
    ) -> None:
        self.system, self.graph = system, Graph()
        self.is_angle = angles_of(system)
        self._built_in = {
            name: sp.nsimplify(x) if x.is_integer() else x for name, x in built_in.items()
        }
        self._libraries: dict[tuple[int, int], Library] = {}
        graph, equations = self.graph, derive(system)
        self.time = graph.symbols[TIME_SYMBOL] = graph.make("time")
        self.parameters = [graph.make("input", detail=name) for name in system.parameter_names]
        self.states = [graph.make("state", detail=name) for name in system.state_names]
        graph.symbols |= {symbol(node.detail): node for node in self.parameters + self.states}

        self.mass = [self.nodes_of(row) for row in equations.mass]
        self.jacobian = [self.nodes_of(row) for row in equations.jacobian]
        self.violations = self.nodes_of(system.constraints)
        self.drifts = self.nodes_of(equations.constraint_rates)
        rates = self.states[1::2]
        self.accelerations, self.multipliers = self._solve(
            self.nodes_of(equations.forces), self.nodes_of(equations.curvatures)
        )
        self.slopes = dict(zip(self.states, _interleaved(rates, self.accelerations), strict=True))
        moving = self.nodes_of([each.diff(TIME_SYMBOL) for each in system.constraints])
        power = self.nodes_of([equations.power])[0] - self._dot(self.multipliers, moving)
        if not power.is_number(0):
            self.slopes[graph.make("state", detail="work done")] = power
        # A jump in the potential gives no force, but steps end there so that it is noticed.
        self.nodes_of(list(sp.ordered(equations.lagrangian.atoms(Sign))))
        self.events = self.nodes_of(events)
        self.projected = self._projection() if system.constraints else []
        # Later nodes are only for showing, so their kinks and guards are no concern of the solver.
        self.kinks, self.guards = dict(graph.switches), list(graph.guards.values())
        self.watched = [*self.kinks, *self.events, *(guard.node for guard in self.guards)]

    def nodes_of(self, expressions: Sequence[Expr]) -> list[Node]:
        return [self.graph.of(sp.S(each).xreplace(self._built_in)) for each in expressions]

    def evaluate(
        self,
        outputs: Sequence[Node],
        time: ArrayLike,
        states: ArrayLike,
        parameters: Mapping[str, float],
        jitter: "np.random.Generator | None" = None,
    ) -> NDArray[np.float64]:
        """A line for each output. `states` is one state, or has a row for each time."""
        table = np.atleast_2d(np.asarray(states, dtype=float))
        times = np.broadcast_to(np.asarray(time, dtype=float), len(table))
        result = np.empty((len(outputs), len(table)))
        size = max(1, _CHUNK_VALUES // len(self.graph.nodes))
        for start in range(0, len(table), size):
            part = slice(start, start + size)
            given: dict[Node, Any] = {node: parameters[node.detail] for node in self.parameters}
            given |= {self.time: times[part], **dict(zip(self.slopes, table[part].T, strict=False))}
            for line, values in zip(result, evaluate(outputs, given, jitter), strict=True):
                line[part] = values
        return result if np.ndim(states) == 2 else result[:, 0]

    def library(self, order: int, lanes: int = 1) -> Library:
        """Has `series` for all the lanes at once, and `slopes` and `projection` for any one."""
        if (order, lanes) not in self._libraries:
            inputs = [self.time, *self.slopes, *self.kinks.values(), *self.parameters]
            stride = Integration.dtype.itemsize // 8
            series, values = Code() if lanes == 1 else WideCode(lanes, stride), Code()
            write_series(series, inputs, self.slopes, self.watched, order)
            write_values(values, "slopes", inputs, list(self.slopes.values()))
            write_values(values, "projection", inputs, self.projected)
            self._libraries[order, lanes] = Library(series.lines + values.lines)
        return self._libraries[order, lanes]

    def _solve(self, forces: list[Node], curvatures: list[Node]) -> tuple[list[Node], list[Node]]:
        """q″ and λ from M·q″ = f + Jᵀλ and J·q″ = −c.

        Adding Jᵀ(J·q″ + c), which is zero, lends inertia to a coordinate that has only constraints.
        """
        if not self.jacobian:
            return _Factors(self.mass).solve(forces), []
        columns = [list(column) for column in zip(*self.jacobian, strict=True)]
        inertia = self.graph.sum(row[i] for i, row in enumerate(self.mass))
        weight = inertia / self.graph.sum(self._dot(row, row) for row in self.jacobian)
        stiffened = _Factors(
            [
                [m + self._dot(a, b) * weight for m, b in zip(row, columns, strict=True)]
                for row, a in zip(self.mass, columns, strict=True)
            ]
        )
        free = stiffened.solve(
            [f - self._dot(a, curvatures) * weight for f, a in zip(forces, columns, strict=True)]
        )
        responses = [stiffened.solve(row) for row in self.jacobian]
        coupling = _Factors([[self._dot(row, each) for each in responses] for row in self.jacobian])
        multipliers = coupling.solve(
            [-(c + self._dot(row, free)) for row, c in zip(self.jacobian, curvatures, strict=True)]
        )
        return self._moved(free, responses, multipliers), multipliers

    def _projection(self) -> list[Node]:
        """One Gauss–Newton step toward g = 0 and g′ = 0, by the smallest change."""
        normal = _Factors([[self._dot(a, b) for b in self.jacobian] for a in self.jacobian])
        places, rates = (
            self._moved(self.states[first::2], self.jacobian, normal.solve([-x for x in errors]))
            for first, errors in enumerate((self.violations, self.drifts))
        )
        return [*_interleaved(places, rates), *list(self.slopes)[len(self.states) :]]

    def _moved(self, start: list[Node], directions: Rows, amounts: list[Node]) -> list[Node]:
        return [x + self._dot([row[i] for row in directions], amounts) for i, x in enumerate(start)]

    def _dot(self, one: Sequence[Node], other: Sequence[Node]) -> Node:
        return self.graph.sum(a * b for a, b in zip(one, other, strict=True))


def _interleaved(one: Sequence[Node], other: Sequence[Node]) -> Iterator[Node]:
    return (each for pair in zip(one, other, strict=True) for each in pair)


class _Factors:
    """A symmetric matrix after Gaussian elimination. A symbolic inverse would grow far faster."""

    def __init__(self, matrix: Rows) -> None:
        self._upper = [list(row) for row in matrix]
        self._ratios: dict[tuple[int, int], Node] = {}
        upper = self._upper
        for i in range(len(upper)):
            for j in range(i + 1, len(upper)):
                self._ratios[i, j] = ratio = upper[i][j] / upper[i][i]
                for k in range(j, len(upper)):
                    upper[j][k] -= ratio * upper[i][k]

    def solve(self, right: Sequence[Node]) -> list[Node]:
        x = list(right)
        for (i, j), ratio in self._ratios.items():
            x[j] -= ratio * x[i]
        x = [each / self._upper[i][i] for i, each in enumerate(x)]
        for (i, j), ratio in reversed(self._ratios.items()):
            x[i] -= ratio * x[j]
        return x
