"""Playing a study's trials from one version of the user's files."""

import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from kinebench.core.files.inputs import Files, Request
from kinebench.core.files.snapshot import Snapshot
from kinebench.core.recording import Outcome
from kinebench.soccer.programs.languages import read_program
from kinebench.soccer.programs.source import named_files
from kinebench.soccer.spec.scenario import Scenario
from kinebench.studies.execution.digests import digest_of
from kinebench.targets import play

Playable = Any  # a scenario, a mechanism or a game
Play = tuple[Playable, int]  # with its seed

MAX_NAMED_BYTES = 20_000_000

_compiling = threading.Lock()
_compiled: set[object] = set()


class Parcel:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot

    def take_in(self, specs: Iterable[Playable]) -> str:
        """Read the programs, and give a digest of their texts.

        The files that they name are taken now too, since compiled code opens files unseen.
        """
        texts: dict[Path, str] = {}
        for scenario in (x for spec in specs for x in _scenarios_in(spec)):
            source = read_program(scenario, self.snapshot)
            texts |= source.all_texts() if source else {}
        for path in named_files(texts):
            self.snapshot.answer(Request("stat", str(path)))
            if path.stat().st_size <= MAX_NAMED_BYTES:
                self.snapshot.answer(Request("read", str(path)))
        return digest_of(Path.cwd(), texts)

    def play(self, spec: Playable, seed: int) -> Outcome:
        """Any thread may call it. Ctrl-C passes through, and gives no outcome."""
        outcome = _solve(spec) if spec.rig == "mechanics" else play(spec, seed, self.snapshot)
        if outcome.failure and outcome.failure.interrupted:
            raise KeyboardInterrupt
        return outcome


def has_function(spec: Playable) -> bool:
    return any(not isinstance(each.controller, Path) for each in _scenarios_in(spec))


def _scenarios_in(spec: Playable) -> tuple[Scenario, ...]:
    """Those that bring a program."""
    if spec.rig == "mechanics":
        return ()
    return (spec,) if isinstance(spec, Scenario) else (*spec.blue, *spec.yellow)


def _solve(mechanism: Playable) -> Outcome:
    """Threads share a mechanism's model, which its first solution compiles and adds to."""
    model = mechanism.system, mechanism.stop_when, mechanism.solver.tolerance
    with _compiling:
        if model not in _compiled:
            outcome = play(mechanism, 0, Files())
            _compiled.add(model)
            return outcome
    return play(mechanism, 0, Files())
