"""The one number by which a study judges its trials."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kinebench.core.errors import InputError
from kinebench.core.values import shown

Column = NDArray[np.float64]
USUAL_SCORE = "goals - own_goals"
MAX_LENGTH = 300


@dataclass(frozen=True)
class Measure:
    label: str
    is_count: bool = False
    is_bad: bool = False  # as a score by itself, less of it is better


# None of these is ever below 0.
MEASURES = {
    "goals": Measure("Goals", is_count=True),
    "own_goals": Measure("Own goals", is_count=True, is_bad=True),
    "first_contact_s": Measure("First contact, s", is_bad=True),
    "contacts": Measure("Contacts", is_count=True),
    "kicks": Measure("Kicks", is_count=True),
    "wall_hits": Measure("Wall hits", is_count=True, is_bad=True),
    "path_m": Measure("Path, m"),
    "mean_slip_mps": Measure("Slip, m/s", is_bad=True),
    "energy_drift": Measure("Energy drift", is_bad=True),
    "trusted_until_s": Measure("Trusted until, s"),
    "steps": Measure("Solver steps", is_bad=True),
    "simulated_s": Measure("Time, s"),
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def label_of(name: str) -> str:
    return MEASURES[name].label if name in MEASURES else name


class Score:
    """A sum of a trial's results, such as `goals - 0.1*wall_hits`. It is parsed, never run."""

    def __init__(self, label: str, text: object) -> None:
        mend = f'Use results, numbers, + - * / and abs(), as in "{USUAL_SCORE}".'
        refusal = InputError(f"{label} is {shown(text)}. {mend}")
        if not isinstance(text, str):
            raise refusal
        if len(text) > MAX_LENGTH:
            raise InputError(f"{label} is over the limit of {MAX_LENGTH} characters. Shorten it.")
        self.text = text.replace("−", "-").strip()
        try:
            self._tree = ast.parse(self.text, mode="eval").body
            names = (node.id for node in ast.walk(self._tree) if isinstance(node, ast.Name))
            self.names = tuple(name for name in dict.fromkeys(names) if name != "abs")
            ones = dict.fromkeys(self.names, np.float64(1))
            level = self._value(ones)
        except (SyntaxError, ValueError, KeyError, OverflowError, MemoryError):
            raise refusal from None
        if not self.names:
            raise refusal
        self.is_lower_better = self.text in MEASURES and MEASURES[self.text].is_bad
        self.sign = -1 if self.is_lower_better else 1
        counts = [name for name in self.names if name in MEASURES and MEASURES[name].is_count]
        changes = (abs(float(self._value(ones | {x: np.float64(2)}) - level)) for x in counts)
        self.step = max(filter(math.isfinite, changes), default=0.0)  # of one event more
        self.floor = 0.0 if self.text in MEASURES else -math.inf

    def __str__(self) -> str:
        return f"{self.text}, where {'lower' if self.is_lower_better else 'higher'} is better"

    def of(self, results: Mapping[str, float | None] | None) -> float:
        """NaN if the trial failed, or lacks a result. A contact that never came is at its end."""
        if results is None:
            return math.nan
        values = {name: np.float64(results[name]) for name in self.names}
        if "first_contact_s" in values and results["first_contact_s"] is None:
            values["first_contact_s"] = np.float64(results["simulated_s"])
        score = float(self._value(values))
        return score if math.isfinite(score) else math.nan

    def with_failures_as_worst(self, scores: Column) -> Column:
        """So that a program gains nothing by failing where it would have done badly."""
        known = self.sign * scores[np.isfinite(scores)]
        return np.where(np.isnan(scores), self.sign * known.min(), scores) if len(known) else scores

    def _value(self, values: Mapping[str, np.float64]) -> np.float64:
        def value_of(node: ast.expr) -> Any:
            match node:
                case ast.Name(name):
                    return values[name]
                case ast.Constant(int() | float() as number):
                    return np.float64(number)
                case ast.BinOp(left, op, right):
                    return _OPERATORS[type(op)](value_of(left), value_of(right))
                case ast.UnaryOp(op, operand):
                    return _OPERATORS[type(op)](value_of(operand))
                case ast.Call(ast.Name("abs"), [argument], []):
                    return abs(value_of(argument))
            raise ValueError

        with np.errstate(all="ignore"):
            return np.float64(value_of(self._tree))
