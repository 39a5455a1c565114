"""Sketches as a robot's program: each act runs its boards for one step of simulated time."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from kinebench.arduino.helpers import naming_board, on_board, own_params, scripts_of, sketches_of
from kinebench.arduino.runtime.board import RunningBoard
from kinebench.arduino.runtime.monitor import Monitor
from kinebench.arduino.runtime.scripts import open_scripts
from kinebench.arduino.runtime.stated_model import with_platformio_model
from kinebench.arduino.runtime.stepper import Stepper
from kinebench.arduino.runtime.turns import compiled_run_boards
from kinebench.arduino.runtime.usage import describe_waits
from kinebench.core.errors import Failure, place
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.language import Act, Loop
from kinebench.soccer.programs.python.program import seed_generators
from kinebench.soccer.programs.robot_io import RobotIO
from kinebench.soccer.programs.source import Source, shown_path
from kinebench.soccer.programs.tracer import Tracer
from kinebench.soccer.programs.variables import BoardsVariables, Variables
from kinebench.soccer.spec.board.helpers import RobotBoard, robot_boards
from kinebench.soccer.spec.scenario import Scenario

if TYPE_CHECKING:
    from kinebench.camera.script import RunningScript

_LONG_TURN_S = 0.9


class Sketch:
    def __init__(self, source: Source, scenario: Scenario, files: Files) -> None:
        self._wirings = robot_boards(scenario.board)
        self._monitor: Monitor | None = None
        self._scripts: list[RunningScript] = []
        with ThreadPoolExecutor(1) as pool:  # the very first time, both take seconds to compile
            kernel = pool.submit(compiled_run_boards)
            self._boards = [self._open(each, source, scenario, files) for each in self._wirings]
        kernel.result()
        self._stepper = Stepper(self._boards, self._wirings)
        self._has_failed = False
        self.usage = self._boards[0].usage
        self._robot_io: RobotIO | None = None

    @property
    def boards(self) -> list[RunningBoard]:
        """The main board, and then its helpers."""
        return self._boards

    def start(self, robot_io: RobotIO, seed: int) -> Act:
        self._robot_io = robot_io
        self._monitor = Monitor(
            robot_io.prints, has_python=self._has_python_devices or bool(self._scripts)
        )
        if self._has_python_devices:
            seed_generators(seed)
        return self._stepper.start(robot_io, seed, self._monitor)

    def loop(self, buffer: NDArray[Any]) -> Loop:
        return self._stepper.loop(buffer)

    def variables(self) -> Variables:
        main, *helpers = self._boards
        others: dict[str, Variables] = {each.name: each.variables() for each in helpers}
        others |= {each.name: each.variables for each in self._scripts}
        return BoardsVariables(main.variables(), others) if others else main.variables()

    def tracers(self) -> dict[str, Tracer]:
        taps: dict[str, Tracer] = {each.name: each.tap for each in self._boards}
        return taps | {each.name: each.tracer() for each in self._scripts}

    def retune(self, values: Mapping[str, float]) -> None:
        """A sketch's constants are compiled in."""

    def waiting_for(self) -> list[str]:
        """With no motor wired, nothing can move, so only a board that is held up is waiting."""
        can_move = self._has_python_devices or any(x.board.motors for x in self._wirings)
        time = self._robot_io.time[0] if self._robot_io else 0.0
        boards = (x for x in self._boards if can_move or _is_held_up(x, time))
        return [on_board(x.name, text) for x in boards for text in x.waiting_for()]

    def explain(self, error: BaseException, time: float) -> Failure:
        self._has_failed = True
        for script in self._scripts:
            if script.error is error:
                return script.explain(time)
        board = self._stepper.current
        failure = board.explain(error, time)
        return replace(failure, message=on_board(board.name, failure.message))

    def close(self) -> None:
        robot_io = self._robot_io
        warnings = [*self._warnings(robot_io)] if robot_io else []  # while the boards still run
        for board in self._boards:
            board.close()
        if self._monitor and robot_io:
            self._monitor.close()
            for text in warnings:
                robot_io.warn(text)

    @property
    def _has_python_devices(self) -> bool:
        return any(each.board.files() for each in self._wirings)

    def _open(
        self, wiring: RobotBoard, source: Source, scenario: Scenario, files: Files
    ) -> RunningBoard:
        name, sketch = wiring.name, sketches_of(source)[wiring.name]
        board = with_platformio_model(wiring.board, sketch)
        own = replace(scenario, board=board, params=own_params(scenario.params, name))
        scripts = open_scripts(wiring, scripts_of(source), scenario.params, files)
        self._scripts += scripts.values()
        with naming_board(name):
            return RunningBoard(sketch, own, wiring, files, scripts)

    def _warnings(self, robot_io: RobotIO) -> Iterator[str]:
        wheels = len(robot_io.commands)
        wired = len(
            {x.skipped("wheel") + i for x in self._wirings for i in range(len(x.board.motors))}
        )
        if not self._has_python_devices and wired < wheels:
            yield (
                f"The board has {wired} of the robot's {wheels} motors. Add [[board.motors]] for "
                "each. A wiring draft lists the pins that the sketch uses."
            )
        if not self._has_failed and not self._stepper.has_moved:
            yield from self._standstill(robot_io.time[0], has_motors=bool(wired))

    def _standstill(self, time: float, *, has_motors: bool) -> Iterator[str]:
        """The line is that of the first board that waits for something, or else the main one's."""
        board = next((each for each in self._boards if each.waiting_for()), self._boards[0])
        began_at, awaited = board.tap.turn_began_at, self.waiting_for()
        is_stuck = time - (began_at or 0) >= _LONG_TURN_S
        sentences = ["The motors never moved."]
        if is_stuck and began_at is None:
            sentences.append("The sketch is still in setup().")
        elif is_stuck:
            sentences.append(f"One turn of loop() has lasted since {began_at:.1f} s.")
        if awaited:
            sentences.append(describe_waits(awaited))
        if awaited or (is_stuck and has_motors):
            line = board.whereabouts()
            where = f"{place(shown_path(line.file), line.number)}: " if line else ""
            yield where + " ".join(sentences)


def _is_held_up(board: RunningBoard, time: float) -> bool:
    """Whether it is still in setup(), or in a long turn of loop()."""
    began_at = board.tap.turn_began_at
    return began_at is None or time - began_at >= _LONG_TURN_S
