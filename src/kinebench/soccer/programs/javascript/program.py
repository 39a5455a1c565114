"""A JavaScript program driving a robot, with one call into the engine each control step."""

import random
import struct
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import orjson

from kinebench.core.errors import Failure, shorten
from kinebench.soccer.programs.failures import describe_missing, describe_overrun
from kinebench.soccer.programs.interface import NEEDS, Senses
from kinebench.soccer.programs.javascript.engine import (
    MAX_MEMORY_MB,
    ScriptError,
    as_function,
    new_context,
    own_text,
    read_error,
)
from kinebench.soccer.programs.javascript.outline import outline_of
from kinebench.soccer.programs.javascript.tracer import ScriptTracer
from kinebench.soccer.programs.javascript.variables import ScriptVariables
from kinebench.soccer.programs.mixer import NOTHING
from kinebench.soccer.programs.plots import MAX_NAME_LENGTH, MAX_SIGNALS
from kinebench.soccer.programs.robot_io import RobotIO
from kinebench.soccer.programs.source import Source, shown_path, source_line
from kinebench.soccer.sensors.sensor import Use
from kinebench.soccer.spec.scenario import Scenario
from kinebench.soccer.world.readings import channels_of

MAX_ACTIONS = 1000  # prints and calls of `api`, in one step
MAX_PRINTED = 10_000  # letters in one print
# These readings cross into the engine as numbers, which is faster than as JSON.
_STEP_ARGUMENTS = ("time", "ball_angle", "yaw", "kickoff")


class _NonsenseError(Exception):
    """`control` returned something other than commands."""


