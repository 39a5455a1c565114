"""A system's equations as a graph, solved for the accelerations, and compiled when first needed."""

import math
import operator
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from typing import Any, Literal

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike, NDArray

from kinebench.mechanics.model.algebra import without_cancellation
from kinebench.mechanics.model.contacts import ContactKind, split_forces
from kinebench.mechanics.model.functions import Absolute, Expr, Sign
from kinebench.mechanics.model.lagrange import angles_of, derive, in_terms_of
from kinebench.mechanics.model.spec import TIME_SYMBOL, Mechanism, Poles, System, symbol
from kinebench.mechanics.model.spins import Spin, without_spins
from kinebench.mechanics.solver.contact_graph import ContactGraph
from kinebench.mechanics.solver.elimination import (
    Factors,
    Response,
    Rows,
    moved,
    solve_independent,
)
from kinebench.mechanics.solver.evaluation import plan_for
from kinebench.mechanics.solver.graph import Graph, Node
from kinebench.mechanics.solver.routine import Routine
from kinebench.mechanics.solver.task import Task

_CHUNK_VALUES = 1_000_000


def model_of(mechanism: Mechanism, events: Sequence[Expr] = ()) -> "Model":
    powers = tuple((each, mechanism.parameters[each.name]) for each in _in_powers(mechanism.system))
    return _model(mechanism.system, tuple(events), powers, mechanism.poles)


@lru_cache(maxsize=32)
def _in_powers(system: System) -> tuple[Expr, ...]:
    """Parameters that are exponents. They are built in, as x^2 needs another rule than x^2.5."""
    equations = derive(system)
    powers = sp.Tuple(equations.lagrangian, *equations.forces, *system.conditions).atoms(sp.Pow)
    return tuple(each for each in system.parameters if any(power.exp.has(each) for power in powers))


@lru_cache(maxsize=32)
def _model(
    system: System, events: tuple[Expr, ...], powers: tuple[tuple[Expr, float], ...], poles: Poles
) -> "Model":
    return Model(system, events, dict(powers), poles)


