"""The list of languages, and reading and opening a program in any of them."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

from kinebench.core.config import catalog
from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.language import Language, Program
from kinebench.soccer.programs.python.program import PythonFunction
from kinebench.soccer.programs.source import Source, shown_path
from kinebench.soccer.spec.board.board import Board
from kinebench.soccer.spec.controller import Controller
from kinebench.soccer.spec.scenario import Scenario

# Each is imported only when those before it have not claimed a file.
LANGUAGES = [
    "kinebench.soccer.programs.python.language:Python",
    "kinebench.soccer.programs.javascript.language:JavaScript",
    "kinebench.arduino.language:Arduino",
]
_resolve = cache(resolve_name)


def languages() -> Iterator[Language]:
    return (_resolve(name)() for name in LANGUAGES)


def find_language(path: Path) -> Language | None:
    return next((each for each in languages() if each.claims(path)), None)


def language_of(controller: Controller) -> Language:
    """A function is in Python, and so is a file that no language claims."""
    found = find_language(controller) if isinstance(controller, Path) else None
    return found or next(languages())


def is_program(path: Path, files: Files) -> bool:
    return language_of(path).is_program(path, files)


def is_single_file(path: Path) -> bool:
    """Whether a file of this kind can be a program with no folder of its own."""
    return bool((language := find_language(path)) and not language.folder_suffix)


def own_program(name: object, folder: Path, files: Files) -> Path | None:
    """A team's folder `striker` is meant before the catalogue's program of that name."""
    if not isinstance(name, str) or name.lower() not in catalog.entries("programs"):
        return None
    return own if (own := folder / name).is_dir() and is_program(own, files) else None


def named_files(texts: Mapping[Path, str]) -> Iterator[Path]:
    """The files that a program's texts are likely to open."""
    for path, text in texts.items():
        if language := find_language(path):
            yield from language.named_files(path, text)


def read_source(main: Path, files: Files, board: Board | None = None) -> Source:
    if not find_language(main) and main.exists():
        *others, last = (each.suffixes[0] for each in languages())
        mend = f"Name a {', '.join(others)} or {last} file."
        raise InputError(f"{shown_path(main)} is not a program. {mend}")
    return language_of(main).read(main, board or Board(), files)


def read_program(scenario: Scenario, files: Files) -> Source | None:
    """The scenario's program, checked but neither built nor run. A function has no source.

    A snapshot reads each program once, so a file that is added to a sketch's folder stays out.
    """
    if not isinstance(main := scenario.controller, Path):
        return None

    def read() -> Source:
        source = read_source(main, files, scenario.board)
        for path in named_files(source.all_texts()):
            files.note(path)
        return source

    return files.once((main, repr(scenario.board)), read)


def open_program(source: Source | None, scenario: Scenario, files: Files) -> Program:
    if source is None:
        assert callable(scenario.controller)
        return PythonFunction(scenario.controller)
    return language_of(scenario.controller).open(source, scenario, files)


def steps_per_call(scenario: Scenario, dt: float) -> int:
    """How many physics steps of this length lie between two acts of the program."""
    steps = max(1, round(scenario.control_step / dt))
    longest = language_of(scenario.controller).longest_step_s * (1 + 1e-9)
    return next((n for n in range(steps, 1, -1) if steps % n == 0 and n * dt <= longest), 1)
