"""A robot on a stand: its firmware runs and its sensors work, but its wheels are in the air."""

import io
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinebench.arduino.runtime.program import Sketch
from kinebench.arduino.runtime.usage import PinUse
from kinebench.arduino.wiring.basics import stand_draft
from kinebench.arduino.wiring.probe import MAX_PINS, Probe
from kinebench.arduino.wiring.survey import FLOOR, Bank, Input, Survey
from kinebench.arduino.wiring.watchdog import breaking_hangs
from kinebench.arduino.wiring.workshop import BALL_DISTANCE_M, Workshop
from kinebench.core.errors import Failure, InputError
from kinebench.core.files.inputs import Files
from kinebench.core.worker.row_buffer import RowBuffer, TraceSink
from kinebench.soccer.physics.model import FIRST_ROBOT, MAX_WHEELS
from kinebench.soccer.play.trial import Trial
from kinebench.soccer.programs.source import Source
from kinebench.soccer.spec.scenario import Scenario
from kinebench.soccer.world.world import compiled_advance

Levels = Mapping[Bank, str]  # the one that means yes, for each bank
Sample = NDArray[np.float32]  # each board's duties, and then the commands of motors on a bus
_TURN_RATE = 200.0  # degrees a second, which is within a gyro's smallest range
_RESTS = {"high": (0.02, 0.98), "low": (0.98, 0.02)}  # idle and lit, far from any threshold
_PAUSE_S = 1.3  # a sketch that polls a pin reads it more often than this
_READ = re.compile(r"(?:(.+?:\d+): )?(?:on the board (.+): )?reads pin (\d+)")


class Output(NamedTuple):
    board: int
    pin: int

    @property
    def column(self) -> int:
        return self.board * MAX_PINS + self.pin


class Run:
    """A draft's robot, a step at a time. What its sketches print is dropped."""

    def __init__(self, scenario: Scenario, sketch: Sketch) -> None:
        self.sketch = sketch
        self.failure: Failure | None = None
        self.sink = TraceSink(np.zeros(1, RowBuffer.dtype), 0, ())
        self.trial = Trial(scenario, 0, self.sink)
        self.world, self._advance = self.trial.world, compiled_advance()
        self.body = self.world.data.state.bodies[FIRST_ROBOT]
        self.step_s = self.trial.robot_io.step

    def start(self) -> None:
        try:
            self._act = self.sketch.start(self.trial.robot_io, 0)
        except Exception as error:
            self._fail(error)

    def act(self) -> None:
        """After a failure the world goes on, and the boards stand still."""
        if not self.failure:
            try:
                self._act()
            except Exception as error:
                self._fail(error)

    def advance(self) -> None:
        if self._advance(self.world.memory, self.sink.buffer):
            self.sink.buffer["rows"] = self.sink.buffer["event_count"] = 0

    def _fail(self, error: Exception) -> None:
        if isinstance(error, InputError):
            raise error
        self.failure = self.sketch.explain(error, self.world.time)


@contextmanager
def running(scenario: Scenario, source: Source, files: Files) -> Iterator[Run]:
    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(io.StringIO()))
        stack.enter_context(redirect_stderr(io.StringIO()))
        run = Run(scenario, stack.enter_context(closing(Sketch(source, scenario, files))))
        if any(device.is_script for device in scenario.board.devices):
            stack.enter_context(breaking_hangs(lambda: run.world.time, scenario.call_limit))
        yield run


