"""A first look at one sketch by itself: its libraries, its board, and what it uses."""

import re
from dataclasses import replace
from pathlib import Path

from kinebench.arduino.compiler.folders import Disk
from kinebench.arduino.compiler.includes import includes_in, library_holding, our_header, stand_ins
from kinebench.arduino.compiler.source import SketchSource, read_sketch
from kinebench.arduino.wiring.folder import folders_in
from kinebench.arduino.wiring.models import likely_models, misfits, rivals_of
from kinebench.arduino.wiring.questions import Settings, unknown_choice
from kinebench.arduino.wiring.start_up import explore
from kinebench.arduino.wiring.survey import Survey
from kinebench.arduino.wiring.workshop import Workshop
from kinebench.core.config import catalog
from kinebench.core.errors import InputError
from kinebench.soccer.programs.source import shown_path
from kinebench.soccer.spec.board.models import (
    DEFAULT,
    SHELF,
    BoardModel,
    board_model,
    platformio_model,
)

_PATIENCE_S = 3.5  # for something new, in this first look
_MAX_LIBRARY_ROUNDS = 5


def survey_board(
    path: Path, name: str, given: Settings, root: Path | None, workshop: Workshop
) -> Survey:
    """Unless it is named, the board is the first that the sketch builds for and fits on."""
    source, given = _with_libraries(path, given, root, workshop)
    file = shown_path(path).as_posix()
    file = f"./{file}" if file.lower() in catalog.entries("programs") else file
    blank = Survey(file, source, board_model(DEFAULT), given)
    key = f"{name}.model" if name else "model"
    stated = platformio_model(source.platformio_board, source.defines)
    known = workshop.answers.get(key) or given.get("model") or stated
    if known and known not in catalog.entries(SHELF):
        raise unknown_choice(key, str(known), catalog.entries(SHELF))
    given.pop("model", None)
    # By itself, a helper's sketch is the main one, and its answers and constants have no prefix.
    alone = workshop.for_board(name)
    found: list[Survey] = []
    refusals: list[InputError] = []
    for model in map(board_model, [str(known)] if known else likely_models(blank.code)):
        if found and misfits(found[0], model) > _least_misfits(found[0], refusals):
            continue
        if not found and any(_rules_out(x, model) for x in refusals):
            continue
        survey = Survey(file, source, model, given)
        try:
            survey.failure = explore([survey], alone, _PATIENCE_S).failure
        except InputError as error:
            error.key = model.name
            if " is missing" in error.text:  # on any board
                raise
            refusals.append(error)
            continue
        found.append(survey)
        if model.is_real and misfits(survey, model) <= _least_misfits(survey, refusals):
            break
    if not found:
        # The board with the fewest errors is the likeliest, and its errors are the sketch's own.
        raise min(refusals, key=lambda error: ("board.model" in error.text, len(error.others)))
    best = min(found, key=lambda x: misfits(x, x.model) if x.model.is_real else 9)
    best.name = name
    best.other_models = [] if known else _other_models(best, refusals)
    return best


def _rules_out(refusal: InputError, model: BoardModel) -> bool:
    """Each model costs a build. An error that names no other is the same in its whole family."""
    if named := re.search(r"to one that has it: (.*)\.", refusal.text):
        return model.name not in named[1].split(", ")
    refused = board_model(str(refusal.key))
    is_alike = refused.family == model.family and (refused.is_real or model.name != "mega")
    return is_alike and "board.model" not in refusal.text


def _least_misfits(survey: Survey, refusals: list[InputError]) -> int:
    """A sketch's own slips are no reason to try every family."""
    refused = {error.key for error in refusals}
    models = [board_model(x) for x in rivals_of(survey.model) if x not in refused]
    kin = [x for x in models if x.family == survey.model.family]
    least = min((misfits(survey, x) for x in kin), default=99)
    return least if least < 2 else min((misfits(survey, x) for x in models), default=0)


def _other_models(survey: Survey, refusals: list[InputError]) -> list[str]:
    refused = {survey.model.name, *(error.key for error in refusals)}
    is_signed = likely_models(survey.code)[0] != DEFAULT
    others = (board_model(x) for x in rivals_of(survey.model) if x not in refused)
    fitting = (x for x in others if x.family == survey.model.family or not is_signed)
    return [x.name for x in fitting if misfits(survey, x) < 10 or x.family == survey.model.family]


def _with_libraries(
    path: Path, given: Settings, root: Path | None, workshop: Workshop
) -> tuple[SketchSource, Settings]:
    """A header that the sketch lacks may lie elsewhere in the team's folder."""
    board = workshop.scenario.board
    board = replace(board, environment=str(given.get("environment", "")))
    source, added = read_sketch(path, board, workshop.files), list[Path]()
    disk = Disk()
    folders = [*folders_in(root, disk, set())] if root else []
    for _ in range(_MAX_LIBRARY_ROUNDS):
        lacking = {
            each.name
            for file, text in source.files.items()
            for each in includes_in(text)
            if (file, each.written) not in source.links and our_header(each.name) not in stand_ins()
        }
        homes = {library_holding(name, folders, disk) for name in lacking}
        if not (new := sorted({*filter(None, homes)} - {*added})):
            break
        added += new
        source = read_sketch(
            path, replace(board, libraries=(*board.libraries, *added)), workshop.files
        )
    libraries = [shown_path(x).as_posix() for x in (*board.libraries, *added)]
    return source, given | ({"libraries": libraries} if libraries else {})
