"""What a study keeps of each trial."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from kinebench.core.errors import InputError, shorten, suggest
from kinebench.core.recording import Outcome
from kinebench.core.rig import Statistics, rig_named

_KINDS = Statistics._fields


@dataclass(frozen=True)
class TrialResults:
    """Gives a trial's summary in short. `extras` are such as `max_x_m`, from the trace."""

    rig: str
    extras: tuple[str, ...]

    def __call__(self, outcome: Outcome) -> dict[str, Any]:
        rig, summary, trace = rig_named(self.rig), outcome.summary, outcome.trace
        kept = {"warnings": summary.get("warnings", [])} | rig.trial_notes(outcome)
        if outcome.failure:
            kept["error"] = str(outcome.failure)
        if "error" in kept:
            return kept
        results = {name: summary[name] for name in rig.measures if name in summary}
        wanted = {name: name.partition("_")[::2] for name in self.extras if name not in results}
        for name, (kind, column) in wanted.items():
            if kind not in _KINDS or column not in trace:
                fault = f"The score has no result {name}. {_mend(name, results, trace)}"
                raise InputError(fault, key="score")
        found = rig.statistics(outcome, wanted.values()) if wanted else {}
        results |= {name: getattr(found[column], kind) for name, (kind, column) in wanted.items()}
        return kept | {"results": results}


def _mend(name: str, results: Mapping[str, object], trace: Mapping[str, object]) -> str:
    kind = name.partition("_")[0]
    if name in trace:
        return f"Write {' or '.join(f'{each}_{name}' for each in _KINDS)}."
    known = [f"{kind}_{column}" for column in trace] if kind in _KINDS else results
    return shorten(suggest(name, known), 400)
