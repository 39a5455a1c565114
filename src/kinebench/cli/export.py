"""`kinebench export`"""

from pathlib import Path
from typing import Annotated

import typer

from kinebench.cli.output import FAILED, OUT, Force, Json, report
from kinebench.core.files.outputs import GuardedFiles
from kinebench.export import require_output


def export(
    recording: Annotated[Path, typer.Argument(help="A .mcap file that `run --out` wrote.")],
    out: Annotated[list[Path] | None, OUT] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write a saved run in another format, and print its results."""
    from kinebench.export.mcap_file import read_mcap

    for path in out or []:
        require_output(path)
    GuardedFiles(out or [], force=force).note(recording)
    if not report(read_mcap(recording), out or [], as_json):
        raise typer.Exit(FAILED)
