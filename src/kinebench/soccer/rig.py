"""The soccer rig, as commands, studies and fits see it."""

import tomllib
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from kinebench.core.config import catalog
from kinebench.core.config.document import FORMAT, Document, options_document, parse_document
from kinebench.core.config.layers import apply
from kinebench.core.config.settings import Setting, declarations, walk
from kinebench.core.config.toml_editor import with_key
from kinebench.core.config.toml_writer import to_toml
from kinebench.core.constant import Constant
from kinebench.core.files.inputs import Files, Request
from kinebench.core.files.paths import seen_from
from kinebench.core.recording import Outcome
from kinebench.core.rig import BAD, GOOD, PARAMS, Held, Measure, Opponent, Rig, Statistics, Tunable
from kinebench.soccer.loader import league_scenario, load_scenario
from kinebench.soccer.match.game import BLUE, Game, against, side_name
from kinebench.soccer.match.sides import load_side
from kinebench.soccer.match.simulation import GameSimulation
from kinebench.soccer.play.runner import Simulation, run, run_in_a_row
from kinebench.soccer.play.simulation import TrialSimulation
from kinebench.soccer.programs.languages import named_files, read_program
from kinebench.soccer.spec.conditions import fitted_alternatives, usual_battery, usual_ranges
from kinebench.soccer.spec.controller import controller_name
from kinebench.soccer.spec.scenario import Scenario
from kinebench.soccer.spec.starts import START_KEYS, with_drawn_start
from kinebench.soccer.statistics import statistics_of

T = TypeVar("T")

MAX_NAMED_BYTES = 20_000_000
_OPPONENT_FAILED = "the opponent's program failed in some trials. A match against it shows why."


