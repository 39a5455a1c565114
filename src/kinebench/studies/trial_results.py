"""What a study keeps of each trial."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from kinebench.core.errors import InputError, shorten, suggest
from kinebench.core.recording import Outcome
from kinebench.core.statistics import Statistics
from kinebench.soccer.world import statistics as soccer
from kinebench.studies.statistics.measures import MEASURES

_OPPONENT_FAILED = "the opponent's program failed in some trials. A match against it shows why."
_KINDS = Statistics._fields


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
        wanted = {name: name.partition("_")[::2] for name in self.extras if name not in results}
        for name, (kind, column) in wanted.items():
            if kind not in _KINDS or column not in trace:
                raise InputError(f"The score has no result {name}. {_mend(name, results, trace)}")
        results |= _of_columns(outcome, wanted) if wanted else {}
        return kept | {"results": results}


def _of_columns(outcome: Any, wanted: Mapping[str, Sequence[str]]) -> dict[str, float | None]:
    """`wanted` has each result's kind and column."""
    if "mechanism" not in outcome.summary:
        found = {x: soccer.statistics_of(outcome.trace, x) for _, x in wanted.values()}
    else:
        from kinebench.mechanics.statistics import statistics_of

        found = {x: Statistics(final) for x, final in outcome.summary["final"].items()}
        found |= statistics_of(outcome, (x for kind, x in wanted.values() if kind != "final"))
    return {name: getattr(found[column], kind) for name, (kind, column) in wanted.items()}


def _first_goal_s(outcome: Any) -> float | None:
    """Negative for an own goal. After either, the ball is no longer where it started."""
    first = next((each for each in outcome.events if each.kind in ("goal", "own_goal")), None)
    return first and (first.time_s if first.kind == "goal" else -first.time_s)


def _mend(name: str, results: Mapping[str, object], trace: Mapping[str, object]) -> str:
    kind = name.partition("_")[0]
    if name in trace:
        return f"Write {' or '.join(f'{each}_{name}' for each in _KINDS)}."
    known = [f"{kind}_{column}" for column in trace] if kind in _KINDS else results
    return shorten(suggest(name, known), 400)
