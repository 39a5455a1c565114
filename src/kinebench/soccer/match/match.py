"""One game: each program drives its robot, and one that fails does not stop the others."""

import math
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from functools import cache

from kinebench.core.files.inputs import Files
from kinebench.core.jit.structs import as_bytes
from kinebench.core.live import Steering
from kinebench.core.terminal import overheard
from kinebench.core.worker.row_buffer import Sink
from kinebench.core.worker.watchdog import Watchdog
from kinebench.soccer.match.game import Game
from kinebench.soccer.match.referee import Referee
from kinebench.soccer.physics.model import FIRST_ROBOT, MAX_ROBOTS
from kinebench.soccer.play.observer import Observer
from kinebench.soccer.play.trial import LOAD_LIMIT_S, take_orders, warm_up
from kinebench.soccer.programs.ball_warnings import ball_warnings
from kinebench.soccer.programs.failures import BadCommandsError
from kinebench.soccer.programs.language import Act, Program
from kinebench.soccer.programs.languages import open_program, steps_per_call
from kinebench.soccer.programs.plots import HeldColumns, Plots
from kinebench.soccer.programs.radio import Radio
from kinebench.soccer.programs.robot_io import RobotIO
from kinebench.soccer.programs.source import Source
from kinebench.soccer.world.world import DRAIN, FLAG, NOT_A_NUMBER, World, compiled_advance

NOBODY = -1  # as the buffer's turn, which otherwise is the step times MAX_ROBOTS, plus the robot
_HANDS_OFF = Steering(0.0, 0.0, 0.0, kicks=False)


