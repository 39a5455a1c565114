"""From a team's folder or a sketch to a draft that has been played."""

import re
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from kinebench.arduino.wiring.assembly import assemble, with_settings
from kinebench.arduino.wiring.boards import survey_board
from kinebench.arduino.wiring.cameras import find_scripts
from kinebench.arduino.wiring.draft import WiringDraft
from kinebench.arduino.wiring.findings import Findings
from kinebench.arduino.wiring.folder import SketchFile, find_sketches, main_among
from kinebench.arduino.wiring.helpers import Helpers, find_helpers
from kinebench.arduino.wiring.layout import GOOD_FIT
from kinebench.arduino.wiring.links import NOTHING, open_ends
from kinebench.arduino.wiring.pin_lists import BALL_PINS, MOTORS, PRESSES, check_listed
from kinebench.arduino.wiring.play import BEARINGS, Attempt, has_reached, play, reached_count
from kinebench.arduino.wiring.questions import TURNS, Settings
from kinebench.arduino.wiring.search import Progress, Search
from kinebench.arduino.wiring.start_up import wake
from kinebench.arduino.wiring.survey import Survey
from kinebench.arduino.wiring.switches import SENSED
from kinebench.arduino.wiring.workshop import SEARCH_S, Workshop
from kinebench.core.errors import Failure, InputError, suggest
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.source import shown_path
from kinebench.soccer.spec.scenario import Scenario

# The questions whose wrong choice can keep a robot from the ball, and that no probe decides.
_PLAYED = (
    r"signal|encoders|ring_view",
    r"spacing|line_active",
    r"front|active|carpet|.*\.view",
    r"(.*\.)?pin[A-Z]*\d+",
    r"pixy_goal",
    r"wheels|first_motor|direction",
)
# One answer may do away with such a question, which the user has answered before.
_PASSING = "|".join(
    [*_PLAYED, r"chase|motor.+|line_.+|(.*\.)?(pins\w+|centre)|.+\.model|notch_active|pixy_centre"]
)
_MAX_FAILED = 3  # helpers and scripts that the search goes on without
_MAX_OTHER_CHOICES, _MAX_MISSES = 3, 3
_EARLY_PLAYS, _MAX_PLAYS = 3, 16  # of other choices, before the search goes on and after it


@dataclass(frozen=True)
class Wiring:
    draft: WiringDraft
    boards: list[Survey]
    attempts: list[Attempt]
    unused: list[str]  # the folder's other sketches
    failure: Failure | None
    # The draft for other answers, with no new experiments. The page answers at once by it.
    redraft: Callable[[Mapping[str, str]], WiringDraft]


class _Played(NamedTuple):
    findings: Findings
    draft: WiringDraft
    attempts: list[Attempt]
    tried: list[Mapping[str, str]]  # the other choices that have been played
    notes: tuple[str, ...] = ()

    @property
    def is_final(self) -> bool:
        return has_reached(self.attempts) or bool(self.attempts[-1].failure)


def find_wiring(
    target: Path,
    scenario: Scenario,
    given: Settings,
    answers: Mapping[str, str],
    files: Files,
    progress: Progress = lambda *_: None,
) -> Wiring:
    """`given` are the main board's settings that the user has made."""
    workshop = Workshop(scenario, files, answers)
    root, chosen, sketches = None, None, list[SketchFile]()
    if target.is_dir():
        progress(0.0, "Looking for sketches")
        sketches = find_sketches(target, scenario.board, files)
        root = sketches[0].root
        if "environment" not in given or "main" in answers:
            chosen = main_among(sketches, answers.get("main"))
            target = chosen.path if len(sketches) > 1 or chosen.home != root else target
    progress(0.05, f"Building and running {shown_path(target)}")
    main = survey_board(target, "", given, root, workshop)
    chosen = chosen or next((x for x in sketches if x.path == main.source.main), None)
    scripts, helpers = find_scripts(chosen, files) if chosen else [], Helpers()
    if chosen and (len(sketches) > 1 or scripts):
        _find_late_ends(main, workshop)
        helpers = find_helpers(main, chosen, sketches, scripts, workshop, progress)
    search = Search(main, helpers, scripts, workshop)
    findings, _, attempts, _, notes = _without_failures(search, workshop, progress)
    findings = replace(findings, has_missed=not has_reached(attempts))
    draft = _redraft(findings, answers)
    if not attempts[-1].failure:  # else the sketch may not have come to the pins that they name
        _check_answers(answers, draft, findings.boards)
    failure, faults = attempts[-1].failure, helpers.faults
    if faults and not has_reached(attempts) and len(findings.plan) < len(findings.offers):
        failure = failure or faults.pop(0)
    draft.notes.extend(f"A sketch that may be a helper is left out. {x}" for x in faults)
    draft.notes.extend([*notes, *_advice(findings, attempts, workshop)])
    used = {board.source.main for board in findings.boards}
    unused = [shown_path(x.path).as_posix() for x in sketches if x.path not in used]
    return Wiring(draft, findings.boards, attempts, unused, failure, partial(_redraft, findings))


def _redraft(findings: Findings, answers: Mapping[str, str]) -> WiringDraft:
    return with_settings(assemble(findings, answers), findings, answers)


def _find_late_ends(main: Survey, workshop: Workshop) -> None:
    """A sketch may ask its helpers only once its start button is pressed."""
    if main.lone_inputs() and not any(not x.port or x.port.read for x in open_ends(main)):
        awake = copy(main)
        wake([awake], workshop, patience=1.5)
        main.usage = awake.usage


