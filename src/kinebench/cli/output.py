"""What the commands share: their options for output, and how they print and save."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from kinebench.core.errors import InputError
from kinebench.core.recording import Recording
from kinebench.core.terminal import printable, tell
from kinebench.export import save

FAILED, REFUSED = 1, 2

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else.")]
Force = Annotated[
    bool, typer.Option("--force", help="Let --out replace an input, or a file of your own.")
]
RUN_FORMATS = ".mcap, .csv, .html, .png, .gif or .mp4"


def out_option(formats: str) -> object:
    return typer.Option("--out", metavar="FILE", help=f"Write a {formats}. Repeatable.")


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_table(title: str, rows: Iterable[Sequence[str]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    table.add_column(style="cyan", no_wrap=True)
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else 200)
    console.print(Text(printable(title), style="bold"))
    console.print(table)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[..., None]]:
    """Gives `show(share)`, which may be given a new label too. Only a terminal has a bar."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    console = Console(file=sys.stderr)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(printable(label), total=None)
        yield lambda share, label=None: bar.update(
            task, completed=share, total=1, description=label
        )


def save_all(paths: Sequence[Path], write: Callable[[Path], object]) -> bool:
    """Every file is tried. False if one could not be written."""
    all_saved = True
    for path in paths:
        try:
            write(path)
            tell(f"Wrote {path}")
        except InputError as error:
            tell(str(error))
            all_saved = False
    return all_saved


def report(recording: Recording, paths: Sequence[Path], summary: object | None) -> bool:
    """Save to each path, and print the results or else `summary`. False if a save failed."""

    def write(path: Path) -> None:
        with progress_bar(f"Writing {path.name}") as show:
            save(recording, path, show)

    all_saved = save_all(paths, write)
    if summary:
        print_json(summary)
    else:
        print_table(recording.title, recording.results)
    if "error" in recording.summary:
        tell(str(recording.summary["error"]))
    return all_saved
