"""What the page needs of a rig. Each rig's `Rig.bench` names its subclass."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar

from kinebench.core.config.document import parse_document
from kinebench.core.config.settings import Section
from kinebench.core.files.inputs import Files
from kinebench.core.live import Live, OnReport
from kinebench.core.recording import Recording
from kinebench.web.trials import TrialRow


@dataclass(frozen=True)
class RunOptions:
    """What is chosen beside the stage, and is in no file. Each rig reads its own."""

    seed: int = 0
    opponent: str = ""
    teammate: str = ""
    fan: int = 0


@dataclass(frozen=True)
class Run:
    """A live run, with the ways to keep it. They hold on to what it began from."""

    live: Live
    recorder: Callable[[], Callable[[], Recording]]  # its slow part is a second call
    row: Callable[[], TrialRow] | None = None  # for the table of results, if it belongs there
    warnings: tuple[str, ...] = ()  # those known before it starts
    program: tuple[Path, ...] = ()  # the files that can be looked into
    replay_lock: threading.Lock = field(default_factory=threading.Lock)


class Bench(ABC):
    """It keeps the last spec that could be read, so the page stays whole while a line is typed.

    A subclass is called with its Project. The page may call its `@request` methods, and those of
    its `handlers`, which are subclasses of JobHandler.
    """

    rig: ClassVar[str]
    handlers: ClassVar[tuple[type, ...]] = ()
    has_programs: ClassVar[bool] = False
    compiles_to_load: ClassVar[bool] = False  # then the page gets the texts before the rest
    readings: ClassVar[tuple[dict[str, str], ...]] = ()  # for the reference of a program's `s`

    settings: Section
    settings_key: str  # a change of it starts a new run
    code_key: str  # a change of it waits for the next run
    tunables: Mapping[str, float]  # a run takes these in as it goes
    program_files: tuple[Path, ...] = ()
    device_files: tuple[Path, ...] = ()
    inherited_params: Mapping[str, float] = {}  # from the scenarios that this one extends

    @property
    def source_key(self) -> object:
        """It changes with whatever can change a result."""
        return self.settings_key, self.code_key, dict(self.tunables)

    @staticmethod
    def meaning(path: Path, text: str) -> object:
        """It is equal for two texts of a file that differ only in layout and comments."""
        return parse_document(text, path).table if path.suffix.lower() == ".toml" else text

    @abstractmethod
    def validate(self, path: Path, files: Files) -> Path | None:
        """Gives the program that a file names. Raises InputError if the file itself is at fault."""

    @abstractmethod
    def load(self, path: Path, files: Files) -> None: ...

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """It has warnings (as InputErrors), notes, constants, scene and start."""

    @abstractmethod
    def set_constant(self, name: str, value: float) -> None: ...

    @abstractmethod
    def live(self, options: RunOptions, on_report: OnReport) -> Run: ...

    def whole_run(self, options: RunOptions) -> Callable[[], Recording] | None:
        """The way to record the files as they stand, for a rig that needs no live run for it."""
        return None

    def side(self, name: str) -> list[object] | None:
        """The robots that play for an opponent, if those are not all that its file has."""
        return None
