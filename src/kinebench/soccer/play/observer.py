"""All that looks into one robot's program: its `watch`, and a replay's question."""

from kinebench.core.worker.row_buffer import MAX_COLUMNS
from kinebench.soccer.play.inspection import Inspection
from kinebench.soccer.programs.language import Act, Program
from kinebench.soccer.programs.plots import MAX_SIGNALS, HeldColumns, Plots
from kinebench.soccer.programs.prints import MAX_SERIES
from kinebench.soccer.programs.robot_io import RobotIO
from kinebench.soccer.programs.source import Source
from kinebench.soccer.programs.watch import Watch


class Observer:
    """With neither, it leaves the program's `act` as it is, and so costs nothing."""

    def __init__(self, robot_io: RobotIO, plots: Plots, source: Source | None) -> None:
        self._world, question = robot_io.world, robot_io.scenario.question
        self._inspection = Inspection(robot_io, question) if question else None
        self._watch = None
        if robot_io.scenario.watch:
            # The trace keeps room for all that the programs themselves may add.
            room = MAX_COLUMNS - plots.count - MAX_SIGNALS * len(self._world.robots) - MAX_SERIES
            prefix = robot_io.name and f"{robot_io.name}_"
            held = HeldColumns(plots, self._world.data.watched, room, prefix)
            self._watch = Watch(robot_io, held, source)
        self._parts = [each for each in (self._watch, self._inspection) if each]
        self._has_started = False

    def attach(self, program: Program) -> None:
        """This comes before the program starts."""
        for each in self._parts:
            each.attach(program)

    def after(self, act: Act) -> Act:
        """The program's `act`, with a look after each call."""
        self._has_started = True
        for each in self._parts:
            act = each.after(act)
        return act

    def detach(self) -> None:
        """This comes before a program that has failed in a game is closed."""
        self._has_started = False
        for each in self._parts:
            each.detach()

    def finish(self, *, has_failed: bool = False) -> None:
        """Only a run that has come to its end shows that a name is unknown."""
        is_whole = self._has_started and not has_failed
        if self._watch and is_whole and self._world.data.rules.is_over and not self._inspection:
            self._watch.finish()
        if self._inspection:
            (self._inspection.finish if is_whole else self._inspection.answer)()
