"""`kinebench analyze`"""

from pathlib import Path
from typing import Annotated

import typer

from kinebench.cli.options import Param, Set, overrides
from kinebench.cli.output import FAILED, Force, Json, print_json, print_table, progress_bar
from kinebench.core.errors import INTERRUPTED, InputError
from kinebench.core.files.atomic import write_bytes
from kinebench.core.files.outputs import GuardedFiles
from kinebench.core.terminal import tell, warn
from kinebench.targets import load_as_mechanism


def analyze(
    analysis: Annotated[str, typer.Argument(help="modes, lyapunov, poincare or flip-map.")],
    target: Annotated[str, typer.Argument(help="A mechanism from the catalogue, or a TOML file.")],
    set_: Set = None,
    param: Param = None,
    seconds: Annotated[
        str | None, typer.Option(metavar="S", help="Simulated time for each start.")
    ] = None,
    starts: Annotated[
        int | None, typer.Option(metavar="N", help="lyapunov: nearby starts to average.")
    ] = None,
    section: Annotated[
        str | None, typer.Option(metavar="EQUATION", help='poincare: where to cut: "phi = 0"')
    ] = None,
    period: Annotated[
        str | None, typer.Option(metavar="S", help="poincare: take the state this often instead.")
    ] = None,
    orbits: Annotated[
        int | None, typer.Option(metavar="N", help="poincare: orbits at the start's energy.")
    ] = None,
    size: Annotated[
        int | None, typer.Option(metavar="N", help="flip-map: starts along each side.")
    ] = None,
    x: Annotated[
        str | None, typer.Option("--x", metavar="NAME", help="poincare, flip-map: plot across.")
    ] = None,
    y: Annotated[
        str | None, typer.Option("--y", metavar="NAME", help="poincare, flip-map: plot upward.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Cores to use. All, by default.")
    ] = None,
    out: Annotated[
        list[Path] | None,
        typer.Option("--out", metavar="FILE", help="Write a .png or .csv. Repeatable."),
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Find a mechanism's normal modes, Lyapunov exponent, Poincaré section or flip map."""
    for path in out or []:
        if path.suffix.lower() not in (".png", ".csv"):
            raise InputError(f"{path} cannot hold an analysis. Name a .png or .csv file.")
    options = overrides(set_, param)
    mechanism = load_as_mechanism(target, options, GuardedFiles(out or [], force=force))
    warn(mechanism.warnings)

    from kinebench.mechanics import analyses

    try:
        with progress_bar("Working") as progress:
            result = analyses.analyze(
                analysis,
                mechanism,
                progress,
                seconds=seconds,
                starts=starts,
                section=section,
                period=period,
                orbits=orbits,
                size=size,
                x=x,
                y=y,
                jobs=jobs,
            )
    except KeyboardInterrupt:  # Typer would leave without a word
        tell(str(INTERRUPTED))
        if as_json:
            print_json({"error": str(INTERRUPTED)})
        raise typer.Exit(FAILED) from None

    faults = [result.summary["error"]] if "error" in result.summary else []
    for path in out or []:
        try:
            write_bytes(path, result.png() if path.suffix.lower() == ".png" else result.csv())
            tell(f"Wrote {path}")
        except InputError as error:
            faults.append(str(error))
    if as_json:
        print_json(result.summary)
    else:
        print_table(result.title, result.results)
    if faults:
        tell("\n".join(faults))
        raise typer.Exit(FAILED)
