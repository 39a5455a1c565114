"""One trial: a program drives its robot until the time is up."""

from contextlib import closing, nullcontext
from functools import partial

from kinebench.core.errors import Failure, InputError
from kinebench.core.files.inputs import Files
from kinebench.core.jit.structs import as_bytes
from kinebench.core.live import Orders
from kinebench.core.terminal import overheard
from kinebench.core.worker.row_buffer import Sink
from kinebench.core.worker.watchdog import Watchdog
from kinebench.soccer.play.observer import Observer
from kinebench.soccer.programs.ball_warnings import ball_warnings
from kinebench.soccer.programs.failures import BadCommandsError
from kinebench.soccer.programs.language import Act, HasLoop, Loop, Program
from kinebench.soccer.programs.languages import open_program, steps_per_call
from kinebench.soccer.programs.mixer import compiled_mix
from kinebench.soccer.programs.plots import HeldColumns, Plots
from kinebench.soccer.programs.prints import MAX_SERIES
from kinebench.soccer.programs.radio import Radio
from kinebench.soccer.programs.robot_io import RobotIO
from kinebench.soccer.programs.source import Source
from kinebench.soccer.spec.scenario import Scenario
from kinebench.soccer.world.trace import columns
from kinebench.soccer.world.world import DRAIN, NOT_A_NUMBER, World, compiled_advance

# Loading may import large libraries, so it gets longer than a call.
LOAD_LIMIT_S = 10.0


def warm_up(*_: object) -> None:
    compiled_advance()
    compiled_mix()


def take_orders(sink: Sink, plots: Plots, world: World) -> Orders | None:
    """Hand over the rows. If orders come back, follow those that concern the world."""
    orders: Orders | None = sink.drain()
    plots.clear()
    if orders:
        world.pause_at(orders.until)
        if orders.ball_at:
            world.hold_ball(*orders.ball_at)
        if not orders.holds_ball:
            world.release_ball()
    return orders


class Trial:
    def __init__(
        self, scenario: Scenario, seed: int, sink: Sink, source: Source | None = None
    ) -> None:
        """Set up the world, and record its first row."""
        self.world = world = World(scenario, seed, periods=[steps_per_call(scenario, scenario.dt)])
        self._sink, self._seed = sink, seed
        names = columns(world.robots)
        self._plots = Plots(sink, names)
        radio = Radio(lambda: world.time)
        self.robot_io = RobotIO(world, 0, scenario, sink, self._plots.plotter(), radio)
        for text in ball_warnings(scenario, source):
            self.robot_io.warn(text)
        self._observer = Observer(self.robot_io, self._plots, source)
        sink.add_columns(names)
        compiled_advance()(world.memory, sink.buffer)

    def play(self, program: Program, watchdog: Watchdog | None = None) -> None:
        """What the program raises passes through."""
        limit = watchdog.limit if watchdog else nullcontext
        robot_io, prints, world = self.robot_io, self.robot_io.prints, self.world
        series = HeldColumns(self._plots, world.data.printed, MAX_SERIES)
        prints.keep(robot_io.log, robot_io.warn, series)
        with limit(max(LOAD_LIMIT_S, world.scenario.call_limit)):
            act = program.start(robot_io, self._seed)
        with limit(world.scenario.call_limit):
            observed = self._observer.after(act)
            if observed is act and isinstance(program, HasLoop):
                self._play(program.loop(self._sink.buffer), program)
            else:
                self._play(partial(self._loop, observed), program)

    def play_to_end(
        self, program: Program, watchdog: Watchdog | None = None
    ) -> tuple[Failure | None, BaseException | None]:
        """Play, and keep what is printed. A failure comes with its cause."""
        prints = self.robot_io.prints
        self._observer.attach(program)
        with closing(prints), overheard(prints.overhear):
            try:
                self.play(program, watchdog)
            except BaseException as error:
                # In the caller's own process, Ctrl-C is the caller's, and an InputError its code's.
                if isinstance(error, InputError) if watchdog else not isinstance(error, Exception):
                    raise
                failure = program.explain(error, self.world.time)
                self._observer.finish(has_failed=True)
                return failure, error
        self._observer.finish()
        return None, None

    def _loop(self, act: Act) -> int:
        world, buffer = as_bytes(self.world.memory), as_bytes(self._sink.buffer)
        advance = compiled_advance()
        while True:
            act()
            if status := advance(world, buffer):
                return status

    def _play(self, loop: Loop, program: Program) -> None:
        while (status := loop()) == DRAIN:
            self.robot_io.prints.flush()
            if orders := take_orders(self._sink, self._plots, self.world):
                self.robot_io.follow(orders)
                if orders.stop:
                    return
                if orders.params:
                    program.retune(orders.params)
        if status == NOT_A_NUMBER:
            commands = self.robot_io.commands.tolist()
            raise BadCommandsError(commands, len(commands))


def play_source(
    scenario: Scenario,
    seed: int,
    source: Source,
    until: float,
    sink: Sink,
    watchdog: Watchdog,
    files: Files,
) -> Failure | None:
    """A worker's job: play a program from its files, and at `until` ask for orders."""
    with closing(open_program(source, scenario, files)) as program:
        trial = Trial(scenario, seed, sink, source)
        trial.world.pause_at(until)
        return trial.play_to_end(program, watchdog)[0]
