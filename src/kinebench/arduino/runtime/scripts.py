"""The cameras that are wired to a board. Each is a peer of it, after the other boards."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from kinebench.arduino.helpers import own_params
from kinebench.arduino.runtime.monitor import Monitor
from kinebench.arduino.runtime.peers import fields_of, mailboxes
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.robot_io import RobotIO
from kinebench.soccer.programs.source import Source
from kinebench.soccer.spec.board.helpers import RobotBoard

if TYPE_CHECKING:
    from kinebench.camera.script import RunningScript


def open_scripts(
    wiring: RobotBoard, sources: Mapping[str, Source], params: Mapping[str, float], files: Files
) -> dict[int, "RunningScript"]:
    """By their numbers among the board's peers, counted from 1."""
    if not wiring.scripts:
        return {}
    from kinebench.camera.script import RunningScript

    return {
        number: RunningScript(sources[x.board_name], x, own_params(params, x.board_name), files)
        for number, x in enumerate(wiring.scripts, start=len(wiring.peers) + 1)
    }


def start_script(
    script: "RunningScript",
    number: int,
    mail: memoryview,
    robot_io: RobotIO,
    seed: int,
    monitor: Monitor,
) -> None:
    from_board, to_board = map(fields_of, mailboxes(mail, number - 1))
    script.start(
        robot_io,
        f"{seed} {script.name}",
        to_board,
        from_board,
        monitor.printer(script.name, is_sketch=False),
    )