class SoccerRig(Rig[Scenario]):
    """It plays games too. In those, the side under study is blue."""

    noun = "a soccer scenario"
    constants_table = "params"
    is_noisy = True
    subject = "controller"
    usual_score = "goals - own_goals"
    bench = "kinebench.web.soccer.bench:SoccerBench"
    fit_target = "kinebench.calibration.soccer.target:SoccerTarget"
    measures: ClassVar = {
        "goals": Measure("Goals", GOOD, jump=1),
        "own_goals": Measure("Own goals", BAD, jump=1),
        "first_contact_s": Measure("First contact, s", BAD),
        "contacts": Measure("Contacts", jump=1),
        "kicks": Measure("Kicks", jump=1),
        "wall_hits": Measure("Wall hits", BAD, jump=8),  # a trapped robot hits again and again
        "path_m": Measure("Path, m"),
        "mean_slip_mps": Measure("Slip, m/s", BAD),
        "simulated_s": Measure("Time, s"),
    }

    def load(self, source: Path | Scenario, options: Sequence[Document], files: Files) -> Scenario:
        return load_scenario(source, options, files)

    def play(self, spec: Scenario | Game, seed: int, files: Files) -> Outcome:
        return run(simulation_of(spec, seed, files), files)

    def play_all(
        self, plays: Sequence[tuple[Scenario, int]], keep: Callable[[Outcome], T], files: Files
    ) -> list[T]:
        """Lone trials of files go to a worker together, which so never waits for this process."""
        kept = []
        are_files = (isinstance(x, Scenario) and not self.needs_this_process(x) for x, _ in plays)
        if len(plays) > 1 and all(are_files):
            trials = [
                TrialSimulation(spec, seed, read_program(spec, files)) for spec, seed in plays
            ]
            kept = run_in_a_row(trials, keep, files)
        return kept + super().play_all(plays[len(kept) :], keep, files)

    def needs_this_process(self, spec: Scenario | Game) -> bool:
        return any(not isinstance(each.controller, Path) for each in _with_programs(spec))

    def read_ahead(self, spec: Scenario | Game, files: Files) -> dict[Path, str]:
        """The files that programs name are read too, since compiled code opens files unseen."""
        texts: dict[Path, str] = {}
        for scenario in _with_programs(spec):
            texts |= source.all_texts() if (source := read_program(scenario, files)) else {}
        for path in named_files(texts):
            files.answer(Request("stat", str(path)))
            if path.stat().st_size <= MAX_NAMED_BYTES:
                files.answer(Request("read", str(path)))
        return texts

    def documents(self, spec: Scenario) -> list[Document]:
        text, program = to_toml(spec, spec.rig), spec.controller
        if not isinstance(program, Path):
            text = with_key(text, ("controller",), None)
        elif not program.is_relative_to(catalog.ROOT):
            text = with_key(text, ("controller",), seen_from(Path(), program))
        return [parse_document(text, Path())]

    def starter_text(self, example: Path) -> str:
        """A scenario need only say what differs."""
        return f'format = {FORMAT}\nrig = "soccer"\nextends = "{catalog.name_of(example)}"\n'

    def setting_names(self, spec: Scenario) -> Collection[str]:
        return declarations(Scenario)

    def has_constant(self, spec: Scenario, name: str, files: Files) -> bool:
        source = read_program(spec, files)
        return source is not None and name in source.constants

    def tunable(self, spec: Scenario, key: str, files: Files) -> Tunable:
        if key.startswith(PARAMS):
            return _constant(spec, key.removeprefix(PARAMS), files)
        declared = dict(walk(Scenario)).get(tuple(key.split(".")))
        value: Any = tomllib.loads(to_toml(spec, spec.rig))
        for part in key.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        is_whole = isinstance(declared, Setting) and getattr(declared.type, "whole", False)
        return Tunable(is_whole, unchanged=value)

    def subject_name(self, spec: Scenario) -> str:
        return controller_name(spec.controller)

    def measure(self, name: str) -> Measure:
        named = name.replace("_blue_goals", "_goals").replace("_yellow_goals", "_own_goals")
        return super().measure(named)

    def statistics(
        self, outcome: Any, wanted: Collection[tuple[str, str]]
    ) -> dict[str, Statistics]:
        return {column: statistics_of(outcome.trace, column) for _, column in wanted}

    def trial_notes(self, outcome: Any) -> dict[str, Any]:
        """In a game, a program that fails is a damaged robot."""
        if "path_m" in outcome.summary:
            start = outcome.trace["ball_x_m"][0], outcome.trace["ball_y_m"][0]
            return {"ball": [*start, _first_goal_s(outcome)]}
        damages = [each for each in outcome.events if each.kind == "damaged"]
        own = [each.text for each in damages if each.who.startswith(BLUE)]
        warnings = outcome.summary["warnings"] + [_OPPONENT_FAILED] * (len(own) < len(damages))
        return {"warnings": warnings} | ({"error": own[0]} if own else {})

    def trial(
        self, spec: Scenario, drawn: Document, seed: int, held: Held, files: Files
    ) -> Scenario:
        return with_drawn_start(apply(spec, drawn, files), seed, [*filter(held, START_KEYS)])

    def robust(self, spec: Scenario) -> tuple[Scenario, dict[str, tuple[float, float, str]]]:
        battery = options_document("robust", usual_battery(spec))
        return apply(spec, battery, Files()), usual_ranges(spec)

    def alternatives(self, spec: Scenario, files: Files) -> list[dict[str, object]]:
        return fitted_alternatives(spec, files)

    def opponent(self, spec: Scenario, side: object, files: Files) -> Opponent:
        robots = load_side(side, league_scenario(spec), [], files)
        return Opponent(side_name(robots), partial(against, opponents=robots))


SOCCER = SoccerRig()


def simulation_of(spec: Scenario | Game, seed: int, files: Files) -> Simulation:
    if isinstance(spec, Game):
        return GameSimulation(spec, seed, files)
    return TrialSimulation(spec, seed, read_program(spec, files))


def _with_programs(spec: Scenario | Game) -> tuple[Scenario, ...]:
    return (spec,) if isinstance(spec, Scenario) else (*spec.blue, *spec.yellow)


def _first_goal_s(outcome: Any) -> float | None:
    """It is negative for an own goal. After either, the ball is no longer where it started."""
    first = next((each for each in outcome.events if each.kind in ("goal", "own_goal")), None)
    return first and (first.time_s if first.kind == "goal" else -first.time_s)


def _constant(scenario: Scenario, name: str, files: Files) -> Tunable:
    source = read_program(scenario, files)
    own = (source and source.constants.get(name)) or Constant(name, None)
    if name in scenario.params:
        return Tunable(own.is_whole, scenario.params[name], scenario.params[name])
    return Tunable(own.is_whole, own.value, own.value if own.is_assigned_once else None)
