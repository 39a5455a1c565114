"""All that commands, studies, fits and the page know of a rig."""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from kinebench.core.config.document import Document
from kinebench.core.errors import BadValueError
from kinebench.core.files.inputs import Files
from kinebench.core.recording import Outcome
from kinebench.rigs import RIGS

GOOD, BAD = 1, -1
PARAMS = "params."  # before a constant's name in a key, on every rig


def constant_key(name: str) -> tuple[str, ...]:
    """Where a scenario has a constant. A helper board's, such as ring.GAIN, is in a table."""
    return tuple(f"{PARAMS}{name}".split("."))


class Spec(Protocol):
    """What is to be played: checked, frozen and in SI units."""

    @property
    def rig(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def warnings(self) -> tuple[str, ...]: ...


S = TypeVar("S", bound=Spec)
T = TypeVar("T")
Play = tuple[Spec, int]  # with its seed
Held = Callable[[str], bool]  # whether the user has set or drawn a key


@dataclass(frozen=True)
class Measure:
    """A result in a run's summary, which is never below 0."""

    label: str
    worth: int = 0  # GOOD, BAD, or 0 where that depends on the aim
    jump: float = 0.0  # of a count: how many events may come at once, where none was seen
    is_about_solver: bool = False


class Statistics(NamedTuple):
    """A column's `mean` and `rms` are over the time in which it has a value."""

    final: float | None = None
    min: float | None = None
    max: float | None = None
    mean: float | None = None
    rms: float | None = None


class Tunable(NamedTuple):
    """A setting or a constant, as a search sees it."""

    is_whole: bool = False
    start: float | None = None  # where the search begins
    unchanged: object = None  # a value that changes nothing if it is set, where that is known


class Opponent(NamedTuple):
    name: str
    game_with: Callable[[Any], Spec]


class Rig(ABC, Generic[S]):
    """A subclass loads and plays its specs. The methods with a body suit a rig with no programs."""

    noun: ClassVar[str]  # such as "a mechanism"
    constants_table: ClassVar[str]  # where its files have what `params` sets
    measures: ClassVar[Mapping[str, Measure]]
    is_noisy: ClassVar[bool]  # whether a trial depends on its seed
    subject: ClassVar[str]  # what a comparison sets side by side
    usual_score: ClassVar[str | None] = None
    # The higher layers' parts for this rig, as `module:class`, so that they load when used.
    bench: ClassVar[str]
    fit_target: ClassVar[str]

    @abstractmethod
    def load(self, source: Path | S, options: Sequence[Document], files: Files) -> S:
        """Raises InputError for what cannot be played."""

    @abstractmethod
    def play(self, spec: S, seed: int, files: Files) -> Outcome:
        """A run that fails or is interrupted still gives what it has so far."""

    @abstractmethod
    def documents(self, spec: S) -> list[Document]:
        """A file that gives this spec, and then the options that have changed it."""

    def starter_text(self, example: Path) -> str:
        """A user's own file, begun from an example of the catalogue."""
        return example.read_text("utf-8")

    @abstractmethod
    def setting_names(self, spec: S) -> Collection[str]:
        """The keys that stand outside any table."""

    @abstractmethod
    def has_constant(self, spec: S, name: str, files: Files) -> bool: ...

    @abstractmethod
    def tunable(self, spec: S, key: str, files: Files) -> Tunable: ...

    @abstractmethod
    def statistics(
        self, outcome: Any, wanted: Collection[tuple[str, str]]
    ) -> dict[str, Statistics]:
        """Each column's statistics. `wanted` has pairs of a field of `Statistics` and a column."""

    def results(self, outcome: Any) -> tuple[str, list[tuple[str, str]]]:
        """The title and the results of its recording, which a rig may know without making that."""
        return outcome.recording.title, outcome.recording.results

    def measure(self, name: str) -> Measure:
        """`final_own_goals` is as bad as `own_goals`."""
        prefix, _, column = name.partition("_")
        base = column if prefix in Statistics._fields else name
        return self.measures.get(name) or self.measures.get(base) or Measure(name)

    def subject_name(self, spec: S) -> str:
        return spec.name

    def usual_results(self, spec: S) -> list[str]:
        """The results that a comparison shows beside the measures, such as `final_x`."""
        return []

    def trial_notes(self, outcome: Any) -> dict[str, Any]:
        """More for a study to keep of a trial. An `error` among them makes it a failed one."""
        return {}

    def trial(self, spec: S, drawn: Document, seed: int, held: Held, files: Files) -> S:
        """One trial of a study, under the conditions that were drawn for it."""
        return self.load(spec, [drawn], files) if drawn.table else spec

    def robust(self, spec: S) -> tuple[S, dict[str, tuple[float, float, str]]]:
        """The spec for `--robust`, and each key that it draws, with its two ends and their unit."""
        raise self._not_for(spec)

    def alternatives(self, spec: S, files: Files) -> list[dict[str, object]]:
        """For `--uncertain`: other values that suit a fit's logs, as sets of settings."""
        raise self._not_for(spec)

    def opponent(self, spec: S, side: object, files: Files) -> Opponent:
        raise self._not_for(spec)

    def read_ahead(self, spec: S, files: Files) -> dict[Path, str]:
        """Read all that playing will, and give the programs' texts."""
        return {}

    def needs_this_process(self, spec: S) -> bool:
        return False

    def play_all(
        self, plays: Sequence[tuple[S, int]], keep: Callable[[Outcome], T], files: Files
    ) -> list[T]:
        """What `keep` makes of each outcome. Any thread may call it, and Ctrl-C passes through."""
        kept = []
        for spec, seed in plays:
            outcome = self.play(spec, seed, files)
            if outcome.failure and outcome.failure.interrupted:
                raise KeyboardInterrupt
            kept.append(keep(outcome))
        return kept

    def _not_for(self, spec: S) -> BadValueError:
        return BadValueError(f"is for a robot, and {spec.name} is {self.noun}.")


@cache
def rig_named(name: str) -> Rig[Any]:
    rig: Rig[Any] = pkgutil.resolve_name(RIGS[name].rig)
    return rig


def rig_for(spec: Spec) -> Rig[Any]:
    return rig_named(spec.rig)
