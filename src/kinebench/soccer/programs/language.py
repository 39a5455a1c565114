"""What a language must provide. Each is a subclass, with a line in `languages.py`."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path, PurePosixPath
from typing import Any, ClassVar, Protocol, runtime_checkable

from numpy.typing import NDArray

from kinebench.core.errors import Failure, InputError
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.robot_io import RobotIO
from kinebench.soccer.programs.source import Source, read_code
from kinebench.soccer.programs.tracer import Tracer
from kinebench.soccer.programs.variables import Variables
from kinebench.soccer.spec.board.board import Board
from kinebench.soccer.spec.scenario import Scenario

Act = Callable[[], object]
Loop = Callable[[], int]  # acts and advances the world in turn, until that has a status to give


class Program(Protocol):
    """One robot's program, for one trial. Several may share a process."""

    def start(self, robot_io: RobotIO, seed: int) -> Act:
        """The result is called every `robot_io.step`, to take the readings and write commands."""

    def variables(self) -> Variables:
        """A compiled program has them only if its scenario `is_looked_into`."""

    def tracers(self) -> Mapping[str, Tracer]:
        """By board. It is called before `start`, and only if the scenario has a `question`."""

    def retune(self, values: Mapping[str, float]) -> None:
        """Change constants while the program runs. A compiled one ignores this."""

    def explain(self, error: BaseException, time: float) -> Failure:
        """Explain what `start` or its result raised, at the user's own file and line."""

    def close(self) -> None: ...


@runtime_checkable
class HasLoop(Protocol):
    """A program that can play a lone trial in machine code, with no Python between its acts."""

    def loop(self, buffer: NDArray[Any]) -> Loop:
        """It is called after `start`, and its result is used in place of the act."""


class Language(ABC):
    """A subclass's module is imported to tell which language a file has. So it imports its parser
    and its engine only inside the methods that use them.
    """

    grammar: ClassVar[str] = ""  # the page colours its code as "py", "js" or "cpp", or not at all
    suffixes: ClassVar[tuple[str, ...]]  # the usual one first
    # By suffix, a pattern that a main file's text has, and a helper's or another tool's has not.
    signs: ClassVar[Mapping[str, str]]
    without_sign: ClassVar[str]  # why a file that lacks it is no program; it follows the name

    is_compiled: ClassVar[bool] = False  # if so, a new constant takes a new run
    has_board: ClassVar[bool] = False  # if so, it works the pins of [board], and has no `s`
    longest_step_s: ClassVar[float] = math.inf  # the most simulated time between two acts
    # Where a program is a folder, this is the suffix of the main file that is named after it.
    folder_suffix: ClassVar[str] = ""

    @abstractmethod
    def read(self, main: Path, board: Board, files: Files) -> Source:
        """The program's files and constants. A syntax error is refused, and nothing is run."""

    @abstractmethod
    def open(self, source: Source, scenario: Scenario, files: Files) -> Program:
        """This may compile the program, so it may take long, and may refuse it."""

    def with_constants(self, text: str, values: Mapping[str, float]) -> str:
        """One file's text with other numbers for these constants, and the rest as it was."""
        raise NotImplementedError("only a compiled language may leave this out")

    def claims(self, path: Path) -> bool:
        return path.suffix.lower() in self.suffixes or (bool(self.folder_suffix) and path.is_dir())

    def is_program(self, path: Path, files: Files) -> bool:
        """A file that cannot be read counts, so that it is refused and not silently left out."""
        if not (sign := self.signs.get(path.suffix.lower())):
            return False
        try:
            return bool(re.search(sign, read_code(path, files), re.MULTILINE))
        except InputError:
            return True

    def logic_of(self, source: Source) -> str:
        """The code without comments and sliders' numbers. When this changes, a run is outdated."""
        zeros = {name: 0 for name in source.constants if self.can_rewrite(source, name)}
        texts = source.all_texts().values()
        return "".join(self.bare(self.with_constants(x, zeros) if zeros else x) for x in texts)

    def can_rewrite(self, source: Source, name: str) -> bool:
        """Whether a slider changes the program's own text. If not, it changes `params`."""
        constant = None if self.is_compiled else source.constants.get(name)
        return bool(constant and constant.value is not None and constant.is_assigned_once)

    def bare(self, text: str) -> str:
        """The code without its layout and comments, where the language can tell those."""
        return text

    def named_files(self, path: Path, text: str) -> Iterable[Path]:
        """The files that this code is likely to open when it runs."""
        return ()

    def companions(self, path: Path, text: str) -> Iterable[Path]:
        """The files that a copy of this file takes along, besides the program's own."""
        return self.named_files(path, text)

    def controller_among(self, paths: Sequence[PurePosixPath]) -> PurePosixPath:
        """Which of a program's files a scenario names. It lies in the program's top folder."""
        return paths[0]
