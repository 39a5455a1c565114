"""A tab's studies, analyses and fits. Each knows its source, and outlives a reload."""

import itertools
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Files
from kinebench.web.open_files import OpenFiles
from kinebench.web.project import Project
from kinebench.web.requests import Progress, StoppedError, Tell, attempt, request
from kinebench.web.sources import Sources

# It gives what the server keeps for Save and Apply, and what the page shows.
Work = Callable[[Progress, Files], tuple[Any, object]]

_numbers = itertools.count(time.time_ns() // 1_000_000)  # a restarted server repeats none


@dataclass
class JobSource:
    """A project as it was when a job began."""

    scenario: str
    program: list[str]
    main_text: str
    key: str  # of all that can change a result; comments and the files' names are no part of it
    files: Sources  # it watches those that the job reads, beyond those that `key` covers

    @classmethod
    def of(cls, project: Project, others: Sequence[str]) -> "JobSource":
        project.require_sound()
        files = project.files
        main = "".join(files.open(name).text for name in project.program[:1])
        sources = Sources(files.view(), {files.path_of(name) for name in project.used})
        for name in others:
            sources.note(files.path_of(name))
        return cls(project.name, project.program, main, project.bench.source_key, sources)

    def is_current(self, project: Project) -> bool:
        is_same = not project.problem and self.key == project.bench.source_key
        return is_same and self.files.are_as_in(project.files.view())

    def has_program_of(self, project: Project) -> bool:
        """Whether the project has this very program: the same file, its copy, or the same text."""
        if not project.program or project.problem:
            return False
        main, now = self.program[0], project.files.open(project.program[0])
        return main in (project.program[0], now.origin) or now.text == self.main_text


@dataclass
class Job:
    source: JobSource
    message: dict[str, Any]  # all that the page is told of it
    found: Any = None
    is_wanted: bool = True


class Jobs:
    """The latest job of each kind, for each rig. Jobs run in threads of their own."""

    def __init__(self) -> None:
        self._jobs: dict[tuple[str, str], Job] = {}
        self._project: Project
        self._tell: Tell

    def attach(self, project: Project, tell: Tell) -> None:
        """For the page that now has the tab."""
        self._project, self._tell = project, tell

    def tell_all(self) -> None:
        for job in self._jobs.values():
            self._tell("job", **job.message)

    def start(self, kind: str, work: Work, *, others: Sequence[str] = ()) -> None:
        """`work` reads the texts as they are now, and besides them `others`."""
        project, source = self._project, JobSource.of(self._project, others)
        self.stop_job(kind)
        names = [source.scenario, *source.program[:1], *others]
        message = {"id": next(_numbers), "kind": kind, "rig": project.bench.rig, "is_running": True}
        job = Job(source, message | {"names": [*dict.fromkeys(names)], "began": time.time()})
        self._jobs[project.bench.rig, kind] = job
        self._update(job)
        threading.Thread(target=self._run, args=(job, work, project.files), daemon=True).start()

    def finished(self, kind: str) -> Job:
        job = self._jobs.get((self._project.bench.rig, kind))
        if not job or job.found is None:
            raise InputError("This result is gone, as Kinebench was restarted. Make it again.")
        return job

    def current(self, kind: str) -> Job:
        """For an action that changes the open files by a result."""
        if not (job := self.finished(kind)).source.is_current(self._project):
            raise InputError("The files have changed since this result. Make it again.")
        return job

    def current_ids(self) -> list[int]:
        return [x.message["id"] for x in self._jobs.values() if x.source.is_current(self._project)]

    @request()
    def stop_job(self, kind: str) -> None:
        """It then gives what it has so far, or nothing."""
        if job := self._jobs.get((self._project.bench.rig, kind)):
            job.is_wanted = False

    def stop_all(self) -> None:
        for job in self._jobs.values():
            job.is_wanted = False

    def _run(self, job: Job, work: Work, files: OpenFiles) -> None:
        def progress(share: float, /, **details: object) -> None:
            if not job.is_wanted:
                raise StoppedError
            self._update(job, progress={"share": share, **details})

        def shown() -> object:
            job.found, value = work(progress, job.source.files)
            return value

        self._update(job, **attempt(shown, files), is_running=False)

    def _update(self, job: Job, **news: object) -> None:
        job.message |= news
        if job is self._jobs[job.message["rig"], job.message["kind"]]:
            self._tell("job", **job.message)
