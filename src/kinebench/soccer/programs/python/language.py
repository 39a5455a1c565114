"""Python, as a language of programs."""

import ast
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import ClassVar

from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.edits import edited
from kinebench.soccer.programs.language import Language, Program
from kinebench.soccer.programs.python.program import PythonFile
from kinebench.soccer.programs.python.source import (
    MAX_FILES,
    constant_assignments,
    parse,
    read_modules,
)
from kinebench.soccer.programs.source import Source
from kinebench.soccer.spec.board.board import Board
from kinebench.soccer.spec.scenario import Scenario

_FILE_NAME = re.compile(r"[\w./\\: -]{1,200}\.\w{1,8}")


class Python(Language):
    grammar = "py"
    suffixes = (".py",)
    signs: ClassVar = {".py": r"^(def |from .* import .*)?\bcontrol\b"}
    without_sign = "defines no function control(s, memory, api)."

    def read(self, main: Path, board: Board, files: Files) -> Source:
        return read_modules(main, files)

    def with_constants(self, text: str, values: Mapping[str, float]) -> str:
        code = text.replace("\u00a0", " ").encode()  # the tree counts columns in bytes
        starts = [0, *accumulate(len(line) + 1 for line in code.split(b"\n"))]
        edits = []
        for name, node in constant_assignments(parse(text)):
            if name in values and node.end_lineno and node.end_col_offset:
                start = starts[node.lineno - 1] + node.col_offset
                end = starts[node.end_lineno - 1] + node.end_col_offset
                edits.append((start, end, repr(values[name]).encode()))
        return edited(code, edits).decode() if edits else text

    def open(self, source: Source, scenario: Scenario, files: Files) -> Program:
        return PythonFile(source, scenario.params, files)

    def bare(self, text: str) -> str:
        return ast.dump(parse(text))

    def named_files(self, path: Path, text: str) -> Iterable[Path]:
        for name in _quoted_file_names(text):
            for file in (path.parent / name, Path.cwd() / name):
                if os.path.isfile(file):  # noqa: PTH113 (it takes any name)
                    yield Path(os.path.normpath(file))


@lru_cache(maxsize=MAX_FILES)
def _quoted_file_names(text: str) -> list[str]:
    with suppress(InputError):  # a device's syntax is checked when it is loaded
        values = (node.value for node in ast.walk(parse(text)) if isinstance(node, ast.Constant))
        return [each for each in values if isinstance(each, str) and _FILE_NAME.fullmatch(each)]
    return []
