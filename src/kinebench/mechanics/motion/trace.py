"""The trace's columns, worked out from the states."""

from collections.abc import Collection, Mapping
from functools import lru_cache

import numpy as np

from kinebench.core.recording import Trace
from kinebench.mechanics.model.lagrange import derive
from kinebench.mechanics.motion.start import Vector
from kinebench.mechanics.solver.graph import Node
from kinebench.mechanics.solver.model import Model


def trace_of(
    model: Model,
    times: Vector,
    states: Vector,
    parameters: Mapping[str, float],
    balance: float | None = None,
    names: Collection[str] | None = None,
    jitter: "np.random.Generator | None" = None,
) -> Trace:
    """The columns in `names`, or else all.

    `balance` is the energy less the work done, at the run's start. By default that is row 0.
    """
    if model.projected:  # rows between steps come from a polynomial, which strays a little
        states = model.evaluate(model.projected, times, states, parameters).T
    nodes = {name: node for name, node in _columns(model).items() if names is None or name in names}
    values = model.evaluate(list(nodes.values()), times, states, parameters, jitter)
    trace = dict(zip(nodes, values, strict=True))
    if "energy_error" in trace:
        with np.errstate(invalid="ignore"):
            trace["energy_error"] -= trace["energy_error"][0] if balance is None else balance
    return trace


def balance_at(model: Model, time: float, state: Vector, parameters: Mapping[str, float]) -> float:
    return float(model.evaluate([_columns(model)["energy_error"]], time, state, parameters)[0])


@lru_cache(maxsize=32)
def _columns(model: Model) -> dict[str, Node]:
    states = dict(zip(model.system.state_names, model.states, strict=True))
    return {"time_s": model.time, **states, **_outputs(model), "energy_error": _balance(model)}


def _balance(model: Model) -> Node:
    """h − ∫h′ dt, which stays as it starts."""
    [hamiltonian] = model.nodes_of([derive(model.system).hamiltonian])
    return hamiltonian - model.graph.sum(list(model.slopes)[len(model.states) :])


def _outputs(model: Model) -> dict[str, Node]:
    system, equations, graph = model.system, derive(model.system), model.graph
    formulas = {"energy": equations.energy}
    if equations.kinetic is not None:
        formulas |= {"kinetic_energy": equations.kinetic, "potential_energy": equations.potential}
    formulas |= {
        f"{each.name}_{axis}": getattr(each, axis) for each in system.points for axis in "xy"
    }
    outputs = dict(zip(formulas, model.nodes_of(list(formulas.values())), strict=True))
    pulls = [
        [each * multiplier for each in row]
        for row, multiplier in zip(model.jacobian, model.multipliers, strict=True)
    ]
    for number, (row, multiplier) in enumerate(
        zip(model.jacobian, model.multipliers, strict=True), 1
    ):
        # λ·|∇g| does not depend on how the constraint is scaled.
        steepness = graph.call("sqrt", graph.sum(each * each for each in row))
        outputs[f"constraint{number}_force"] = multiplier * steepness
    for i, name in enumerate(system.coordinate_names if pulls else ()):
        outputs[f"{name}_constraint_force"] = graph.sum(row[i] for row in pulls)
    return outputs
