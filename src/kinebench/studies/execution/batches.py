"""Playing a few trials in a row, and keeping a little of each."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from kinebench.core.recording import Outcome
from kinebench.soccer.play.runner import run_in_a_row
from kinebench.soccer.play.solo import Solo
from kinebench.soccer.programs.languages import read_program
from kinebench.studies.execution.snapshot import Parcel, Play

Keep = Callable[[Outcome], object]


@dataclass(frozen=True)
class Batch:
    results: list[str]  # each a JSON list of one, so that it is the same however it travels
    seconds: float


def play_batch(parcel: Parcel, keep: Keep, plays: Sequence[Play]) -> Batch:
    began, results = time.perf_counter(), []
    programs = [getattr(spec, "controller", None) for spec, _ in plays]  # none in a game
    if len(plays) > 1 and all(isinstance(each, Path) for each in programs):
        solos = [Solo(spec, seed, read_program(spec, parcel.snapshot)) for spec, seed in plays]
        results = run_in_a_row(solos, partial(_kept, keep), parcel.snapshot)
    results += [_kept(keep, parcel.play(*play)) for play in plays[len(results) :]]
    return Batch(results, time.perf_counter() - began)


def _kept(keep: Keep, outcome: Outcome) -> str:
    return json.dumps([keep(outcome)], separators=(",", ":"))
