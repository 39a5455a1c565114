"""The interfaces `Rig`, `Language`, `Sensor` and `Files` of docs/architecture.md, for tests."""

from pathlib import Path

import kinebench
from kinebench.core.files.inputs import Files
from kinebench.core.rig import rig_named
from kinebench.soccer.programs.languages import language_of
from kinebench.soccer.sensors.sensor import ReadingKind, Sensor, Use
from kinebench.web.files.editor_files import EditorFiles

__all__ = ["EditorFiles", "Files", "ReadingKind", "Sensor", "Use", "language_of"]

SOCCER = rig_named("soccer")


def read_program(path, files=None, **board):
    """A program's files and constants. Nothing is built or run."""
    board = kinebench.load(set={"board": board}).board
    return language_of(Path(path)).read(Path(path), board, files or Files())


def as_toml(scenario):
    return SOCCER.documents(scenario)[0].text


def game_against(side, **settings):
    """The game of `entry` against a side, which is yellow."""
    scenario = kinebench.load(set=settings)
    return SOCCER.opponent(scenario, side, Files()).game_with(scenario)