class Match:
    def __init__(
        self,
        game: Game,
        seed: int,
        sources: Sequence[Source | None],
        sink: Sink,
        files: Files,
        hangs: Mapping[int, str],
        watchdog: Watchdog | None = None,
    ) -> None:
        """`hangs` has the turns at which earlier tries of this game hung, each with its message."""
        warm_up()  # compiling must not count against a program's time
        self._players, self._seed, self._sources = game.players, seed, sources
        self._hangs, self._sink, self._files = hangs, sink, files
        self._limit = watchdog.limit if watchdog else nullcontext
        shared, own = game.shared_scenario, [each.scenario for each in game.players]
        periods = [steps_per_call(each, shared.dt) for each in own]
        self.world = World(shared, seed, [each.robot for each in own], periods)
        self._turn = sink.buffer["turn"].data
        self._turn[0] = NOBODY
        self._plots = Plots(sink, game.columns)
        self._robot_ios = self._make_robot_ios()
        self._observer = Observer(self._robot_ios[0], self._plots, sources[0])
        self._programs: dict[int, Program] = {}
        self._acts: dict[int, Act] = {}
        self._steering: Steering | None = None
        self._calls = cache(self._calls_for)
        self._referee = Referee(self.world, game.players, seed, sink.add_event)
        sink.add_columns(game.columns)

    def play(self) -> None:
        """A program that cannot be built is refused before the game."""
        try:
            for robot in range(len(self._players)):
                self._open(robot)
            self._referee.begin()
            with self._limit(self.world.scenario.call_limit), overheard(self._overhear):
                self._loop()
            self._observer.finish()
        finally:
            self._turn[0] = NOBODY
            for program in self._programs.values():
                program.close()
            self._robot_ios[0].prints.close()

    def _overhear(self, text: str) -> None:
        if self._turn[0] % MAX_ROBOTS == 0:
            self._robot_ios[0].prints.overhear(text)

    def _loop(self) -> None:
        memory, advance = self.world.memory, compiled_advance()
        world, buffer = as_bytes(memory), as_bytes(self._sink.buffer)
        due, steps, turn = memory["due"].data, memory["state"]["steps"].data, self._turn
        calls, hangs, referee = self._calls, self._hangs, self._referee
        starter = referee.starter
        while True:
            if status := advance(world, buffer):
                if status == FLAG:
                    referee.rule()
                    continue
                if status == NOT_A_NUMBER:
                    robot = self.world.data.at_fault
                    commands = self._robot_ios[robot].commands.tolist()
                    self._fail(robot, BadCommandsError(commands, len(commands)))
                    continue
                if status != DRAIN or not self._drain():
                    return
            first_turn = steps[0] * MAX_ROBOTS
            for robot, act in calls(due[0] & starter.running):
                turn[0] = first_turn + robot
                if hangs and turn[0] in hangs:
                    referee.damage(robot, hangs[turn[0]], for_good=True)
                    continue
                try:
                    act()
                except BaseException as error:
                    self._fail(robot, error)

    def _calls_for(self, robots: int) -> list[tuple[int, Act]]:
        def act_of(robot: int) -> Act:
            if robot == 0 and self._steering:
                return self._steer
            return self._acts.get(robot) or (lambda: self._start(robot))

        return [(n, act_of(n)) for n in range(len(self._players)) if robots >> n & 1]

    def _open(self, robot: int) -> Program:
        if robot not in self._programs:
            source, scenario = self._sources[robot], self._players[robot].scenario
            self._programs[robot] = open_program(source, scenario, self._files)
            if robot == 0:
                self._observer.attach(self._programs[robot])
        return self._programs[robot]

    def _start(self, robot: int) -> None:
        """A program starts at its robot's first call, and afresh at the first after a failure."""
        for text in ball_warnings(self._players[robot].scenario, self._sources[robot]):
            self._robot_ios[robot].warn(text)
        with self._limit(max(LOAD_LIMIT_S, self.world.scenario.call_limit)):
            seed = self._seed * MAX_ROBOTS + robot
            act = self._open(robot).start(self._robot_ios[robot], seed)
        self._acts[robot] = self._observer.after(act) if robot == 0 else act
        self._calls.cache_clear()
        self._acts[robot]()

    def _fail(self, robot: int, error: BaseException) -> None:
        if isinstance(error, KeyboardInterrupt) and not all(self._sources):
            raise error  # in the caller's own process, so this is the caller's Ctrl-C
        program = self._programs.pop(robot)
        failure = program.explain(error, self.world.time)
        if robot == 0:
            self._observer.detach()
        program.close()
        self._acts.pop(robot, None)
        self._calls.cache_clear()
        self._referee.damage(robot, str(failure))

    def _steer(self) -> None:
        """A person drives in the field's axes, as they see it, and cannot start early."""
        assert self._steering
        robot_io = self._robot_ios[0]
        steering = self._steering if 0 in self._referee.starter.playing else _HANDS_OFF
        heading, speed = self.world.data.state.bodies[FIRST_ROBOT].heading, robot_io.api.speed
        cos, sin = speed * math.cos(heading), speed * math.sin(heading)
        ahead, left = cos * steering.x + sin * steering.y, cos * steering.y - sin * steering.x
        for motor, command in enumerate(robot_io.api.mix(ahead, left, steering.turn)):
            robot_io.commands[motor] = command
        robot = robot_io.scenario.robot
        robot_io.api.kick(steering.kicks and robot.kicker)
        robot_io.api.dribble(1.0 if robot.dribbler else 0.0)

    def _drain(self) -> bool:
        own = self._robot_ios[0]
        own.prints.flush()
        if not (orders := take_orders(self._sink, self._plots, self.world)):
            return True
        if not own.reports:
            # A live game's monitor has the first robot's lines. Its recording leaves them out.
            no_series = HeldColumns(self._plots, self.world.data.printed, room=0)
            own.prints.keep(own.log, own.warn, no_series)
        own.follow(orders)
        if bool(orders.steering) != bool(self._steering):
            self._calls.cache_clear()
        self._steering = orders.steering
        for robot, program in self._programs.items() if orders.params else ():
            player, first = self._players[robot], self._players[0]
            if (player.side, player.scenario.controller) == (first.side, first.scenario.controller):
                program.retune(orders.params)
        return not orders.stop

    def _make_robot_ios(self) -> list[RobotIO]:
        world, rules, players = self.world, self.world.scenario.rules, self._players
        radios = [
            Radio(lambda: world.time, rules.message_delay, rules.message_loss, f"{self._seed} {n}")
            for n in range(len(players))
        ]
        robot_ios = []
        for n, (player, radio) in enumerate(zip(players, radios, strict=True)):
            team = (radios[m] for m, each in enumerate(players) if each.side == player.side)
            radio.teammates = [each for each in team if each is not radio]
            plot = self._plots.plotter(f"{player.name}_")
            robot_ios.append(
                RobotIO(world, n, player.scenario, self._sink, plot, radio, player.name)
            )
        return robot_ios
