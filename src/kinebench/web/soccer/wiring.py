"""The wiring in the page: drafting it, answering its questions, and checking what it has become."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kinebench.core.errors import Failure, InputError
from kinebench.core.files.inputs import Files
from kinebench.soccer.loader import load_settings
from kinebench.soccer.programs.source import shown_path
from kinebench.soccer.spec.scenario import Scenario
from kinebench.targets import locate_target
from kinebench.web.files.listing import is_robots_folder
from kinebench.web.files.open_files import OpenFile
from kinebench.web.handlers.jobs import JobHandler
from kinebench.web.refusals import Refusal, refusal_of
from kinebench.web.requests import Progress, StoppedError, request
from kinebench.web.soccer import wiring_jobs
from kinebench.web.soccer.wiring_jobs import MAIN, Search, in_worker, without_outdated

if TYPE_CHECKING:
    from kinebench.arduino.wiring.draft import WiringDraft
    from kinebench.arduino.wiring.procedure import Wiring as Findings

_OPTION = "--answer"  # the command's; the page has the questions' own controls


@dataclass
class Drafted:
    """What a job of wiring has found. With no draft, the main sketch has yet to be chosen."""

    search: Search
    mains: list[str]
    findings: "Findings | None" = None
    draft: "WiringDraft | None" = None
    taken: "WiringDraft | None" = None  # the last one that was written into the scenario


class Wiring(JobHandler):
    @request()
    def find_robot(self, folders: list[str]) -> str | None:
        """The first of these folders whose sketches no scenario of its own has wired."""
        return next((x for x in folders if is_robots_folder(x, self._files)), None)

    @request(changes=True)
    def draft_wiring(self, folder: str | None = None) -> None:
        """For a team's folder, or else for the open sketch."""
        if folder is None:
            search = self._open_sketch()
        else:
            entry = load_settings(locate_target("entry"), [], Files())[0]
            search = Search(self._files.path_of(folder), entry)
        self._experiment(search, None)

    @request(changes=True)
    def answer_wiring(self, key: str, choice: str) -> None:
        old: Drafted = self._jobs.finished("wiring").found
        earlier = {name: each for name, each in old.search.answers.items() if name != key}
        search = replace(old.search, answers=earlier | {key: choice})
        questions = old.draft.questions if old.draft else []
        asked = next((each for each in questions if each.key == key), None)
        if not asked or not old.findings or (asked.needs_experiments and choice != asked.chosen):
            return self._experiment(search, old)
        new = replace(old, search=search, draft=_redraft(old.findings, search.answers))
        return self._jobs.start_in_worker("wiring", lambda *_: (new, self._shown(new)))

    @request(changes=True)
    def take_wiring(self) -> bool:
        """Write the draft into the scenario that plays its sketch, or else into a new one.

        Gives whether that has changed anything.
        """
        from kinebench.web.soccer.draft_text import moved_to, rewired, wired

        drafted: Drafted = self._jobs.finished("wiring").found
        project, draft, old = self._project, drafted.draft, drafted.taken
        if not draft or (old and old.table() == draft.table()):
            return False
        if self._main_of(drafted) in project.program[:1]:
            home = self._files.path_of(project.name).parent
            text, scenario, new = self._text, self._scenario, moved_to(home, draft)
            if old:
                project.rewrite(rewired(text, scenario, moved_to(home, old), new))
            else:
                project.rewrite(wired(text, scenario, new))
        else:
            name = self._files.free_name(f"my-{drafted.search.folder.name}.toml")
            text = moved_to(self._files.folder, draft).text()
            unwired = text.partition("\n[")[0]
            self._files.by_name[name] = OpenFile(text, unwired, on_disk=False)
            project.open_scenario(name)
        drafted.taken = draft
        return True

    @request(changes=True)
    def check_wiring(self) -> None:
        """Play the scenario as it stands, since it may differ from any draft."""
        self._project.require_sound()
        job = partial(wiring_jobs.check, self._scenario, self._files.view())

        def work(progress: Progress, files: Files) -> tuple[object, object]:
            from kinebench.arduino.wiring.play import has_reached

            attempts = in_worker(job, progress, files)
            *_, last = attempts
            return attempts, {
                "has_reached": has_reached(attempts),
                "has_moved": any(each.has_moved for each in attempts),
                "has_travelled": any(each.has_travelled for each in attempts),
                "attempts": [[each.bearing, each.reached_after] for each in attempts],
                "waiting_for": last.waiting_for,
                "failure": self._refusal(last.failure),
            }

        self._jobs.start_in_worker("check", work)

    @property
    def _scenario(self) -> Scenario:
        scenario = self._project.bench.settings
        assert isinstance(scenario, Scenario)
        return scenario

    @property
    def _text(self) -> str:
        return self._files.open(self._project.name).text

    def _open_sketch(self) -> Search:
        """Its helpers are looked for in the bench's folder, unless that is the whole home."""
        self._project.require_sound()
        scenario, folder = self._scenario, self._files.folder
        board, sketch = scenario.board, Path(str(scenario.controller))
        given: dict[str, object] = {"environment": board.environment} if board.environment else {}
        if board.model != Scenario().board.model:
            given["model"] = board.model
        if board.libraries:
            given["libraries"] = [shown_path(each).as_posix() for each in board.libraries]
        if board.environment or folder == Path.home() or not sketch.is_relative_to(folder):
            return Search(sketch, scenario, sketch, given)
        return Search(folder, scenario, sketch, given, {MAIN: self._project.program[0]})

    def _experiment(self, search: Search, old: Drafted | None) -> None:
        job = partial(wiring_jobs.draft, search, self._files.view())

        def work(progress: Progress, files: Files) -> tuple[object, object]:
            try:
                found = in_worker(job, progress, files)
            except (StoppedError, InputError) as error:
                if not old:
                    raise
                # The questions stay, so that another answer can be tried.
                fault = refusal_of(error, self._files) if isinstance(error, InputError) else None
                fault = fault and replace(fault, text=re.sub(rf"^{_OPTION} .*?: ", "", fault.text))
                return old, self._shown(old) | {"failure": fault}
            if isinstance(found, list):
                new = Drafted(search, found)
            else:
                mains, taken = (old.mains, old.taken) if old else ([], None)
                new = Drafted(search, mains, found, found.draft, taken)
            return new, self._shown(new)

        self._jobs.start_in_worker("wiring", work)

    def _shown(self, drafted: Drafted) -> dict[str, Any]:
        if not (draft := drafted.draft) or not drafted.findings:
            return {"mains": drafted.mains}
        return {
            "main": self._main_of(drafted),
            "questions": [
                asdict(each) | {"choices": [[x.key, x.text] for x in each.choices]}
                for each in draft.questions
            ],
            "notes": [
                self._files.shortened(x) for x in drafted.findings.draft.notes if " --" not in x
            ],
            "failure": self._refusal(drafted.findings.failure),
        }

    def _main_of(self, drafted: Drafted) -> str:
        assert drafted.findings
        return self._files.name_of(drafted.findings.boards[0].source.main)

    def _refusal(self, failure: Failure | None) -> Refusal | None:
        return refusal_of(failure.as_refusal(), self._files) if failure else None


def _redraft(findings: "Findings", answers: Mapping[str, str]) -> "WiringDraft":
    try:
        return findings.redraft(answers)
    except InputError as error:
        return _redraft(findings, without_outdated(answers, error))
