"""The user's files as they were when a study began, and playing from them."""

import os
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from kinebench.core import catalog
from kinebench.core.files import EditorView, read_text
from kinebench.core.recording import Outcome
from kinebench.soccer.languages import files_of, read_program
from kinebench.soccer.programs.source import Source
from kinebench.soccer.spec import Scenario
from kinebench.studies.digests import digest_of
from kinebench.targets import play

Playable = Any  # a scenario, a mechanism or a game
Play = tuple[Playable, int]  # with its seed

MAX_DATA_BYTES = 20_000_000
_QUOTED_FILE_NAME = re.compile(r"""["']([\w./\\ -]{1,200}\.\w{1,8})["']""")

_compiling = threading.Lock()
_compiled: set[object] = set()


@dataclass(frozen=True)
class Parcel:
    """So an edit during a study changes nothing in it, and a cluster needs no shared folder."""

    directory: Path
    texts: dict[Path, str]
    data: dict[Path, bytes]  # files that a Python program names, and may open
    too_large: dict[Path, int]  # more of those, each with the time of its last change

    @classmethod
    def of(cls, specs: Iterable[Playable]) -> "Parcel":
        scenarios = {id(x): x for spec in specs for x in _scenarios_in(spec) if not has_function(x)}
        paths = dict.fromkeys(path for each in scenarios.values() for path in files_of(each))
        texts = {path.absolute(): read_text(path, MAX_DATA_BYTES) for path in paths}
        named = {path: path.stat() for path in _data_files(texts) if path not in texts}
        too_large = {path: x.st_mtime_ns for path, x in named.items() if x.st_size > MAX_DATA_BYTES}
        data = {path: path.read_bytes() for path in named if path not in too_large}
        return cls(Path.cwd(), texts, data, too_large)

    def play(self, spec: Playable, seed: int) -> Outcome:
        """Any thread may call it. Ctrl-C passes through, and gives no outcome."""
        with self._in_force():
            outcome = _solve(spec) if spec.rig == "mechanics" else play(spec, seed)
        if outcome.failure and outcome.failure.interrupted:
            raise KeyboardInterrupt
        return outcome

    def source_of(self, scenario: Scenario) -> Source | None:
        with self._in_force():
            return read_program(scenario)

    @cached_property
    def digest(self) -> str:
        return digest_of(self.directory, self.texts, self.data, self.too_large)

    def _in_force(self) -> AbstractContextManager[None]:
        return EditorView(self._roots, self._by_real_path).in_force()

    @cached_property
    def _by_real_path(self) -> dict[Path, str]:
        return {path.resolve(): text for path, text in self.texts.items()}

    @cached_property
    def _roots(self) -> list[Path]:
        paths = [self.directory, catalog.ROOT, *self._by_real_path]
        return [Path(anchor) for anchor in {path.anchor for path in paths}]


def has_function(spec: Playable) -> bool:
    return any(not isinstance(each.controller, Path) for each in _scenarios_in(spec))


def _scenarios_in(spec: Playable) -> tuple[Scenario, ...]:
    """Those that bring a program."""
    if spec.rig == "mechanics":
        return ()
    return (spec,) if isinstance(spec, Scenario) else (*spec.blue, *spec.yellow)


def _data_files(texts: dict[Path, str]) -> Iterator[Path]:
    for program, text in texts.items():
        for name in _QUOTED_FILE_NAME.findall(text) if program.suffix == ".py" else ():
            for path in (program.parent / name, Path.cwd() / name):
                with suppress(OSError):
                    is_near = not Path(name).is_absolute() and ".." not in Path(name).parts
                    if is_near and path.is_file() and os.access(path, os.R_OK):
                        yield path


def _solve(mechanism: Playable) -> Outcome:
    """Threads share a mechanism's model, which its first solution compiles and adds to."""
    model = mechanism.system, mechanism.stop_when, mechanism.solving.tolerance
    with _compiling:
        if model not in _compiled:
            outcome = play(mechanism, 0)
            _compiled.add(model)
            return outcome
    return play(mechanism, 0)
