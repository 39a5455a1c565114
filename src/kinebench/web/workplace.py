"""What all tabs share: the user's folder, and what is stored for it."""

import threading
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from kinebench.core.config import catalog
from kinebench.web.jobs import Jobs
from kinebench.web.project import Draft, Project
from kinebench.web.store import Shelf, new_name, place_for
from kinebench.web.trials import TrialStore

_RELOAD_S = 60  # a tab that is away for longer was closed, and its jobs end


@dataclass
class Workplace:
    folder: Path
    target: Path
    data: Path
    open_tabs: set[str] = field(default_factory=set)
    _projects: dict[str, Project] = field(default_factory=dict)
    _jobs: dict[str, Jobs] = field(default_factory=dict)
    _timers: dict[str, threading.Timer] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def drafts(self) -> Shelf[Draft]:
        return Shelf(place_for(self.data, "drafts", self.folder), Draft)

    @cached_property
    def trials(self) -> TrialStore:
        return TrialStore(place_for(self.data, "trials", self.folder))

    def left_drafts(self) -> dict[str, Draft]:
        """Those of closed tabs: first the ones with unsaved edits, and of those the latest."""
        names = sorted(set(self.drafts.names()) - self.open_tabs, key=self.drafts.written_at)
        drafts = [(name, draft) for name in reversed(names) if (draft := self.drafts.get(name))]
        return dict(sorted(drafts, key=lambda each: not each[1].edited))

    def claim_tab(self, wanted: str) -> tuple[str, Project, Jobs]:
        """A new tab takes up a draft that a closed one left."""
        is_known = wanted.isalnum()
        with self._lock:
            tab = wanted if is_known else next(iter(self.left_drafts()), new_name())
            draft = self.drafts.get(tab) or Draft("")
            if tab in self.open_tabs:  # the tab was duplicated
                tab = new_name()
            self.open_tabs.add(tab)
            if timer := self._timers.pop(tab, None):
                timer.cancel()
            jobs = self._jobs.setdefault(tab, Jobs())
        project = self._projects[tab] = Project(self.folder, draft)
        project.files.in_other_tabs = partial(self._names_outside, tab)
        is_asked_for = not is_known and self.target != catalog.entries("scenarios")["entry"]
        if is_asked_for or not project.is_there:
            project.open_scenario(project.files.name_of(self.target))
        return tab, project, jobs

    def release_tab(self, tab: str) -> None:
        with self._lock:
            self.open_tabs.discard(tab)
            self._projects.pop(tab, None)
            self._timers[tab] = timer = threading.Timer(_RELOAD_S, self._forget, [tab])
            timer.daemon = True
            timer.start()

    def _names_outside(self, own: str) -> set[str]:
        """So that two tabs never begin different files under one name."""
        others = [x.files.by_name for tab, x in self._projects.copy().items() if tab != own]
        others += (x.sheets for tab, x in self.left_drafts().items() if x.edited and tab != own)
        return set().union(*others)

    def _forget(self, tab: str) -> None:
        with self._lock:
            if self._timers.pop(tab, None):
                self._jobs.pop(tab).stop_all()
