"""Playing a few trials in a row, and keeping a little of each."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from kinebench.core.files.snapshot import Snapshot
from kinebench.core.recording import Outcome
from kinebench.core.rig import Play, Spec, rig_for

Keep = Callable[[Outcome], object]


@dataclass(frozen=True)
class Batch:
    results: list[str]  # each a JSON list of one, so that it is the same however it travels
    seconds: float


def play_batch(snapshot: Snapshot, keep: Keep, plays: Sequence[Play]) -> Batch:
    began = time.perf_counter()
    results = rig_for(plays[0][0]).play_all(plays, partial(_kept, keep), snapshot)
    return Batch(results, time.perf_counter() - began)


def has_function(spec: Spec) -> bool:
    return rig_for(spec).needs_this_process(spec)


def _kept(keep: Keep, outcome: Outcome) -> str:
    return json.dumps([keep(outcome)], separators=(",", ":"))
