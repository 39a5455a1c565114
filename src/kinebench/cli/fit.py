"""`kinebench fit`"""

import os
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from kinebench.cli.bars import progress_bar
from kinebench.cli.options import Param, Set, overrides
from kinebench.cli.output import FAILED, Force, Json, out_option, print_json, print_table, save_all
from kinebench.core.files.outputs import GuardedFiles
from kinebench.core.terminal import tell
from kinebench.targets import locate_target, prepare

_LOG_SUFFIXES = (".csv", ".tsv", ".txt", ".log", ".dat", ".xlsx", ".xls", ".ods", ".toml", ".mcap")


def _option(metavar: str, help: str) -> object:
    return typer.Option(metavar=metavar, help=help)


def fit(
    target: Annotated[str, typer.Argument(help="A name from the catalogue, or a TOML file.")],
    logs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="LOG…", help="Tables, a folder for each run, or a stopwatch form (.toml)."
        ),
    ] = None,
    free: Annotated[
        list[str] | None,
        _option("KEY…", "The values to fit, if not the usual ones. KEY=LOW..HIGH limits one."),
    ] = None,
    check: Annotated[
        list[Path] | None, _option("LOG", "Give the error on a log that the fit never sees.")
    ] = None,
    lifted: Annotated[
        list[Path] | None, _option("LOG", "A log that was taken with the wheels in the air.")
    ] = None,
    column: Annotated[
        list[str] | None, _option("HEADER=NAME", 'Say what a column holds: "angle=theta (deg)"')
    ] = None,
    window: Annotated[
        str | None, _option("S", "How long the model runs from each fitted start.")
    ] = None,
    set_: Set = None,
    param: Param = None,
    out: Annotated[list[Path] | None, out_option(".toml, .png or .html")] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Fit a scenario or a mechanism to measurements."""
    from kinebench.calibration.api import read_window, split_keys
    from kinebench.calibration.fit.procedure import fit_logs
    from kinebench.calibration.fit.result import Origin
    from kinebench.calibration.logs import parse_renames

    # `--free a b` reaches here as the option a and the argument b.
    keys = [each for each in logs or [] if free and not _is_log(each)]
    paths = [Path(each) for each in logs or [] if each not in keys]
    origin = Origin(
        locate_target(target), overrides(set_, param), GuardedFiles(out or [], force=force)
    )
    spec = prepare(target, origin.options, origin.files)
    for path in out or []:
        origin.require_output(path, [*paths, *(check or []), *(lifted or [])], force)
    with progress_bar("Reading the logs") as show:
        result = fit_logs(
            spec,
            paths,
            split_keys([*(free or []), *keys]),
            check=check or [],
            lifted=lifted or [],
            renames=parse_renames(column or []),
            must_rename=True,
            window=read_window("--window", window),
            progress=lambda stage, share: show(share, stage),
            origin=origin,
        )
    for remark in result.remarks:
        tell(remark)
    if as_json:
        print_json(result.summary)
    else:
        print_table(result.title, result.rows())
    if result.failure:
        tell(result.failure)
    if not save_all(out or [], partial(result.save, force=force)) or result.failure:
        raise typer.Exit(FAILED)


def _is_log(word: str) -> bool:
    has_folder = "=" not in word and ("/" in word or os.sep in word)
    return has_folder or word.lower().endswith(_LOG_SUFFIXES) or os.path.exists(word)  # noqa: PTH110
