"""JavaScript, as a language of programs."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import ClassVar

from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.language import Language, Program
from kinebench.soccer.programs.source import Source, shown_path
from kinebench.soccer.spec.board.board import Board
from kinebench.soccer.spec.scenario import Scenario

_NO_ENGINE = (
    "needs a JavaScript engine, which has no wheels for this computer. "
    "With a C compiler at hand, run: pip install quickjs-ng"
)


class JavaScript(Language):
    grammar = "js"
    suffixes = (".js",)
    signs: ClassVar = {
        ".js": r"\b(s\.(ball_?[aA]ngle|yaw)|api\.(mix|plot)|function control)\b|^return\b"
    }
    without_sign = "returns no commands for the motors."

    def read(self, main: Path, board: Board, files: Files) -> Source:
        if not find_spec("quickjs"):
            raise InputError(f"{shown_path(main)} {_NO_ENGINE}")
        from kinebench.soccer.programs.javascript.source import read_script

        return read_script(main, files)

    def with_constants(self, text: str, values: Mapping[str, float]) -> str:
        from kinebench.soccer.programs.javascript.outline import with_constants

        return with_constants(text, values)

    def open(self, source: Source, scenario: Scenario, files: Files) -> Program:
        from kinebench.soccer.programs.javascript.program import Script

        return Script(source, scenario)

    def bare(self, text: str) -> str:
        from kinebench.soccer.programs.javascript.outline import outline_of

        return " ".join(word for word, _ in outline_of(text).tokens)