class Stand:
    def __init__(self, run: Run, boards: Sequence[Survey], *, is_slowed: bool) -> None:
        self._run, self._boards = run, boards
        self._probes = [
            Probe(x, survey.converters(), is_slowed=is_slowed)
            for x, survey in zip(run.sketch.boards, boards, strict=True)
        ]
        self._heading = self._bearing = 0.0
        self.settled_at = 0.0  # when a sketch last used something new
        self.progress = 0  # how much the sketches have used
        self._read_at: dict[int, float] = {}  # of the main board's pins
        self._resumed: set[int] = set()
        run.world.take_off(0)
        run.start()

    @property
    def time(self) -> float:
        return self._run.world.time

    @property
    def failure(self) -> Failure | None:
        return self._run.failure

    @property
    def is_in_setup(self) -> bool:
        return any(x.tap.turn_began_at is None for x in self._run.sketch.boards)

    @property
    def has_read(self) -> bool:
        """Whether the main sketch has looked at a pin or a port."""
        usage = self._run.sketch.usage
        return bool(usage.pins_read_at) or any(x.read for x in usage.ports.values())

    def rest(self, levels: Levels) -> None:
        """No sensor of these banks sees anything."""
        for bank, level in levels.items():
            is_floor = bank.role == FLOOR and bank.is_analog
            stated = self._boards[bank.board].line_levels() if is_floor else None
            for pin, selects in zip(bank.pins, bank.selects, strict=True):
                self._probes[bank.board].rest(pin, *(stated or _RESTS[level]), selects)

    def light(self, *lit: tuple[Bank, Input], duty: float | None = None) -> None:
        """These sensors see something, and no others."""
        for probe in self._probes:
            probe.darken()
        for n, (bank, (pin, channel)) in enumerate(lit):
            # A sketch that looks once sees a level, and one that times edges sees a pulse.
            # Widths may be compared, so a bank's first sensor has the longest.
            width = 0.25 if any(x == bank for x, _ in lit[:n]) else 0.4
            usual = 1.0 if bank.is_analog else width if bank.is_timed else 0.9
            self._probes[bank.board].light(pin, channel, duty or usual)

    def show_ball(self, bearing: float) -> None:
        """For a camera or a seeker. The ball keeps this bearing as the robot turns."""
        self._bearing = bearing
        self._place()

    def turn_to(self, heading: float) -> None:
        most = _TURN_RATE * self._run.step_s
        while self._heading != heading:
            self._heading = min(max(heading, self._heading - most), self._heading + most)
            self._place()
            self._step()

    def wait(self, seconds: float) -> None:
        for _ in range(round(seconds / self._run.step_s)):
            self._step()

    def samples(self, seconds: float) -> Sample:
        rows = []
        for _ in range(max(round(seconds / self._run.step_s), 1)):
            commands = self._step()
            rows.append(np.concatenate([*(x.outputs for x in self._probes), commands]))
        return np.array(rows, np.float32)

    def response(self, seconds: float) -> Sample:
        """The outputs in the most typical of the last steps, once they have had time to settle."""
        self.wait(seconds * 2 / 3)
        rows = self.samples(seconds / 3)
        moving = rows[:, np.ptp(rows, axis=0) > 0]
        typical: Sample = rows[np.abs(moving - np.median(moving, axis=0)).sum(axis=1).argmin()]
        return typical

    def learn(self, *, with_traffic: bool = True) -> bool:
        """Add what the sketches have done to their surveys. True if they have used more."""
        by_name, progress = {each.name: each for each in self._boards}, 0
        for event in self._run.sink.events:
            if read := _READ.fullmatch(event.text):
                by_name[read[2] or ""].lines.setdefault(int(read[3]), Path(read[1] or "").name)
        self._run.sink.events.clear()
        for survey, board, probe in zip(
            self._boards, self._run.sketch.boards, self._probes, strict=True
        ):
            usage = board.usage
            if 0x29 in usage.addresses and 0x29 not in survey.usage.addresses:
                survey.written_before_i2c = {
                    x for x, y in usage.pins.items() if PinUse.WRITTEN in y
                }
            survey.usage = survey.usage.merged(usage)
            events = probe.take_events()
            survey.traffic.add(events if with_traffic else [])
            progress += sum(map(len, usage.pins.values())) + len(usage.addresses)
            progress += len(usage.can_ids) + sum(x.read + x.written for x in usage.ports.values())
        is_news, self.progress = progress > self.progress, progress
        self.settled_at = self.time if self._has_resumed() or is_news else self.settled_at
        return is_news

    def _has_resumed(self) -> bool:
        """A button may be read once at power-on, and only be waited for after a long start-up."""
        before, self._read_at = self._read_at, dict(self._run.sketch.usage.pins_read_at)
        pins = {x for x in before.keys() - self._resumed if self._read_at[x] > before[x] + _PAUSE_S}
        self._resumed |= pins
        return bool(pins)

    def _place(self) -> None:
        self._run.body.heading = math.radians(self._heading)
        angle = math.radians(self._heading + self._bearing)
        self._run.world.hold_ball(
            BALL_DISTANCE_M * math.cos(angle), BALL_DISTANCE_M * math.sin(angle)
        )

    def _step(self) -> list[float]:
        self._run.act()
        commands = self._run.trial.robot_io.commands.tolist()
        self._run.advance()
        return [*commands, *[0.0] * (MAX_WHEELS - len(commands))]


@contextmanager
def on_stand(
    boards: Sequence[Survey], workshop: Workshop, *, is_slowed: bool = True
) -> Iterator[Stand]:
    draft = stand_draft(boards, workshop.interview())
    with running(*workshop.load(draft), workshop.files) as run:
        yield Stand(run, boards, is_slowed=is_slowed)
