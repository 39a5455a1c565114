"""A program in any language: how it is read, and how it is set running."""

from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol

from kinebench.core.errors import Failure, InputError
from kinebench.core.extras import require
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.python.program import PythonFile, PythonFunction
from kinebench.soccer.programs.robot_io import RobotIO
from kinebench.soccer.programs.source import Source, named_files, read_source, shown_path
from kinebench.soccer.spec.controller import language_of
from kinebench.soccer.spec.scenario import Scenario

Act = Callable[[], None]

_NO_JAVASCRIPT = (
    "needs a JavaScript engine, which has no wheels for this computer. "
    "With a C compiler at hand, run: pip install quickjs-ng"
)


class Program(Protocol):
    """One robot's program, for one trial. Several may share a process."""

    def start(self, robot_io: RobotIO, seed: int) -> Act:
        """Gives what is called every `robot_io.step`, to take the readings and write commands."""

    def retune(self, values: Mapping[str, float]) -> None:
        """Change constants while it runs, if the language can."""

    def blame(self, error: BaseException, time: float) -> Failure:
        """Explain what `start` or the act raised."""

    def close(self) -> None: ...


def read_program(scenario: Scenario, files: Files) -> Source | None:
    """The program's text, checked but neither built nor run. A function has none.

    A snapshot reads each program once, so a file that is added to a sketch's folder stays out.
    """
    if not isinstance(main := scenario.controller, Path):
        return None

    def read() -> Source:
        source = _read_source(main, scenario, files)
        for path in named_files(source.all_texts()):
            files.note(path)
        return source

    return files.once((main, repr(scenario.board)), read)


def _read_source(main: Path, scenario: Scenario, files: Files) -> Source:
    match language_of(main):
        case "sketch":
            from kinebench.arduino.compiler import read_sketch

            return read_sketch(main, scenario.board, files)
        case "javascript":
            if not find_spec("quickjs"):
                raise InputError(f"{shown_path(main)} {_NO_JAVASCRIPT}")
            from kinebench.soccer.programs.javascript.source import read_script

            return read_script(main, files)
    return read_source(main, files)


def open_program(source: Source | None, scenario: Scenario, files: Files) -> Program:
    """This builds a sketch, so it may take long, and may refuse it."""
    if source is None:
        assert callable(scenario.controller)
        return PythonFunction(scenario.controller)
    match language_of(scenario.controller):
        case "sketch":
            require("arduino")
            from kinebench.arduino.runtime.program import Sketch

            return Sketch(source, scenario, files)
        case "javascript":
            from kinebench.soccer.programs.javascript.program import Script

            return Script(source, scenario)
    return PythonFile(source, scenario.params, files)
