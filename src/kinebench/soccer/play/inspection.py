"""Answers a question about one robot's program, while a replay runs it."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from kinebench.core.errors import InputError, place
from kinebench.core.inspection import SAME_S, Line, Moment, Question, Transfer
from kinebench.soccer.programs.conditions import Condition
from kinebench.soccer.programs.language import Act, Program
from kinebench.soccer.programs.robot_io import RobotIO
from kinebench.soccer.programs.source import shown_path
from kinebench.soccer.programs.tracer import Tracer
from kinebench.soccer.programs.value_tree import named_node, value_tree

MAX_TRANSFERS = 2000  # the latest are kept
MAX_SPANS = 10_000  # likewise


class Inspection:
    def __init__(self, robot_io: RobotIO, question: Question) -> None:
        self._robot_io, self._question = robot_io, question
        scenario, stop = robot_io.world.scenario, question.stop_when
        self._condition = Condition(stop) if isinstance(stop, str) else None
        end = min(question.at, scenario.duration)
        if question.stepped_at is not None:
            end = question.stepped_at + robot_io.step
        self._last_step_from = end - max(scenario.control_step, robot_io.step) - SAME_S
        self._wires_from = end - question.wires_s - SAME_S if question.wires_s else math.inf
        self._tracers: Mapping[str, Tracer] = {}
        self._lines: set[Line] = set()
        self._ever_ran: set[Line] = set()
        self._ran: set[Line] = set()
        self._transfers: deque[Transfer] = deque(maxlen=MAX_TRANSFERS)
        self._times: deque[tuple[float, float]] = deque(maxlen=MAX_SPANS)
        self._has_held = False
        self._last_line: Line | None = None
        self._board = ""  # at which it stops, and whose calls come first
        self._moment: Moment | None = None  # where it has stopped
        self._program: Program | None = None

    def attach(self, program: Program) -> None:
        self._program, self._tracers = program, program.tracers()
        self._lines = set().union(*(each.lines() for each in self._tracers.values()))
        for line in (self._question.stop_when, self._question.times_of):
            if isinstance(line, Line) and line not in self._lines:
                raise _no_code(line, self._lines)

    def detach(self) -> None:
        """In a game, a program that has failed is closed."""
        self._take(math.nan)
        self._program, self._tracers = None, {}

    def after(self, act: Act) -> Act:
        assert self._program
        self._variables = self._program.variables()
        if self._condition:
            self._condition.attach(self._variables)
        question, clock = self._question, self._robot_io.time
        is_busy = question.stop_when or question.times_of
        quiet_until = -1.0 if is_busy else min(self._last_step_from, self._wires_from)
        self._take(0.0)  # the lines that have run as it was loaded

        def act_and_look() -> None:
            if clock[0] < quiet_until:
                act()
            else:
                self._act(act, clock[0])

        return act_and_look

    def finish(self) -> None:
        if self._condition and self._program and not self._moment:
            self._condition.require_names()
        self.answer()

    def answer(self) -> None:
        self._robot_io.log(self._moment or self._snapshot(self._robot_io.world.time))

    def _act(self, act: Act, time: float) -> None:
        question = self._question
        if self._last_step_from <= time:
            self._take(math.nan)
            self._ran, self._last_step_from = set(), math.inf
        if self._wires_from <= time:
            self._wires_from = math.inf
            for tracer in self._tracers.values():
                tracer.listen(self._transfers.append)
        is_stepped = question.stepped_at is not None and time == question.stepped_at
        for board, tracer in self._tracers.items() if is_stepped else ():
            tracer.step_through(partial(self._on_line, board))
        act()
        ran = self._take(time)
        if self._moment or (self._is_due(ran) and time >= question.after - SAME_S):
            self._moment = self._moment or self._stop(time)
            self._robot_io.world.data.rules.is_over = True

    def _on_line(self, board: str, line: Line) -> None:
        if not self._condition:
            self._board = board
        if self._is_due({line}):
            self._moment = self._stop(self._robot_io.time[0])
            for tracer in self._tracers.values():
                tracer.step_through(None)
        self._last_line, self._board = line, board

    def _is_due(self, lines: set[Line]) -> bool:
        """A condition stops the replay when it turns true."""
        if not self._condition:
            return self._question.stop_when in lines
        had_held, self._has_held = self._has_held, self._condition.holds()
        return self._has_held and not had_held

    def _stop(self, time: float) -> Moment:
        cause = self._last_line if self._condition else None
        return replace(self._snapshot(time), has_stopped=True, cause=cause)

    def _take(self, time: float) -> set[Line]:
        """The lines that have run since the last call, in the step that began at this time."""
        ran = set[Line]().union(*(each.take() for each in self._tracers.values()))
        self._ever_ran |= ran
        self._ran |= ran
        if self._question.times_of in ran and not math.isnan(time):
            is_joined = self._times and self._times[-1][1] >= time - SAME_S
            start = self._times.pop()[0] if is_joined else time
            self._times.append((round(start, 9), round(time + self._robot_io.step, 9)))
        return ran

    def _snapshot(self, time: float) -> Moment:
        if not self._program:
            return Moment(
                time, never_ran=sorted(self._lines - self._ever_ran), times=[*self._times]
            )
        self._take(self._robot_io.time[0])
        variables = self._program.variables()
        tracers = sorted(self._tracers.items(), key=lambda each: each[0] != self._board)
        for _, tracer in tracers:
            tracer.flush()
        return Moment(
            round(time, 9),
            values=value_tree(variables),
            named={name: named_node(variables, name) for name in self._question.names},
            ran=sorted(self._ran),
            never_ran=sorted(self._lines - self._ever_ran),
            calls={board: calls for board, each in tracers if (calls := each.calls())},
            loops={board: loop for board, each in tracers if (loop := each.loop_time())},
            transfers=sorted(self._transfers, key=lambda each: each.time_s),
            times=[*self._times],
        )


def _no_code(line: Line, lines: set[Line]) -> InputError:
    others = [each.number for each in lines if each.file == line.file]
    near = min(others, key=lambda number: (abs(number - line.number), -number), default=None)
    fault = f"{place(shown_path(line.file), line.number)} has no code that runs."
    mend = f"The nearest that has some is {near}."
    return InputError(f"{fault} {mend}" if near else fault)
