"""The link between one robot and its program: readings out, commands in."""

from collections.abc import Callable
from typing import Any

from kinebench.core.jit.structs import record
from kinebench.core.live import Orders
from kinebench.core.recording import RAM, WARNING, Event
from kinebench.core.worker.row_buffer import Sink
from kinebench.soccer.programs.interface import Api, make_reader
from kinebench.soccer.programs.mixer import Mixer, make_mix, mixer_for
from kinebench.soccer.programs.prints import Prints
from kinebench.soccer.programs.radio import Radio
from kinebench.soccer.spec.scenario import Scenario
from kinebench.soccer.world.world import World


class RobotIO:
    def __init__(
        self,
        world: World,
        index: int,
        scenario: Scenario,
        sink: Sink,
        plot: Callable[[str, float], None],
        radio: Radio,
        name: str = "",
    ) -> None:
        """`scenario` is the robot's own, and `name` what it goes by in a game."""
        self.scenario, self.name, self.radio = scenario, name, radio
        self.world, self.index, self._sink = world, index, sink
        self.is_replay = world.scenario.question is not None
        self.reports = 0  # that a live run has made, if this is the robot whose cameras it shows
        self.show, self.log = sink.show, sink.add_to_log
        now: memoryview[Any] = world.memory["state"]["time"].data
        self.prints = Prints(lambda: now[0])
        self.keyboards: dict[str, Callable[[str], None]] = {}  # each types into a board's Serial
        self._state = world.data.state.robots[index]
        self._warned: set[str] = set()
        period, pitch = world.data.sensors[index].period, world.scenario
        self.step = float(f"{period * pitch.control_step / pitch.steps_per_control:.14g}")
        readings = world.memory["signals"]["robots"]["readings"][:, index]
        self.cells: memoryview[Any] = readings.view(float).data
        self.time: memoryview[Any] = readings["time"].data  # of the last readings
        commands = world.memory["state"]["robots"]["commands"]
        self.commands: memoryview[Any] = commands[0, index, : scenario.robot.wheel_count].data
        self.read = make_reader(scenario.robot, self.cells, self.step, radio)
        mixer = mixer_for(scenario.robot)
        self.mixer, mix = record(Mixer, mixer), make_mix(mixer)
        self.api = Api(scenario.speed, mix, self._kick, self._dribble, plot, radio.send)

    def warn(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            self._sink.add_event(Event(self.world.time, WARNING, self.name, text))

    def follow(self, orders: Orders) -> None:
        """This is for the robot that a live run's user looks at."""
        self.reports += 1
        for board, text in orders.typed:
            if keyboard := self.keyboards.get(board):
                keyboard(text)

    def report_ram(self, text: str) -> None:
        self._sink.add_event(Event(self.world.time, RAM, self.name, text))

    def _kick(self, on: object = True) -> None:
        """Set the kicker's signal, which stays until it is set again."""
        if on and not self._state.kick_signal:
            self._state.kick_is_due = True
        self._state.kick_signal = bool(on)
        if on and not self.scenario.robot.kicker:
            self.warn("api.kick does nothing, as this robot has no kicker. Add [robot.kicker].")

    def _dribble(self, power: float) -> None:
        """Set the dribbler's power from 0 to 1, which stays until it is set again."""
        try:
            self._state.dribble = min(power, 1.0) if power > 0 else 0.0
        except TypeError:
            raise TypeError(f"api.dribble takes a number, not {power!r:.60}") from None
        if power and not self.scenario.robot.dribbler:
            self.warn(
                "api.dribble does nothing, as this robot has no dribbler. Add [robot.dribbler]."
            )
