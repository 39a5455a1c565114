"""Help with a sketch's wiring: what `kinebench wiring` drafts, put into the open scenario."""

import math
import re
import tomllib
from dataclasses import replace
from functools import partial
from typing import Any

from kinebench.core.config.document import options_document
from kinebench.core.config.toml_editor import with_key
from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Files
from kinebench.core.worker import process
from kinebench.core.worker.row_buffer import TraceSink
from kinebench.soccer import WARM_UP
from kinebench.soccer.spec.scenario import Scenario
from kinebench.web.files.editor_files import EditorFiles
from kinebench.web.handlers.jobs import JobHandler
from kinebench.web.requests import Progress, request

_TRY_S = 10.0
_BEFORE_TABLE = re.compile(r"\n+(?=(?:# )?\[)")  # also one that is only a suggestion
_WHEELS_PLACE = re.compile(r"(?<=# a guess: the wheel at ).*")


class Wiring(JobHandler):
    @request(changes=True)
    def draft_wiring(self) -> None:
        job = partial(_survey, self._scenario(), self._files.view())

        def work(progress: Progress, files: Files) -> tuple[str, object]:
            with process.borrow(WARM_UP) as worker:
                found = worker.run(job, TraceSink(worker.buffer, 0, ()), files)
            progress(1.0)
            if not isinstance(found, dict):
                raise InputError("The sketch could not be run.")
            return found["draft"], found

        self._jobs.start("wiring", work)

    @request(changes=True)
    def take_wiring(self) -> None:
        project, draft = self._project, self._jobs.current("wiring").found
        project.rewrite(wired(project.files.open(project.name).text, self._scenario(), draft))

    def _scenario(self) -> Scenario:
        self._project.require_sound()
        scenario = self._project.bench.settings
        assert isinstance(scenario, Scenario)
        return scenario


def wired(text: str, scenario: Scenario, draft: str) -> str:
    """The draft's board replaces the scenario's. Of its robot, only what is lacking is taken."""
    tables, robot = tomllib.loads(draft), scenario.robot
    text = with_key(text, ("board",), None)
    for name, table in tables.get("robot", {}).items():
        part = getattr(robot, name)
        if not part:
            text = with_key(text, ("robot", name), table or True)
        elif "angles" in table and len(part.angles) < len(table["angles"]):
            text = with_key(text, ("robot", name, "angles"), table["angles"])
    # What a scenario that this one extends has wired would stay, unless it is turned off.
    off = "".join(
        f"\n{name} = {'[]' if isinstance(getattr(scenario.board, name), tuple) else 'false'}"
        for name in dict.fromkeys(key.split(".")[1] for key, _ in scenario.board.wired_parts())
        if name not in tables["board"]
    )
    if robot.wheel_count >= len(tables["board"].get("motors", [])):  # its own wheels stay
        angles = (f"{math.degrees(each):g} deg" for each in robot.wheels.angles)
        draft = _WHEELS_PLACE.sub(lambda _: next(angles), draft)
    board, *parts = (x for x in _BEFORE_TABLE.split(draft) if x.lstrip("# [").startswith("board"))
    return "\n\n".join(x.strip() for x in (text, board + off, *parts)) + "\n"


def _survey(scenario: Scenario, view: EditorFiles, *_: object) -> dict[str, Any]:
    """It runs in a worker, so that the page stays alive meanwhile."""
    from kinebench.arduino.wiring.report import as_scenario, summarise
    from kinebench.arduino.wiring.survey import survey

    board = scenario.board
    given = {"libraries": [x.as_posix() for x in board.libraries], "environment": board.environment}
    if board.model != Scenario().board.model:
        given["model"] = board.model
    options = options_document("", {"board": {key: x for key, x in given.items() if x}})
    summary = summarise(*survey(replace(scenario, duration=_TRY_S), [options], view))
    return summary | {"text": as_scenario(summary)}
