"""How `compare`, `tune` and `match` go: with progress, and then their findings saved and shown."""

import shutil
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from kinebench.cli.output import FAILED, print_json, save_all
from kinebench.cli.progress import study_progress
from kinebench.core.terminal import printable, tell, warn

if TYPE_CHECKING:
    from kinebench.studies.execution.executor import Execution, Progress
    from kinebench.studies.execution.journal import Journal
    from kinebench.studies.findings import Findings

_RESUMING = "The same command goes on from there."
_FAILURES_SHOWN = 5


def study(
    play: Callable[["Execution"], "Findings"],
    jobs: int | None,
    cluster: str | None,
    paths: Sequence[Path],
    force: bool,
    as_json: bool,
    things: str = "trials",
) -> None:
    """The journal stays until every file is written, so a kill or a full disk costs no trial."""
    from kinebench.studies.execution.executor import Execution

    journals: list[Journal] = []
    done = 0

    def on_progress(progress: "Progress") -> None:
        nonlocal done
        done = progress.done
        show(progress)

    try:
        with study_progress(things) as show:
            findings = play(Execution(jobs, cluster, on_progress, journals.append))
    except (KeyboardInterrupt, OSError):
        if done:
            tell(f"The finished {things} are kept. {_RESUMING}")
        raise
    warn(findings.warnings)
    _tell_failures(findings)
    if not as_json:
        _print(findings)
    are_saved = save_all(paths, partial(findings.save, force=force))
    if as_json:
        print_json(findings.summary)
    if findings.failure:
        so_far = f" These are the results so far. {_RESUMING}" if findings.stopped_by else ""
        tell(f"{findings.failure}{so_far}")
    for journal in journals if are_saved else ():
        journal.remove()
    if not are_saved:
        tell(f"The {things} are kept, so the same command need not play them again.")
    if findings.failure or not are_saved:
        raise typer.Exit(FAILED)


def _tell_failures(findings: "Findings") -> None:
    """The combinations take turns, so that one that always fails hides no other."""
    failures = [
        (rank, sample, trial)
        for sample in findings.samples
        for rank, trial in enumerate(sample.errors)
    ]
    for _, sample, trial in sorted(failures, key=lambda each: each[0])[:_FAILURES_SHOWN]:
        trials = sample.trials
        tell(f"{sample.name}, trial {trial}, seed {trials.seed(trial)}: {sample.errors[trial]}")
        if command := trials.setup.command(trial):
            tell(f"  Again: {command}")
    if len(failures) > _FAILURES_SHOWN:
        tell(f"{len(failures) - _FAILURES_SHOWN} more trials failed. A .csv lists them all.")


def _print(findings: "Findings") -> None:
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text

    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else 120
    console = Console(width=width)
    console.print(Text(printable(findings.title), style="bold"))
    if findings.score:
        console.print(Text(printable(f"The score is {findings.score}.")))
    for table in findings.tables():
        console.print(Text(f"\n{table.title}", style="bold"))
        for i, part in enumerate(table.parts(width)):
            grid = Grid(box=None, padding=(0, 0, 0, part.GAP), header_style="cyan")
            for name in part.header:
                grid.add_column(Text(printable(name)), overflow="fold")
            for row in part.rows:
                grid.add_row(*(Text(printable(cell)) for cell in row))
            console.print(*[Text()] * bool(i), grid)
    console.print(Text(f"\n{printable(findings.verdict)}", style="bold"), soft_wrap=True)