class Script:
    def __init__(self, source: Source, scenario: Scenario) -> None:
        self._source = source
        self._outline = outline_of(source.files[source.main])
        self._params = dict(scenario.params)
        # Sooner than the watchdog, which would end the process and could name no line.
        self._time_limit = 0.75 * scenario.call_limit
        self._context = new_context(self._time_limit)
        self._missing = self._action = ""
        self._is_traced = False
        self._variables = ScriptVariables(self._connect_variables)

    def start(self, robot_io: RobotIO, seed: int) -> Callable[[], None]:
        self._robot_io = robot_io
        self._entry = self._context.eval(own_text("runtime.js"))(_setup(robot_io, seed))
        api = robot_io.api
        self._handlers: dict[str, Callable[..., None]] = {"print": print, "miss": self._miss}
        self._handlers |= {name: getattr(api, name) for name in ("plot", "kick", "dribble", "send")}
        self._load()
        variables, read, carry_out = self._variables, robot_io.read, self._carry_out
        variables.step = self._entry("step")
        pack, buffer = struct.Struct(f"{robot_io.mixer.count}d").pack_into, robot_io.commands
        present = (each.name for each in channels_of(robot_io.scenario.robot, Use.PROGRAM))
        names = ["messages", *(name for name in present if name not in _STEP_ARGUMENTS)]

        def act() -> None:
            self._senses = s = read()
            others = _as_json(s, names) if len(names) > 1 or s.messages else None
            answer = variables.step(s.time, s.ball_angle, s.yaw, s.kickoff, others)
            commands, actions = orjson.loads(answer)
            if actions:
                carry_out(actions)
            if type(commands) is str:
                raise _NonsenseError(commands)
            pack(buffer, 0, *commands)

        return act

    def variables(self) -> ScriptVariables:
        return self._variables

    def tracers(self) -> dict[str, ScriptTracer]:
        self._is_traced = True
        return {"": ScriptTracer(self._source.main, self._outline, self._context, self._time_limit)}

    def retune(self, values: Mapping[str, float]) -> None:
        self._params |= values
        if self._outline.defines_control:
            self._entry("runInFile")(self._outline.retuning(values, self._params))
        else:
            self._load()

    def explain(self, error: BaseException, time: float) -> Failure:
        failed_action = self._action
        loop_line, return_line = self._last_call()
        thrown = read_error(error)
        message, line = shorten(thrown.text, 500), thrown.line
        if isinstance(error, _NonsenseError):
            count = self._robot_io.mixer.count
            example = f"such as [{', '.join('0' * count)}] or api.mix(0, 0, 0)"
            message = f"control returned {error}. Return {count} numbers from -1 to 1, {example}."
            line = return_line or None
        elif not isinstance(error, ScriptError):  # from an action, after the call had returned
            line = self._outline.line_of(failed_action)
        elif message == "InternalError: interrupted":
            message, line = describe_overrun(self._time_limit), loop_line or line
        elif message in ("InternalError: out of memory", "null"):  # null: no room for an error
            message = f"the program needs over {MAX_MEMORY_MB} MB of memory. Keep less in it."
            line = line or loop_line or None
        elif message.startswith("RangeError: Maximum call stack"):
            message += ". Does a function call itself without end?"
        elif message.startswith("TypeError") and message.endswith("of null"):
            message += ". Is it s.ballAngle? That is null while the ball is lost."
        is_misuse = isinstance(error, _NonsenseError) or thrown.text.startswith("TypeError")
        if self._missing and is_misuse:
            message = f"{message.removesuffix('.')}. Note that {self._missing}"
        code = source_line(self._outline.text, line)
        return Failure(f"at {time:g} s, {message}", str(shown_path(self._source.main)), line, code)

    def close(self) -> None:
        """Free the engine now: `_handlers` refers to this, so it would wait for a collection."""
        vars(self).clear()

    def _connect_variables(self) -> Any:
        names = orjson.dumps(self._outline.variable_names()).decode()
        return self._entry("connect")(self._context.eval(own_text("variables.js")), names)

    def _load(self) -> None:
        defines_control = self._outline.defines_control
        text = self._outline.runnable(self._params, is_traced=self._is_traced)
        code = as_function(text, defines_control=defines_control)
        self._entry("useFile" if defines_control else "useBody")(self._context.eval(code))

    def _carry_out(self, actions: list[list[Any]]) -> None:
        for self._action, *arguments in actions:
            self._handlers[self._action](*arguments)

    def _miss(self, label: str, name: str) -> None:
        owner = self._senses if label == "s" else self._robot_io.api
        plain = "".join(f"_{x.lower()}" if x.isupper() else x for x in shorten(name))
        is_optional = label == "s" and plain in NEEDS
        self._missing = describe_missing(owner, plain if is_optional else shorten(name))
        self._robot_io.warn(f"{shown_path(self._source.main)}: {self._missing}")

    def _last_call(self) -> tuple[int, int]:
        """The last loop and return of the failed call. What it printed is printed now."""
        self._context.set_memory_limit(2 * MAX_MEMORY_MB * 2**20)
        with suppress(ScriptError, ValueError, TypeError):
            loop_line, return_line, actions = orjson.loads(self._entry("lastCall")())
            self._carry_out([action for action in actions if action[0] in ("print", "miss")])
            return int(loop_line), int(return_line)
        return 0, 0


def _as_json(s: Senses, names: list[str]) -> str:
    return orjson.dumps({name: getattr(s, name) for name in names}).decode()


def _setup(robot_io: RobotIO, seed: int) -> str:
    mixer, generator = robot_io.mixer, random.Random(seed)
    wheels = range(mixer.count)
    setup = {
        "speed": robot_io.api.speed,
        "dt": robot_io.step,
        "seed": [generator.getrandbits(31) for _ in range(4)],
        "limits": {
            "actions": MAX_ACTIONS,
            "letters": MAX_PRINTED,
            "signals": MAX_SIGNALS,
            "name": MAX_NAME_LENGTH,
        },
        "mixer": {
            "perVx": [mixer.per_vx[i] for i in wheels],
            "perVy": [mixer.per_vy[i] for i in wheels],
            "perOmega": mixer.per_omega,
            "reach": mixer.reach,
            "deadZone": mixer.dead_zone,
            "nothing": NOTHING,
        },
    }
    return orjson.dumps(setup).decode()
