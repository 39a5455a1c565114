"""Which of a folder's other sketches are built and run, as they may be the robot's helpers."""

import math
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from kinebench.arduino.helpers import on_board
from kinebench.arduino.wiring.boards import survey_board
from kinebench.arduino.wiring.cameras import Script
from kinebench.arduino.wiring.chips import CHIPS
from kinebench.arduino.wiring.drivers import named_drivers
from kinebench.arduino.wiring.folder import SketchFile, likely_mains, unique
from kinebench.arduino.wiring.links import NOTHING, End, offers_for, open_ends, topics_of
from kinebench.arduino.wiring.survey import Survey
from kinebench.arduino.wiring.wires import WIRES, signal_inputs
from kinebench.arduino.wiring.workshop import Workshop
from kinebench.core.errors import Failure, InputError
from kinebench.soccer.physics.model import MAX_WHEELS
from kinebench.soccer.programs.source import shown_path

_TAKEN_NAMES = {"blue", "yellow", NOTHING, *CHIPS}
_MAX_HELPERS, _MAX_ON_PINS = 5, 2  # each costs a build


@dataclass
class Helpers:
    built: list[Survey] = field(default_factory=list)
    spare: dict[str, SketchFile] = field(default_factory=dict)  # the user may still name these
    faults: list[Failure] = field(default_factory=list)


def find_helpers(
    main: Survey,
    chosen: SketchFile,
    sketches: list[SketchFile],
    scripts: list[Script],
    workshop: Workshop,
    progress: Callable[[float, str], None],
) -> Helpers:
    """One that lies further off is built only for a link that no nearer one suits."""
    others, ends = [x for x in sketches if x is not chosen], open_ends(main)
    others.sort(key=lambda x: (x.is_old, -_shared(x, chosen), len(x.home.parts)))
    names = unique([x.name for x in others], {*_TAKEN_NAMES, *(x.name for x in scripts)})
    found = Helpers(spare=dict(zip(names, others, strict=True)))
    name_of = {sketch.path: name for name, sketch in found.spare.items()}

    def build(sketch: SketchFile) -> None:
        if found.spare.pop(name := name_of[sketch.path], None):
            share = min((len(others) - len(found.spare)) / _MAX_HELPERS, 1)
            progress(0.2 + 0.2 * share, f"Building and running {shown_path(sketch.path)}")
            _build(sketch, name, main, workshop, found)

    answers = workshop.answers
    for name, sketch in [*found.spare.items()]:
        if name in answers.values() or f"{name}.{WIRES}" in answers:
            build(sketch)
    likely = _likely(others, chosen)
    unanswered = [x for x in ends if x.key not in answers]
    nearest = _nearest([x for x in likely if _may_link(x, chosen)], chosen, len(unanswered))
    # A name such as ring or gyro speaks for a helper.
    nearest.sort(key=lambda x: (not any(y.may_suit(x) for y in ends), not topics_of(x.name)))
    for sketch in [*nearest, *likely]:
        lacking = (x for x in unanswered if not offers_for(x, main, found.built, scripts))
        is_needed = sketch in nearest or any(x.may_suit(sketch) for x in lacking)
        if is_needed and len(others) - len(found.spare) < _MAX_HELPERS:
            build(sketch)
    if signal_inputs(main):
        on_pins = _nearest([x for x in likely if x.may_signal], chosen, 1)
        for sketch in sorted(on_pins, key=lambda x: not topics_of(x.name))[:_MAX_ON_PINS]:
            build(sketch)
    found.built += [x for each in found.built for x in _twins(each, main, ends)]
    return found


def _build(sketch: SketchFile, name: str, main: Survey, workshop: Workshop, found: Helpers) -> None:
    try:
        helper = survey_board(sketch.path, name, {}, sketch.root, workshop)
    except InputError as error:
        if error.text.startswith("--answer") or name in workshop.answers.values():
            raise
        found.faults.append(Failure(on_board(name, error.text), error.source, error.line))
        return
    if helper.failure and not any(offers_for(x, main, [helper]) for x in open_ends(main)):
        found.faults.append(replace(helper.failure, message=on_board(name, helper.failure.message)))
    found.built.append(helper)


def _twins(helper: Survey, main: Survey, ends: list[End]) -> list[Survey]:
    """Several boards may run one sketch, each for one or two of the motors."""
    # Until it is told a speed, it may have used none of its pins for PWM.
    motors = len(named_drivers([helper])) or math.ceil(len(helper.free_outputs()) / 3)
    suited = sum(bool(offers_for(x, main, [helper])) for x in ends if not (x.port and x.port.read))
    count = min(MAX_WHEELS // motors, suited) if motors and not helper.banks(0) else 1
    return [replace(helper, name=f"{helper.name}_copy{n}") for n in range(1, count)]


def _likely(others: list[SketchFile], main: SketchFile) -> list[SketchFile]:
    """No old test, no other main sketch, and none from outside the main one's season."""
    years = re.findall(r"(?<!\d)20[12]\d(?!\d)", main.label.rpartition("/")[0])[:1]
    current = [x for x in others if all(y in x.label for y in years)]
    current = [x for x in current if main.is_old or not x.is_old]
    rivals = likely_mains([main, *current]) if not main.is_player else []
    rivals = [x for x in rivals if x.is_player or x.link_count >= main.link_count > 1]
    rivals += [x for x in current if (x.is_player and main.is_player) or x.is_version_of(main)]
    return [x for x in current if x.is_slave or x not in rivals]


def _may_link(sketch: SketchFile, main: SketchFile) -> bool:
    has_rate = bool(sketch.bauds & main.bauds) or not (sketch.bauds and main.bauds)
    return sketch.is_slave or ("Serial" in sketch.code and has_rate)


def _nearest(sketches: list[SketchFile], main: SketchFile, wanted: int) -> list[SketchFile]:
    """From enough folders to give so many."""
    least = min((_shared(x, main) for x in sketches[:wanted]), default=None)
    return [x for x in sketches if least is not None and _shared(x, main) >= least]


def _shared(sketch: SketchFile, main: SketchFile) -> int:
    return len(Path(os.path.commonpath([sketch.home, main.home])).parts)
