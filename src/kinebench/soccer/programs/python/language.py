"""Python, as a language of programs."""

import ast
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import ClassVar

from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.language import Language, Program
from kinebench.soccer.programs.python.program import PythonFile
from kinebench.soccer.programs.python.source import named_files, parse, read_modules, with_constants
from kinebench.soccer.programs.source import Source
from kinebench.soccer.spec.board.board import Board
from kinebench.soccer.spec.scenario import Scenario


class Python(Language):
    name = "python"
    suffixes = (".py",)
    signs: ClassVar = {".py": r"^(def |from .* import .*)?\bcontrol\b"}
    without_sign = "defines no function control(s, memory, api)."

    def read(self, main: Path, board: Board, files: Files) -> Source:
        return read_modules(main, files)

    def with_constants(self, text: str, values: Mapping[str, float]) -> str:
        return with_constants(text, values)

    def open(self, source: Source, scenario: Scenario, files: Files) -> Program:
        return PythonFile(source, scenario.params, files)

    def bare(self, text: str) -> str:
        return ast.dump(parse(text, Path("program")))

    def named_files(self, path: Path, text: str) -> Iterable[Path]:
        return named_files(path, text)
