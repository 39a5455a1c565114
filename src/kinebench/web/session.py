"""One tab's session: it passes requests to their handlers, and tells the page its whole state."""

from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

from kinebench.core.config.document import parse_document
from kinebench.core.errors import BadValueError, InputError
from kinebench.core.units import split_number
from kinebench.web import form
from kinebench.web.files.listing import examples, users_files
from kinebench.web.files.open_files import OpenFile
from kinebench.web.handlers.calibration import Calibration
from kinebench.web.handlers.runs import Runs
from kinebench.web.handlers.studies import Studies
from kinebench.web.handlers.uploads import Uploads
from kinebench.web.project import Project
from kinebench.web.refusals import refusal_of
from kinebench.web.requests import Tell, call, request
from kinebench.web.trials import TrialTable
from kinebench.web.workspace import Workspace

_MAX_LETTERS = 1_000_000


class Session:
    """Its methods are called one at a time. `tell` may be called from any thread."""

    def __init__(self, workspace: Workspace, tab: str, tell: Tell) -> None:
        self._workspace, self._tell = workspace, tell
        self.tab, self._jobs = workspace.claim_tab(tab)
        self.project, self._jobs.tell = self._jobs.project, tell
        self._stored = repr(workspace.drafts.get(self.tab))
        self._current_jobs: list[int] = []
        self._is_loading = False
        self._table = TrialTable(workspace.trials, tell)
        self._runs = Runs(self.project, self._table, tell)
        self._calibration = Calibration(self._jobs, self._runs)
        self._handlers = [
            self,
            self.project,
            self._jobs,
            self._table,
            self._runs,
            self._calibration,
        ]
        self._handlers += [Studies(self._jobs, self._runs), Uploads(self.project.files)]

    def send_hello(self) -> Callable[[], None] | None:
        """Gives the first load, if that may compile. Until `send_all`, only `edit` may be asked."""
        self.project.use_bench(self.project.rig_in_text())
        bench, folder = self.project.bench, str(self._workspace.folder)
        offer = {"form": form.layout(bench.settings), "examples": examples()}
        offer["readings"] = bench.readings
        self._tell("hello", tab=self.tab, folder=folder, rig=bench.rig, **offer)
        if not bench.compiles_to_load:
            self.send_all()
            return None
        self._is_loading, load = True, self.project.first_load()
        self._tell("texts", **texts_state(self.project))
        return load

    def send_all(self) -> None:
        self._is_loading = False
        self.project.check()
        if self._stored == repr(None) and not self.project.draft().edited:
            self._stored = repr(self.project.draft())  # no draft is needed until something changes
        self._tell_project()
        self._jobs.tell_all()
        self.poll_changes()

    def answer(self, name: str, arguments: dict[str, object]) -> object:
        bench = self.project.bench
        handlers = [
            *self._handlers,
            bench,
            *(each(self._jobs, self._runs) for each in bench.handlers),
        ]
        return call(handlers, name, arguments, self._publish)

    @request()
    def poll_changes(self) -> None:
        """Notice what other editors and other tabs have done."""
        if self.project.files.follow_disk():
            self._publish()
        elif self._jobs.current_ids() != self._current_jobs:
            self._tell_project()
        if names := self._calibration.changed_logs():
            self._tell("logs", names=names)
        self._table.refresh()

    def close(self) -> None:
        try:
            self._runs.reset()
        finally:
            self._workspace.release_tab(self.tab)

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
    def settle(self, name: str, keep_mine: bool) -> str:
        return self.project.files.settle(name, keep_mine=keep_mine)

    @request()
    def list_files(self) -> dict[str, list[str]]:
        return users_files(self.project.files)

    @request()
    def list_drafts(self) -> list[dict[str, object]]:
        """The unsaved edits that closed tabs have left."""
        return [
            {"tab": tab, "names": draft.edited, "at": self._workspace.drafts.written_at(tab)}
            for tab, draft in self._workspace.closed_tabs().items()
            if draft.edited
        ]

    def _publish(self) -> None:
        if self._is_loading:
            self._store_draft()
            self._tell("texts", **texts_state(self.project))
        elif (rig := self.project.rig_in_text()) != self.project.bench.rig:
            self._store_draft()
            self._tell("rig", rig=rig)  # the page is built anew for it, with a new session
        else:
            self.project.check()
            self._tell_project()

    def _tell_project(self) -> None:
        self._store_draft()
        self._current_jobs = self._jobs.current_ids()
        self._tell("project", **project_state(self.project), current_jobs=self._current_jobs)

    def _store_draft(self) -> None:
        """This comes before any news, so that whatever the page shows as taken in is safe."""
        draft = self.project.draft()
        if repr(draft) != self._stored:
            try:
                self._workspace.drafts.put(self.tab, draft)
                self._stored = repr(draft)
            except InputError as error:
                self._tell("trouble", text=str(error))


def texts_state(project: Project) -> dict[str, Any]:
    files = [
        {
            "name": name,
            "text": file.text,
            "origin": file.origin,
            "is_used": name in project.used,
            "is_edited": file.is_edited,
            "on_disk": file.on_disk,
            "clashes": file.theirs is not None,
        }
        for name, file in _shown_files(project).items()
    ]
    return {"rig": project.bench.rig, "name": project.name, "files": files}


def project_state(project: Project) -> dict[str, Any]:
    bench, files, shown = project.bench, project.files, _shown_files(project)
    own, values = bench.state(), form.values_of(bench.settings)
    with suppress(InputError, KeyError):
        document = parse_document(files.by_name[project.name].text, Path(project.name))
        for key, value in values.items():
            value["is_own"] = document.has(tuple(key.split(".")))
    vanished = [
        InputError(f"{name} was renamed or removed outside the page. Save writes it again.")
        for name, file in shown.items()
        if name in files.vanished and not file.on_disk
    ]
    return {
        **own,
        **texts_state(project),
        "problem": project.problem and refusal_of(project.problem, files),
        "warnings": [refusal_of(each, files) for each in (*vanished, *own["warnings"])],
        "values": values,
        "code_key": bench.code_key,
        "settings_key": bench.settings_key,
    }


def _shown_files(project: Project) -> dict[str, OpenFile]:
    """Each edit sends the page all of these texts, which a sketch's libraries could make slow."""
    by_name = project.files.by_name
    sizes = accumulate(len(by_name[name].text) for name in project.program)
    left_out = {x for x, size in zip(project.program, sizes, strict=True) if size > _MAX_LETTERS}
    edited = [name for name, file in by_name.items() if file.is_edited or name == project.reverted]
    return {x: by_name[x] for x in (*(x for x in project.used if x not in left_out), *edited)}
