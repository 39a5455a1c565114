"""The soccer rig in the page."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, Literal

from kinebench.core import catalog
from kinebench.core.live import Live, OnReport
from kinebench.core.settings import Section
from kinebench.soccer.live import LiveRun
from kinebench.soccer.loading import RIG, load_program, load_settings
from kinebench.soccer.match.fixture import Fixture
from kinebench.soccer.match.game import Game
from kinebench.soccer.match.sides import load_side, stock_of
from kinebench.soccer.programs.choice import language_of
from kinebench.soccer.programs.source import Source
from kinebench.soccer.scene import make_scene
from kinebench.soccer.solo import Solo
from kinebench.web.benches import Editable, RunOptions
from kinebench.web.editing import Constant
from kinebench.web.listing import sides
from kinebench.web.requests import request
from kinebench.web.store import digest
from kinebench.web.trials import TrialRow, trial_row
from kinebench.web.tuning import DIALECTS, Dialect

MAX_SLIDERS = 100  # a sketch's libraries may have thousands of numbers; its own come first


class SoccerBench:
    rig = RIG

    def __init__(self, project: Editable) -> None:
        self._project = project
        self._constants: dict[str, Constant] = {}  # as the program has them
        self._inherited: set[str] = set()  # the params of the scenarios that this one extends
        self.code_key = ""
        self.tunables: Mapping[str, float] = {}
        self.scenario, _ = load_settings(catalog.entries("scenarios")["entry"], [])
        self.settings: Section = self.scenario
        self.source: Source | None = None  # None while the program cannot be read

    def validate(self, path: Path) -> None:
        load_settings(path, [])

    def load(self, path: Path) -> None:
        """Reads a sketch, and leaves building it to a run."""
        self.source = None
        self.scenario, documents = load_settings(path, [])
        self.settings, params = self.scenario, self.scenario.params
        self._inherited = {x for x in params for d in documents[:-1] if d.has(("params", x))}
        self.source = load_program(self.scenario, documents)
        assert self.source
        dialect, texts = self._dialect, self.source.files.values()
        found = {each.name: each for text in texts for each in dialect.constants_in(text)}
        offered = set(self.source.constants).difference(*map(dialect.pins_in, texts))
        self._constants = dict(islice((x for x in found.items() if x[0] in offered), MAX_SLIDERS))
        tunables = {name: params.get(name, each.value) for name, each in found.items()}
        self.tunables = tunables if dialect.with_constant else {}
        devices = getattr(self.source, "devices", {}).values()
        self.code_key = digest("".join([*map(dialect.logic_of, texts), *devices]))

    def state(self) -> dict[str, Any]:
        scenario = self.scenario
        robot, ball = scenario.robot, scenario.ball
        # A running sketch cannot take in a new constant, so that counts as a new setting.
        params = {} if self._dialect.with_constant else scenario.params
        settings = replace(scenario, name="", warnings=(), controller=Path(), params=params)
        places = {"x_m": robot.x, "y_m": robot.y, "ball_x_m": ball.x, "ball_y_m": ball.y}
        return {
            "warnings": scenario.warnings,
            "notes": scenario.notes,
            "language": language_of(scenario.controller),
            "is_wired": any(scenario.board.wired_parts()),
            "constants": [
                vars(each) | {"value": scenario.params.get(name, each.value), "written": each.value}
                for name, each in self._constants.items()
            ],
            "settings_key": digest(repr(settings)),
            "scene": make_scene(scenario),
            "start": {"time_s": 0, "heading_deg": math.degrees(robot.heading), **places},
        }

    def set_constant(self, name: str, value: float) -> None:
        if (rewrite := self._dialect.with_constant) and name not in self.scenario.params:
            self._project.rewrite_programs(lambda text: rewrite(text, name, value))
            return
        # Back at the sketch's own number, the sketch has the say again.
        is_own = name in self._constants and self._constants[name].value == value
        is_dropped = is_own and not rewrite and name not in self._inherited
        self._project.change({("params", name): None if is_dropped else value})

    def live(self, options: RunOptions, on_report: OnReport) -> LiveRun:
        if not options.opponent:
            return LiveRun(Solo(self.scenario, options.seed, self.source), on_report)
        own, desk = self.scenario, self._project.desk
        pitch = replace(own, duration=own.rules.game_time)
        with desk.view().in_force():
            stock, teammate = stock_of(pitch), options.teammate
            mates = load_side(desk.path_of(teammate), stock)[-1:] if teammate else ()
            game = Game(pitch, (own, *mates), load_side(desk.path_of(options.opponent), stock))
            run = LiveRun(Fixture(game.checked(), options.seed), on_report)
        run.print("".join(f"Warning: {text}\n" for text in game.warnings))
        return run

    def row_of(self, run: Live) -> TrialRow | None:
        return trial_row(run) if isinstance(run, LiveRun) and isinstance(run.play, Solo) else None

    @request()
    def list_sides(self) -> dict[str, list[str]]:
        return sides(self._project.desk, with_teams=self.scenario.rules.robots > 1)

    @property
    def _dialect(self) -> Dialect:
        return DIALECTS[language_of(self.scenario.controller)]

    @request(changes=True)
    def place(
        self, thing: Literal["robot", "ball"], x: float, y: float, heading: float | None = None
    ) -> None:
        """Set the robot's or the ball's start, to the millimetre and clear of the walls."""
        body = self.scenario.robot if thing == "robot" else self.scenario.ball
        x, y = self.scenario.field.pulled_inside(x, y, body.diameter / 2 + 0.001)
        values = {"x": f"{round(100 * x, 1) + 0:g} cm", "y": f"{round(100 * y, 1) + 0:g} cm"}
        if heading is not None:
            values["heading"] = f"{round(math.remainder(heading, 360))} deg"
        self._project.change({(thing, key): text for key, text in values.items()})
