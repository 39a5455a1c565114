"""What all tabs share: the user's folder, and what is stored for it."""

import threading
from functools import lru_cache, partial
from pathlib import Path

from kinebench.web.files.open_files import FIRST_EXAMPLE
from kinebench.web.handlers.jobs import Jobs
from kinebench.web.project import Draft, Project
from kinebench.web.store import JsonFolder, new_name, place_for
from kinebench.web.trials import TrialStore

_RELOAD_S = 60  # a tab that is away for longer was closed, and its jobs end


class Workspace:
    def __init__(self, folder: Path, target: Path, data: Path) -> None:
        self.folder, self.target, self.data = folder, target, data
        self.drafts = JsonFolder(place_for(data, "drafts", folder), Draft)
        self.trials = TrialStore(place_for(data, "trials", folder))
        self.open_tabs: dict[str, Project] = {}
        self._jobs: dict[str, Jobs] = {}
        self._lock = threading.Lock()

    def closed_tabs(self) -> dict[str, Draft]:
        """Their drafts, for reading only. First come tabs with edits, and of those the latest."""
        times = {
            x: self.drafts.written_at(x) for x in self.drafts.names() if x not in self.open_tabs
        }
        tabs = {
            x: _draft_of(self.drafts, x, times[x]) for x in sorted(times, key=lambda x: -times[x])
        }
        readable = [(tab, draft) for tab, draft in tabs.items() if draft]
        return dict(sorted(readable, key=lambda each: not each[1].edited))

    def claim_tab(self, wanted: str) -> tuple[str, Jobs]:
        """The tab's name and its jobs, with their project. A new tab takes up a left draft."""
        is_known = wanted.isalnum()
        with self._lock:
            tab = wanted if is_known else next(iter(self.closed_tabs()), new_name())
            project = Project(self.folder, self.drafts.get(tab) or Draft(""))
            if is_duplicate := tab in self.open_tabs:
                tab = new_name()
            project.files.in_other_tabs = partial(self._names_outside, tab)
            if is_duplicate:
                project.part_from_twin()
            target = project.files.name_of(self.target)
            if (not is_known and target != FIRST_EXAMPLE) or not project.is_there:
                project.open_scenario(target)
            jobs = self._jobs.setdefault(tab, Jobs())
            self.open_tabs[tab] = jobs.project = project
        return tab, jobs

    def release_tab(self, tab: str) -> None:
        timer = threading.Timer(_RELOAD_S, self._end_jobs, [tab, self.open_tabs.pop(tab)])
        timer.daemon = True
        timer.start()

    def _names_outside(self, own: str) -> set[str]:
        """These names are avoided, so that two tabs never begin different files under one name."""
        others = [x.files.by_name for tab, x in self.open_tabs.copy().items() if tab != own]
        left = [x.sheets for tab, x in self.closed_tabs().items() if x.edited and tab != own]
        return set().union(*others, *left)

    def _end_jobs(self, tab: str, project: Project) -> None:
        with self._lock:
            if tab in self._jobs and self._jobs[tab].project is project:  # the tab has not returned
                self._jobs.pop(tab).stop_all()


@lru_cache(maxsize=256)
def _draft_of(drafts: JsonFolder[Draft], tab: str, written_at: float) -> Draft | None:
    return drafts.get(tab)
