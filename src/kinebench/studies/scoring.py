"""What a study keeps of each trial, and the one number by which it judges them."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kinebench.core.errors import InputError, shorten, suggest
from kinebench.core.recording import Outcome
from kinebench.core.values import shown

Column = NDArray[np.float64]
USUAL_SCORE = "goals - own_goals"
MAX_LENGTH = 300
_OPPONENT_FAILED = "the opponent's program failed in some trials. `kinebench match` shows why."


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
_OF_A_COLUMN: dict[str, Callable[[Column], Any]] = {
    "final": lambda values: values[-1],
    "min": np.min,
    "max": np.max,
    "mean": np.mean,
    "rms": lambda values: np.sqrt(np.mean(values**2)),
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


@dataclass(frozen=True)
class Keeper:
    """Gives a trial's summary in short. `extras` are such as `max_x_m`, from the trace."""

    extras: tuple[str, ...]

    def __call__(self, outcome: Outcome) -> dict[str, Any]:
        summary, trace = outcome.summary, outcome.trace
        kept = {"warnings": summary.get("warnings", [])}
        if "ball_x_m" in trace and "path_m" in summary:
            kept["ball"] = [trace["ball_x_m"][0], trace["ball_y_m"][0], _first_goal_s(outcome)]
        # In a game, a program that fails is a damaged robot. The side under study is blue.
        damages = [x for x in summary.get("events", ()) if x["rule"] == "damaged"]
        errors = [each["text"] for each in damages if each["who"].startswith("blue")]
        if len(errors) < len(damages):
            kept["warnings"] = [*kept["warnings"], _OPPONENT_FAILED]
        if outcome.failure or errors:
            return kept | {"error": str(outcome.failure or errors[0])}
        results = {name: summary[name] for name in MEASURES if name in summary}
        for name in self.extras:
            kind, _, column = name.partition("_")
            if kind in _OF_A_COLUMN and column in trace:
                known = trace[column][np.isfinite(trace[column])]
                results[name] = float(_OF_A_COLUMN[kind](known)) if len(known) else None
            elif name not in results:
                raise InputError(f"The score has no result {name}. {_mend(name, results, trace)}")
        return kept | {"results": results}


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


def _first_goal_s(outcome: Any) -> float | None:
    """Negative for an own goal. After either, the ball is no longer where it started."""
    first = next((each for each in outcome.events if each.kind in ("goal", "own_goal")), None)
    return first and (first.time_s if first.kind == "goal" else -first.time_s)


def _mend(name: str, results: Mapping[str, object], trace: Mapping[str, object]) -> str:
    kind = name.partition("_")[0]
    if name in trace:
        return f"Write {' or '.join(f'{each}_{name}' for each in _OF_A_COLUMN)}."
    known = [f"{kind}_{column}" for column in trace] if kind in _OF_A_COLUMN else results
    return shorten(suggest(name, known), 400)
