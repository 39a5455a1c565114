"""What the page needs of a rig, and the rigs that there are."""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from kinebench.core.config.document import Key
from kinebench.core.config.settings import Section
from kinebench.core.files.inputs import Files
from kinebench.core.live import Live, OnReport
from kinebench.core.recording import Recording
from kinebench.core.rig import rig_named
from kinebench.web.open_files import OpenFiles
from kinebench.web.store import digest
from kinebench.web.trials import TrialRow


@dataclass(frozen=True)
class RunOptions:
    """What is chosen beside the stage, and is in no file. Each rig reads its own."""

    seed: int = 0
    opponent: str = ""
    teammate: str = ""
    fan: int = 0


class Editable(Protocol):
    files: OpenFiles

    def change(self, values: dict[Key, object]) -> None:
        """Set keys of the open file."""

    def rewrite_program(self, edit: Callable[[str], str]) -> None: ...

    def require_sound(self) -> None:
        """Raise what is wrong with the texts as they are now, if anything is."""


class Bench(ABC):
    """It keeps the last spec that could be read, so the page stays whole while a line is typed."""

    rig: str
    settings: Section
    settings_key: str  # a change of it starts a new run
    code_key: str  # a change of it waits for the next run
    tunables: Mapping[str, float]  # a run takes these in as it goes

    def __init__(self, project: Editable) -> None:
        self._project = project
        self.program_files: list[Path] = []
        self.device_files: list[Path] = []
        self.inherited_params: dict[str, float] = {}  # from the scenarios that this one extends

    @property
    def source_key(self) -> str:
        """It changes with whatever can change a result."""
        return digest(repr((self.settings_key, self.code_key, self.tunables)))

    @abstractmethod
    def validate(self, path: Path, files: Files) -> None:
        """Raise InputError if the file itself is at fault."""

    @abstractmethod
    def load(self, path: Path, files: Files) -> None: ...

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """Has warnings, notes, constants, scene and start."""

    @abstractmethod
    def set_constant(self, name: str, value: float) -> None: ...

    @abstractmethod
    def live(self, options: RunOptions, on_report: OnReport) -> "Run": ...

    def whole_run(self, options: RunOptions) -> Callable[[], Recording] | None:
        """The way to record the files as they stand, for a rig that needs no live run for it."""
        return None


@dataclass(frozen=True)
class Run:
    """A live run, with the ways to keep it. They hold on to what it began from."""

    live: Live
    recorder: Callable[[], Callable[[], Recording]]  # its slow part is a second call
    row: Callable[[], TrialRow] | None = None  # for the table of results, if it belongs there


def make_bench(rig: str, project: Editable) -> Bench:
    bench: Bench = pkgutil.resolve_name(rig_named(rig).bench)(project)
    return bench
