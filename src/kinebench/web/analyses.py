"""The Analyses tab's requests. SymPy is loaded only when a mechanism needs it."""

import base64
from typing import TYPE_CHECKING, cast

from kinebench.core.files.inputs import Files
from kinebench.web.jobs import Jobs
from kinebench.web.project import Project
from kinebench.web.requests import Progress, request

if TYPE_CHECKING:
    from kinebench.web.mechanics_bench import MechanicsBench


class Analyses:
    def __init__(self, project: Project, jobs: Jobs) -> None:
        self._project, self._jobs = project, jobs

    @request(changes=True)
    def analyze(self, name: str) -> None:
        from kinebench.mechanics.analyses import analyze

        mechanism = self._bench.mechanism

        def work(progress: Progress, _: Files) -> tuple[object, object]:
            analysis = analyze(name, mechanism, progress)
            picture = base64.b64encode(analysis.png()).decode()
            axes = {key: analysis.summary.get(key) for key in ("picture_box", "x", "y")}
            return name, {"name": name, "results": analysis.results, "picture": picture, **axes}

        self._jobs.start("analysis", work)

    @request(changes=True)
    def start_from_map(self, places: dict[str, float]) -> None:
        """A map covers every start, so it still holds for the mechanism afterwards."""
        job, bench = self._jobs.current("analysis"), self._bench
        bench.start_at(places, at_rest=bench.mechanism.system.coordinate_names)
        self._project.check()
        job.source.key = bench.source_key

    @property
    def _bench(self) -> "MechanicsBench":
        return cast("MechanicsBench", self._project.bench)