class Model:
    """The state is θ, θ′, φ, φ′, … and then, if anything does work on the system, that work.

    A solution's rows have the contacts' modes after that. `jacobian`, `violations` and `drifts` are
    those of the constraints that are equations, of which those on rates have no violation.
    """

    def __init__(
        self, system: System, events: Sequence[Expr], built_in: Mapping[Expr, float], poles: Poles
    ) -> None:
        self.system, self.graph = system, Graph()
        self.is_angle = angles_of(system)
        self._built_in = {
            name: sp.nsimplify(x) if x.is_integer() else x for name, x in built_in.items()
        }
        self._routines: dict[object, Routine] = {}
        graph, equations = self.graph, derive(system)
        self.time = graph.symbols[TIME_SYMBOL] = graph.make("time")
        self.parameters = [graph.make("input", detail=name) for name in system.parameter_names]
        self.states = [graph.make("state", detail=name) for name in system.state_names]
        graph.symbols |= {symbol(node.detail): node for node in self.parameters + self.states}
        for angle, turn in poles:  # sin(θ − π) is exactly 0 on that pole, and sin θ is not
            graph.symbols[rest := symbol(f"{angle} from its pole")] = graph.of(angle - turn)
            self._built_in[angle] = rest + turn
        self.contact_graph = ContactGraph(system, graph, self._built_in)
        self.contacts, self.modes = self.contact_graph.contacts, self.contact_graph.modes
        self.can_stay_on_pole = bool(poles) or not (system.constraints or self.contacts)

        self.mass = [self.nodes_of([*map(without_cancellation, row)]) for row in equations.mass]
        equal = [i for i, each in enumerate(system.constraints) if not each.is_one_sided]
        placing = [i for i in equal if not system.conditions[i].has(*system.rates)]
        self.jacobian = [self.nodes_of(equations.jacobian[i]) for i in equal]
        self.place_jacobian = [self.nodes_of(equations.jacobian[i]) for i in placing]
        self.violations = self.nodes_of([system.conditions[i] for i in placing])
        self.drifts = self.nodes_of([equations.constraint_rates[i] for i in equal])
        self._old_momenta = [graph.make("input", detail=("momentum", q)) for q in system.rates]
        self._solve(equal)

        masses = [each.mass for each in system.points if each.flow and system.lagrangian is None]
        self.stop_count = len(events)
        self.stops_at_jumps = any(each.has(Sign) for each in events)
        self.events = self.nodes_of([self._as_event(each) for each in (*events, *masses)])
        self.projected = self._projection() if system.constraints or self.contacts else []
        contact_rows, self._measures = self.contact_graph.watched(), self._measured()
        self.determinant = self._determinant()
        # Later nodes are only for showing, so their kinks and guards are no concern of the solver.
        self.kinks, self.guards = dict(graph.switches), list(graph.guards.values())
        self.watched = [*self.kinks, *self.events, *contact_rows]
        self.watched += [*(guard.node for guard in self.guards), *self.determinant]

    def _solve(self, equal: list[int]) -> None:
        system, graph, equations = self.system, self.graph, derive(self.system)
        rates, (applied, _) = self.states[1::2], split_forces(system)
        self.is_damped = any(each.has(*system.rates) for each in applied)
        self._take_inertia([*map(sp.Add, equations.own_forces, applied)])
        curvatures = self.nodes_of([equations.curvatures[i] for i in equal])
        spins = [(x.index, x.carrier, self.nodes_of([x.share])[0]) for x in self.spins]
        inertia, diagonal = self._inertia_off_poles(), (x[i] for i, x in enumerate(equations.mass))
        self._has_poles = any(each.has(sp.sin, sp.cos) for each in diagonal)
        self.response = Response(graph, inertia, self.jacobian, spins, has_poles=self._has_poles)
        self._free, reactions = self.response.solve_reduced(self.forces, curvatures)
        accelerations, multipliers = self.contact_graph.solve(self.response, self._free, reactions)
        graph.symbols |= dict(zip(equations.multipliers, multipliers, strict=True))
        self.slopes = dict(zip(self.states, _interleaved(rates, accelerations), strict=True))

        # A constraint does work only by what moves it: J·q′ = −(g′ at rest).
        at_rest = dict.fromkeys(system.rates, sp.S.Zero)
        moving = self.nodes_of([equations.constraint_rates[i].xreplace(at_rest) for i in equal])
        work = (force * rate for force, rate in zip(applied, system.rates, strict=True))
        [power] = self.nodes_of([sp.Add(equations.own_power, *work)])
        power -= graph.dot([multipliers[i] for i in equal], moving)
        self.does_work = not power.is_number(0)
        if self.contacts or self.does_work:
            self.slopes[graph.make("state", detail="work done")] = power + self.contact_graph.power(
                rates
            )

    def _take_inertia(self, forces: list[Expr]) -> None:
        """`inertia` and `forces` are M and f as they are solved, which is without the spins."""
        self.inertia, self.spins = self.mass, list[Spin]()
        if self.can_stay_on_pole:
            mass, forces, self.spins = without_spins(derive(self.system).mass, forces)
            if self.spins:
                self.inertia = [self.nodes_of(row) for row in mass]
        self.forces = self.nodes_of(forces)

    def _inertia_off_poles(self) -> Rows:
        """Right on a pole, an angle has neither inertia nor force, and keeps its rate."""
        graph, rows = self.graph, [list(row) for row in self.inertia]
        for i, row in enumerate(rows):
            if self.can_stay_on_pole and row[i].varies:
                row[i] += graph.number(1) - graph.call("sign", graph.size(row[i]))
        return rows

    def _as_event(self, expression: Expr) -> Expr:
        """atan2 gets a kink at its cut, so that no step runs on along the wrong branch."""
        named = expression.xreplace(in_terms_of(derive(self.system).reactions, self.system))
        return named.replace(sp.atan2, lambda y, x: Sign(y) * sp.atan2(Absolute(y), x))

    def _determinant(self) -> list[Node]:
        """That of the equations, as a share of its value at a step's start, if it may vanish."""
        pivots = self.response.constraint_pivots + self.response.free.pivots * self._has_poles
        shares = [x / self.graph.held(x) for x in pivots if x.varies]
        return [reduce(operator.mul, shares)] if shares else []

    def _measured(self) -> dict[int, Node]:
        if not self.contacts:
            return {}
        system, graph, equations = self.system, self.graph, derive(self.system)
        rates, pushes = self.states[1::2], self.response.free.solve(self.forces)
        loads = graph.size(graph.dot(self.forces, pushes)) + graph.size(self.squared(self._free))
        totals: dict[str, Node | list[Node]] = {
            "energy": self.nodes_of([equations.hamiltonian])[0],
            "speed": graph.call("sqrt", graph.size(self.squared(rates))),
            "acceleration_units": [
                graph.inverse(graph.call("sqrt", graph.size(row[i])))
                for i, row in enumerate(self.mass)
            ],
        }
        if any(each.kind == ContactKind.STEP for each in self.contacts):
            momenta = self.nodes_of(equations.momenta)
            lost = [old - new for old, new in zip(self._old_momenta, momenta, strict=True)]
            kick, _ = self.response.solve(lost, self.drifts)
            heavy = [each for each in system.points if each.mass != 0 and not system.lagrangian]
            places = self.nodes_of([x for each in heavy for x in each.place])
            totals |= {
                "momenta": momenta,
                "carried": [*map(operator.add, rates, kick)],
                "pose": graph.sum(
                    x * math.sqrt(i) for i, x in enumerate(places + self.violations, 2)
                ),
            }
        return self.contact_graph.measures(totals, loads)

    def squared(self, vector: Sequence[Node]) -> Node:
        """v·M·v, which for the rates is twice the kinetic energy."""
        return self.graph.dot(vector, [self.graph.dot(row, vector) for row in self.mass])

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
        plan, table = plan_for(outputs), np.asarray(states, dtype=float)
        columns = [*self.slopes, *self.modes]
        given: dict[Node, Any] = {node: parameters[node.detail] for node in self.parameters}
        given |= dict.fromkeys(columns, 0.0)
        if table.ndim == 1:
            given |= {self.time: time, **dict(zip(columns, table, strict=False))}
            return np.array(plan.run(given, jitter), dtype=float)
        times, result = np.empty(len(table)), np.empty((len(outputs), len(table)))
        times[:], size = time, _CHUNK_VALUES // max(plan.width, 100)
        for start in range(0, len(table), size):
            part = slice(start, start + size)
            given |= {self.time: times[part], **dict(zip(columns, table[part].T, strict=False))}
            for line, values in zip(result, plan.run(given, jitter), strict=True):
                line[part] = values
        return result

    def series_routine(self, order: int, lanes: int) -> Routine:
        """It gives the series of the states and then of the watched nodes, in all lanes at once."""
        if (key := (order, lanes)) not in self._routines:
            rows = dict(enumerate([*self.slopes, *self.watched]))
            task = Task(self._inputs(), rows, self.slopes, order)
            self._routines.setdefault(key, Routine(task, lanes))
        return self._routines[key]

    def values_routine(self, name: Literal["slopes", "projection", "measures"]) -> Routine:
        """It works on any one lane."""
        if name not in self._routines:
            outputs = {
                "slopes": dict(enumerate(self.slopes.values())),
                "projection": dict(enumerate(self.projected[: len(self.slopes)])),
                "measures": self._measures,
            }
            self._routines.setdefault(name, Routine(Task(self._inputs(), outputs[name])))
        return self._routines[name]

    def _inputs(self) -> list[Node]:
        varying = [self.time, *self.slopes, *self.modes, *self.kinks.values()]
        return [*varying, *self.parameters, *self._old_momenta]

    def _projection(self) -> list[Node]:
        """One Gauss–Newton step toward g = 0 and g′ = 0, for the active contacts too."""
        rows = self.contact_graph.rows
        walls = [x for x in rows if self.contacts[x.contact].kind <= ContactKind.STEP]
        places = self._nearest(
            self.states[0::2],
            self.place_jacobian + [[x.active * each for each in x.gradient] for x in walls],
            self.violations + [x.gap for x in walls],
        )
        rates = self._nearest(
            self.states[1::2],
            self.jacobian + [[x.active * each for each in x.gradient] for x in rows],
            self.drifts + [x.rate for x in rows],
        )
        return [*_interleaved(places, rates), *list(self.slopes)[len(self.states) :], *self.modes]

    def _nearest(self, values: list[Node], gradients: Rows, errors: list[Node]) -> list[Node]:
        """The values after the smallest change that takes the errors away."""
        graph = self.graph
        normal = [[graph.dot(a, b) for b in gradients] for a in gradients]
        if not self.contacts:
            return moved(values, gradients, Factors(normal).solve([-x for x in errors]))
        scales = [graph.inverse(row[i]) for i, row in enumerate(normal)]
        matrix = [[x * scale for x in row] for row, scale in zip(normal, scales, strict=True)]
        right = [-x * scale for x, scale in zip(errors, scales, strict=True)]
        return moved(values, gradients, solve_independent(graph, matrix, right)[0])


def _interleaved(one: Sequence[Node], other: Sequence[Node]) -> Iterator[Node]:
    return (each for pair in zip(one, other, strict=True) for each in pair)
