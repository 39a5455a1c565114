"""One tab's session, and its requests about files and settings."""

from kinebench.core.errors import InputError
from kinebench.web import form
from kinebench.web.calibrating import Calibrating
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
        self._tab, self._project = workplace.claim_tab(tab)
        # A tab that had no draft needs none until something changes.
        self._stored = repr(workplace.drafts.get(self._tab) or self._project.draft())
        self._table = TrialTable(workplace.trials, tell)
        self._runs = Runs(self._project, self._table, tell)
        self._labs = [lab(self._project) for lab in (Studying, Calibrating, Wiring)]

    def greet(self) -> None:
        self._project.check()
        bench, folder = self._project.bench, str(self._workplace.folder)
        layout = form.layout(bench.settings)
        self._tell(
            "hello", tab=self._tab, folder=folder, rig=bench.rig, form=layout, examples=examples()
        )
        self._tell_project()
        self.look_around()

    def answer(self, name: str, arguments: dict[str, object]) -> object:
        owners = [self, self._runs, self._table, self._project.bench, *self._labs]
        return call(owners, name, arguments, self._publish)

    @request()
    def look_around(self) -> None:
        """Notice what other editors and other tabs have done."""
        if self._project.desk.follow_disk():
            self._publish()
        self._table.refresh()

    def close(self) -> None:
        self._workplace.open_tabs.discard(self._tab)
        self._runs.close()

    @request(changes=True)
    def edit(self, name: str, seen: str, text: str) -> None:
        self._project.desk.edit(name, seen, text)

    @request(changes=True)
    def set_fields(self, typed: dict[str, str | bool]) -> None:
        self._project.set_fields(typed)

    @request(changes=True)
    def set_constant(self, name: str, value: float, is_whole: bool) -> None:
        self._project.bench.set_constant(name, round(value) if is_whole else value)

    @request(changes=True)
    def revert(self, name: str) -> None:
        sheet = self._project.desk.sheet(name)
        sheet.text = sheet.base = sheet.saved
        sheet.theirs = None

    @request(changes=True)
    def settle(self, name: str, keep_mine: bool) -> str:
        return self._project.desk.settle(name, keep_mine=keep_mine)

    @request()
    def list_files(self) -> dict[str, list[str]]:
        return users_files(self._project.desk)

    @request(changes=True)
    def open_scenario(self, name: str) -> None:
        self._project.open_scenario(name)

    @request(changes=True)
    def use_program(self, name: str) -> None:
        self._project.use_program(name)

    @request(changes=True)
    def save(self, stem: str | None = None) -> list[str]:
        return self._project.save(stem)

    def _publish(self) -> None:
        self._project.check()
        self._tell_project()

    def _tell_project(self) -> None:
        self._tell("project", **project_state(self._project))
        draft = self._project.draft()
        if repr(draft) != self._stored:
            try:
                self._workplace.drafts.put(self._tab, draft)
                self._stored = repr(draft)
            except InputError as error:
                self._tell("trouble", text=str(error))
