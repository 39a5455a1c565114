"""One tab's session, and its requests about files and settings."""

from kinebench.core.errors import BadValueError, InputError
from kinebench.core.units import split_number
from kinebench.web import form
from kinebench.web.analyses import Analyses
from kinebench.web.calibrating import Calibrating
from kinebench.web.imports import Imports
from kinebench.web.listing import examples, users_files
from kinebench.web.presenting import project_state
from kinebench.web.requests import Tell, call, request
from kinebench.web.runs import Runs
from kinebench.web.studying import Studying
from kinebench.web.trials import TrialTable
from kinebench.web.wiring import Wiring
from kinebench.web.workplace import Workplace


class Session:
    """Its methods are called one at a time. `tell` may be called from any thread."""

    def __init__(self, workplace: Workplace, tab: str, tell: Tell) -> None:
        self._workplace, self._tell = workplace, tell
        self.tab, self.project, self._jobs = workplace.claim_tab(tab)
        project, jobs = self.project, self._jobs
        jobs.attach(project, tell)
        self._stored = repr(workplace.drafts.get(self.tab))
        self._table = TrialTable(workplace.trials, tell)
        self._runs = Runs(project, self._table, tell)
        self._calibrating = Calibrating(project, jobs)
        self._current_jobs: list[int] = []
        self._parts = [
            *(self, self._runs, self._table, jobs, Imports(project.files)),
            *(Studying(project, jobs, self._runs), self._calibrating, Analyses(project, jobs)),
            Wiring(project, jobs),
        ]

    def greet(self) -> None:
        self.project.check()
        bench, folder = self.project.bench, str(self._workplace.folder)
        offer = {"form": form.layout(bench.settings), "examples": examples()}
        self._tell("hello", tab=self.tab, folder=folder, rig=bench.rig, **offer)
        if self._stored == repr(None) and not self.project.draft().edited:
            self._stored = repr(self.project.draft())  # it needs none until something changes
        self._tell_project()
        self._jobs.tell_all()
        self.look_around()

    def answer(self, name: str, arguments: dict[str, object]) -> object:
        return call([*self._parts, self.project.bench], name, arguments, self._publish)

    @request()
    def look_around(self) -> None:
        """Notice what other editors and other tabs have done."""
        if self.project.files.follow_disk():
            self._publish()
        elif self._jobs.current_ids() != self._current_jobs:
            self._tell_project()
        if names := self._calibrating.changed_logs():
            self._tell("logs", names=names)
        self._table.refresh()

    def close(self) -> None:
        try:
            self._runs.reset()
        finally:
            self._workplace.release_tab(self.tab)

    @request(changes=True)
    def edit(self, name: str, seen: str, text: str) -> None:
        self.project.edit(name, seen, text)

    @request(changes=True)
    def set_fields(self, typed: dict[str, str | bool]) -> None:
        self.project.set_fields(typed)

    @request(changes=True)
    def set_constant(self, name: str, typed: str, is_whole: bool) -> None:
        try:
            value, unit = split_number(typed)
            if unit or abs(value) >= 1e15:
                raise BadValueError(f'is "{typed}". Write a plain number.')
        except BadValueError as error:
            raise InputError(f"{name} {error}", key=name) from None
        self.project.bench.set_constant(name, int(value) if is_whole and not value % 1 else value)

    @request(changes=True)
    def revert(self, name: str) -> None:
        self.project.revert(name)

    @request(changes=True)
    def settle(self, name: str, keep_mine: bool) -> str:
        return self.project.files.settle(name, keep_mine=keep_mine)

    @request()
    def list_files(self) -> dict[str, list[str]]:
        return users_files(self.project.files)

    @request()
    def list_drafts(self) -> list[dict[str, object]]:
        """The unsaved edits that closed tabs have left."""
        left, written_at = self._workplace.left_drafts(), self._workplace.drafts.written_at
        return [
            {"tab": tab, "names": draft.edited, "at": written_at(tab)}
            for tab, draft in left.items()
            if draft.edited
        ]

    @request(changes=True)
    def open_scenario(self, name: str) -> None:
        self.project.open_scenario(name)

    @request(changes=True)
    def use_program(self, name: str) -> None:
        self.project.use_program(name)

    @request(changes=True)
    def save(self, stem: str | None = None) -> list[str]:
        return self.project.save(stem)

    @request(changes=True)
    def save_as(self, stem: str) -> list[str]:
        return self.project.save_as(stem)

    def _publish(self) -> None:
        self.project.check()
        self._tell_project()

    def _tell_project(self) -> None:
        """The draft is stored first, so that whatever the page shows as taken in is safe."""
        draft = self.project.draft()
        if repr(draft) != self._stored:
            try:
                self._workplace.drafts.put(self.tab, draft)
                self._stored = repr(draft)
            except InputError as error:
                self._tell("trouble", text=str(error))
        self._current_jobs = self._jobs.current_ids()
        self._tell("project", **project_state(self.project), current_jobs=self._current_jobs)
