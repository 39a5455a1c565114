"""What a study keeps of each trial."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from kinebench.core.errors import InputError, shorten, suggest
from kinebench.core.recording import Outcome
from kinebench.studies.scoring import MEASURES, Column

_OPPONENT_FAILED = "the opponent's program failed in some trials. `kinebench match` shows why."
_OF_A_COLUMN: dict[str, Callable[[Column], Any]] = {
    "final": lambda values: values[-1],
    "min": np.min,
    "max": np.max,
    "mean": np.mean,
    "rms": lambda values: np.sqrt(np.mean(values**2)),
}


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