def _without_failures(search: Search, workshop: Workshop, progress: Progress) -> _Played:
    """A robot may reach the ball without a camera or a helper that fails, or with another."""
    first = last = _best_played(search, [], workshop, progress)
    failed, notes = list[str](), list[str]()
    while (failure := last.attempts[-1].failure) and len(failed) < _MAX_FAILED:
        name = _culprit(failure)
        if not name or name in workshop.answers.values() or name in failed or workshop.is_late:
            break
        failed.append(name)
        notes.append(f"The draft goes on without {name}. {failure}")
        last = _best_played(search, failed, workshop, progress)
        if has_reached(last.attempts):
            return last._replace(notes=(*notes, *last.notes))
    return first


def _culprit(failure: Failure | None) -> str:
    """The helper or the script that has failed."""
    named = re.search(r"on the (?:board|camera) (\w+):", failure.message) if failure else None
    return named[1] if named else ""


def _best_played(
    search: Search, failed: list[str], workshop: Workshop, progress: Progress
) -> _Played:
    best = None
    for findings in search.findings(progress, failed):
        progress(0.85 if best else 0.7, "Playing the draft, with the ball all round")
        # An answer may fit only findings that come later.
        draft = assemble(findings, workshop.answers, is_strict=False)
        misses = _MAX_MISSES if findings.chase else 1
        attempts = play(draft, findings.start.ready_at, workshop, misses)
        played = _Played(findings, draft, attempts, [])
        played = _with_other_choices(played, workshop, _EARLY_PLAYS if findings.chase else 0)
        if not best or reached_count(played.attempts) >= reached_count(best.attempts):
            best = played
        if best.is_final:
            break
    assert best
    if best.is_final or not best.findings.start.drives:
        return best
    progress(0.9, "Playing the draft's other choices")
    return _with_other_choices(best, workshop, _MAX_PLAYS)


def _with_other_choices(best: _Played, workshop: Workshop, count: int) -> _Played:
    """Playing only rejects, as a wrong wiring can reach the ball too. So the fit's choice leads."""
    for _ in range(count):
        other = next((x for x in _other_choices(best) if x not in best.tried), None)
        if best.is_final or not other or workshop.spent_s > 1.5 * SEARCH_S:
            break
        best.tried.append(other)
        findings = replace(best.findings, assumed={**best.findings.assumed, **other})
        draft = assemble(findings, workshop.answers, is_strict=False)
        # It has to do better, so the sides that were missed come first. A guess has to reach all.
        reached = [x.bearing for x in best.attempts if x.reached_after is not None]
        is_guess = not findings.chase or any(re.fullmatch(_PLAYED[-1], x) for x in other)
        misses = 1 if is_guess else min(len(BEARINGS) - len(reached), _MAX_MISSES - 1)
        bearings = sorted(BEARINGS, key=lambda x: (x in reached, not x))
        attempts = play(draft, findings.start.ready_at, workshop, misses, bearings)
        is_better = len(attempts) == len(BEARINGS) and reached_count(attempts) > len(reached)
        if has_reached(attempts) or (is_better and not is_guess):
            taken = " ".join(f"{key}={choice}" for key, choice in other.items())
            note = f"The draft takes {taken} only as it missed the ball without."
            best = _Played(findings, draft, attempts, best.tried, (*best.notes, note))
    return best


def _other_choices(played: _Played) -> Iterator[Mapping[str, str]]:
    """One at a time. Where the stand has shown nothing, the motors' signs change together."""
    asked = [x for x in played.draft.questions if not x.is_answered]
    if not played.findings.chase:
        keys = [x.key for x in asked if x.key.startswith("motor") and x.key != MOTORS]
        signs = (dict(zip(keys, x, strict=True)) for x in product(TURNS, repeat=len(keys)))
        yield from [*signs][1:]
        return
    if played.findings.chase.misfit < GOOD_FIT and not played.findings.chase.ring:
        asked = [x for x in asked if x.key not in played.findings.assumed]  # the fit shows the view
    for pattern in _PLAYED:
        alike = [x for x in asked if re.fullmatch(pattern, x.key)]
        for n in range(_MAX_OTHER_CHOICES + 1):
            others = ((x, x.choices[n].key) for x in alike if n < len(x.choices))
            yield from ({x.key: y} for x, y in others if y not in (x.chosen, *SENSED))


def _advice(findings: Findings, attempts: list[Attempt], workshop: Workshop) -> Iterator[str]:
    for key, offer in findings.plan.items():
        if offer.name == _culprit(attempts[-1].failure):
            yield f"To go on without {offer.name}, add --answer {key}={NOTHING}."
    if findings.start.is_in_setup and not findings.start.failure and not attempts[-1].has_moved:
        yield "A board was still in its setup(). If that takes so long, add --seconds 30."
    if workshop.is_late and not has_reached(attempts):
        yield "The search was cut short to save time. Each answer leaves it less to try."


def _check_answers(answers: Mapping[str, str], draft: WiringDraft, boards: list[Survey]) -> None:
    check_listed(MOTORS, answers, boards, [x.outputs() for x in boards])
    check_listed(BALL_PINS, answers, boards, [[*x.inputs(), *x.converters().pins] for x in boards])
    check_listed(PRESSES, answers, boards, [x.inputs() for x in boards])
    keys = ["main", *(question.key for question in draft.questions)]
    for key in answers:
        if key not in keys and re.fullmatch(_PASSING, key):
            draft.notes.append(f"The draft does not need --answer {key}.")
        elif key not in keys:
            raise InputError(
                f"--answer {key}: the draft has no such question. {suggest(key, keys)}", key=key
            )
