"""What the benchmarks share."""

import runpy
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import SimpleNamespace

import kinebench
from kinebench.core.config import catalog
from kinebench.soccer.programs.mixer import make_mix, mixer_for

ORBIT = runpy.run_path(str(catalog.entries("programs")["orbit"]))["control"]


def peer_api() -> SimpleNamespace:
    """For a program on the peer. It gets the same `mix`, and its plots cost nothing."""
    entry = kinebench.load("entry")
    return SimpleNamespace(
        speed=entry.speed, mix=make_mix(mixer_for(entry.robot)), plot=lambda name, x: None
    )


def best_times(jobs: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """The jobs take turns, so that a busy spell of the machine slows them alike."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(rounds):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
    print()
