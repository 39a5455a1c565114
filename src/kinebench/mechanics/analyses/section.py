"""The surface that a Poincaré section is cut on, and starts on it that share one energy."""

import math
from dataclasses import dataclass

import numpy as np
import sympy as sp

from kinebench.core.config.values import shown
from kinebench.core.errors import BadValueError, InputError
from kinebench.mechanics.analyses.survey import Survey
from kinebench.mechanics.model.expressions import parse_expression
from kinebench.mechanics.model.functions import Expr
from kinebench.mechanics.model.lagrange import derive
from kinebench.mechanics.model.spec import Mechanism, symbol
from kinebench.mechanics.motion.placement import Vector, onto_constraints
from kinebench.mechanics.solver.model import model_of

_CANDIDATES_PER_START = 40


@dataclass(frozen=True)
class Surface:
    words: str
    event: Expr  # changes sign at each crossing, either way
    slot: int | None = None  # of the state, if the section is where one has a given value
    level: float = 0.0
    repeats: bool = False  # with each turn


def default_section(pilot: Survey) -> Surface:
    """Where the first coordinate passes 0, or the middle of its range if it never gets there."""
    mechanism, values = pilot.mechanism, pilot.states[:, 0]
    low, high = values.min(), values.max()
    zero = math.tau * math.ceil(low / math.tau) if model_of(mechanism).is_angle[0] else 0.0
    middle = (low + high) / 2
    if high > low:
        middle = round(middle, 2 - math.floor(math.log10(high - low)))
    return _at_level(mechanism, 0, 0.0 if low <= zero <= high else float(middle))


def read_section(text: str, mechanism: Mechanism) -> Surface:
    """`phi`, `phi = 1` or any expression of the state, which is to pass 0 rising."""
    names = mechanism.system.state_names
    known = {name: sp.Float(x, 17) for name, x in mechanism.parameters.items()}
    known |= {name: symbol(name) for name in names}
    try:
        expression = parse_expression(text, known, is_equation=True)
    except BadValueError as error:
        raise InputError(f"section {error}") from None
    if not expression.free_symbols:
        raise InputError(f"section is {shown(text)}, which never changes. Try {names[0]} = 0.")
    for slot, name in enumerate(names):
        if (level := symbol(name) - expression).is_number:
            return _at_level(mechanism, slot, float(level))
    return Surface(f"where {text}" if "=" in text else f"where {text} passes 0 rising", expression)


def _at_level(mechanism: Mechanism, slot: int, level: float) -> Surface:
    name = mechanism.system.state_names[slot]
    repeats = slot % 2 == 0 and model_of(mechanism).is_angle[slot // 2]
    height = symbol(name) - level if level else symbol(name)
    event = sp.sin(height / 2) if repeats else height
    return Surface(f"where {name} passes {level:.6g} rising", event, slot, level, repeats)


def starts_of_same_energy(pilot: Survey, section: Surface, count: int) -> list[Vector]:
    """Up to `count` starts, drawn from about where the start's own orbit goes."""
    mechanism, random = pilot.mechanism, np.random.default_rng(0)
    model, parameters = model_of(mechanism), mechanism.parameters
    low, high = pilot.states.min(axis=0), pilot.states.max(axis=0)
    shape = (count * _CANDIDATES_PER_START, len(low))
    states = (low + high) / 2 + (high - low) * random.uniform(-0.7, 0.7, shape)
    speeds = np.abs(pilot.states[:, 1::2]).max(axis=0)
    states[:, 1::2] = random.standard_normal(states[:, 1::2].shape) * speeds
    if section.slot is not None and section.slot % 2 == 0:
        states[:, section.slot] = section.level
        states[:, section.slot + 1] = np.abs(states[:, section.slot + 1])
    if mechanism.system.constraints:
        held = (onto_constraints(model, each, parameters) for each in states[: 4 * count])
        states = np.array([each for each in held if each is not None]).reshape(-1, len(low))

    energy = model.nodes_of([derive(mechanism.system).hamiltonian])
    wanted = model.evaluate(energy, 0.0, mechanism.start, parameters)[0]

    def sped_up(factors: Vector) -> Vector:
        result: Vector = states.copy()
        result[:, 1::2] *= factors[:, None]
        return result

    def is_below(factors: Vector) -> Vector:
        below: Vector = model.evaluate(energy, 0.0, sped_up(factors), parameters)[0] < wanted
        return below

    # Scaling all the rates keeps the constraints, so bisection on that one factor will do.
    slow, fast = np.zeros(len(states)), np.full(len(states), 1e3)
    is_possible = np.logical_and(is_below(slow), np.logical_not(is_below(fast)))
    for _ in range(64):
        middle = (slow + fast) / 2
        below = is_below(middle)
        slow, fast = np.where(below, middle, slow), np.where(below, fast, middle)
    return list(sped_up(slow)[is_possible][:count])
