"""What the commands share: their options for output, and how they print and save."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from kinebench.cli.bars import progress_bar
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
    all_saved = save_recording(recording, paths)
    print_results(recording.title, recording.results, summary, recording.summary.get("error"))
    return all_saved


def save_recording(recording: Recording, paths: Sequence[Path]) -> bool:
    def write(path: Path) -> None:
        with progress_bar(f"Writing {path.name}") as show:
            save(recording, path, show)

    return save_all(paths, write)


def print_results(
    title: str, results: Iterable[Sequence[str]], summary: object | None, error: object | None
) -> None:
    if summary:
        print_json(summary)
    else:
        print_table(title, results)
    if error is not None:
        tell(str(error))
