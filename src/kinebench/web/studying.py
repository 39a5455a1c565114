"""A tab's studies. They play the texts that the tab had when they began, saved or not."""

import webbrowser
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from kinebench.core.errors import InputError
from kinebench.export.replay import playable
from kinebench.soccer.running import prints_to
from kinebench.studies.choices import PARAMS
from kinebench.studies.trials import Setup
from kinebench.web.open_files import EXAMPLE
from kinebench.web.project import Project
from kinebench.web.requests import Progress, StoppedError, request

if TYPE_CHECKING:
    from kinebench.studies.executor import Means
    from kinebench.studies.findings import Findings

Job = Callable[[Progress], object]
_MAX_ROWS = 200
_MAX_REPLAYED, _REPLAYS_FOR_EACH = 8, 3


@dataclass(frozen=True)
class Common:
    """What the forms of `compare` and `tune` share. An empty text leaves the usual."""

    trials: int
    score: str
    robust: bool
    opponent: str


class Studying:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._findings: Findings | None = None

    @request()
    def compare(self, programs: list[str], vary: dict[str, str], common: Common) -> Job:
        """An empty name stands for the scenario's own program."""
        from kinebench.studies.comparing import compare

        setup, score = self._setup(common), common.score or None
        chosen = [self._reference_to(name) if name else None for name in programs]
        return self._job(lambda means: compare(setup, chosen, vary, common.trials, score, means))

    @request()
    def tune(self, ranges: dict[str, str], common: Common) -> Job:
        from kinebench.studies.tuning import tune

        setup, score = self._setup(common), common.score or None
        return self._job(lambda means: tune(setup, ranges, common.trials, None, score, means))

    @request(changes=True)
    def apply_tuned(self) -> None:
        values: dict[str, float] = getattr(self._found(), "values", {})
        if not values:
            raise InputError("No real gain was found. The old values are kept.")
        constants = {key.removeprefix(PARAMS): value for key, value in values.items()}
        known = {each["name"] for each in self._project.bench.state()["constants"]}
        for name in constants.keys() - known:
            raise InputError(f"The open program has no constant {name}.")
        for name, value in constants.items():
            self._project.bench.set_constant(name, value)

    @request()
    def replay_trial(self, row: int, trial: int) -> Job:
        findings = self._found()
        play = findings.samples[row].trials.play(trial)

        def replay(_: Progress) -> object:
            with _unheard():
                return playable(findings.parcel.play(*play).recording)

        return replay

    @request()
    def save_study(self, suffix: Literal[".html", ".csv"], opens: bool) -> Job:
        """A report has scripts of its own, so it opens as a file, apart from this server."""
        findings, files = self._found(), self._project.files
        name = files.free_name(f"study{suffix}")

        def write(_: Progress) -> str:
            findings.save(files.path_of(name))
            if opens:
                webbrowser.open(files.path_of(name).as_uri())
            return name

        return write

    def _setup(self, common: Common) -> Setup:
        self._project.check()
        self._project.require_sound()
        opponent = self._reference_to(common.opponent) if common.opponent else None
        return Setup(Path(self._project.name), robust=common.robust, opponent=opponent)

    def _reference_to(self, name: str) -> str | Path:
        path = self._project.files.path_of(name)
        return path.stem if name.startswith(EXAMPLE) else Path(name)

    def _found(self) -> "Findings":
        if self._findings is None:
            raise InputError("The study is gone, as Kinebench was restarted. Start it again.")
        return self._findings

    def _job(self, study: Callable[["Means"], "Findings"]) -> Job:
        from kinebench.studies import executor

        view = self._project.files.view()

        def work(progress: Progress) -> object:
            def on_progress(now: executor.Progress) -> None:
                try:
                    progress(now.done / now.total, **vars(now))
                except StoppedError:
                    raise KeyboardInterrupt from None  # a study then gives what it has so far

            try:
                with view.in_force(), _unheard():
                    findings = study(executor.Means(on_progress=on_progress))
            except KeyboardInterrupt:
                return None
            self._findings = findings
            return _presented(findings)

        return work


def _unheard() -> AbstractContextManager[None]:
    """What a study's programs print would only flood the server's terminal."""
    return prints_to(lambda _: None)


def _presented(findings: "Findings") -> dict[str, object]:
    samples = list(enumerate(findings.samples))
    first_errors = [
        (each.name, *next(iter(each.errors.items()))) for _, each in samples if each.errors
    ]
    return {
        "score": findings.score and f"The score is {findings.score}.",
        "sentences": findings.sentences,
        "is_gain": getattr(findings, "is_gain", False),
        "warnings": findings.warnings,
        "was_stopped": findings.stopped_by is not None,
        "trials": findings.samples[0].count,
        "tables": [
            {"title": table.title, "header": table.header, "rows": table.rows[:_MAX_ROWS]}
            for table in findings.tables()
        ],
        "failures": first_errors[:_MAX_REPLAYED],
        "worst": [
            {"row": row, "name": each.name, "trials": each.worst(_REPLAYS_FOR_EACH)}
            for row, each in samples[:_MAX_REPLAYED]
        ],
    }
