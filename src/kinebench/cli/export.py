"""`kinebench export`"""

from pathlib import Path
from typing import Annotated

import typer

from kinebench.cli.output import FAILED, RUN_FORMATS, Force, Json, out_option, report
from kinebench.core.files.outputs import GuardedFiles
from kinebench.export import require_output


def export(
    recording: Annotated[Path, typer.Argument(help="A .mcap file that `run --out` wrote.")],
    out: Annotated[list[Path] | None, out_option(RUN_FORMATS)] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Write a saved run in another format, and print its results."""
    from kinebench.export.mcap_file import read_mcap

    for path in out or []:
        require_output(path)
    GuardedFiles(out or [], force=force).note(recording)
    recorded = read_mcap(recording)
    if not report(recorded, out or [], recorded.summary if as_json else None):
        raise typer.Exit(FAILED)
