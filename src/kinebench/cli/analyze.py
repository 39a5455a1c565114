"""`kinebench analyze`"""

from pathlib import Path
from typing import Annotated

import typer

from kinebench.cli.bars import progress_bar
from kinebench.cli.options import Param, Set, named_texts, overrides
from kinebench.cli.output import FAILED, Force, Json, print_json, print_table
from kinebench.core.errors import INTERRUPTED, InputError
from kinebench.core.files.outputs import GuardedFiles
from kinebench.core.terminal import tell, warn
from kinebench.targets import load_as_mechanism


def analyze(
    analysis: Annotated[
        str,
        typer.Argument(
            help="modes, potential, lyapunov, poincare, flip-map, resonance or bifurcation."
        ),
    ],
    target: Annotated[str, typer.Argument(help="A mechanism from the catalogue, or a TOML file.")],
    set_: Set = None,
    param: Param = None,
    about: Annotated[
        str | None,
        typer.Option(
            metavar="nearest|rest", help="modes: about the nearest steady state, or at rest."
        ),
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=LOW..HIGH:N", help="resonance, bifurcation: what to vary."),
    ] = None,
    periods: Annotated[
        int | None, typer.Option(metavar="N", help="resonance, bifurcation: of the drive, at most.")
    ] = None,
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
        str | None,
        typer.Option(metavar="S", help="poincare, bifurcation: take the state this often."),
    ] = None,
    orbits: Annotated[
        int | None, typer.Option(metavar="N", help="poincare: orbits at the start's energy.")
    ] = None,
    size: Annotated[
        int | None, typer.Option(metavar="N", help="flip-map: starts along each side.")
    ] = None,
    x: Annotated[
        str | None, typer.Option("--x", metavar="NAME", help="What to plot across.")
    ] = None,
    y: Annotated[
        str | None, typer.Option("--y", metavar="NAME", help="What to plot upward.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Cores to use. All, by default.")
    ] = None,
    out: Annotated[
        list[Path] | None,
        typer.Option("--out", metavar="FILE", help="Write a .png, .csv or .html. Repeatable."),
    ] = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Find a mechanism's modes, stability, resonance or chaos."""
    for path in out or []:
        if path.suffix.lower() not in (".png", ".csv", ".html"):
            raise InputError(f"{path} cannot hold an analysis. Name a .png, .csv or .html file.")
    options = overrides(set_, param)
    mechanism = load_as_mechanism(target, options, GuardedFiles(out or [], force=force))
    warn(mechanism.warnings)

    from kinebench.lab.analysis import AnalysisResult, analysis_of

    try:
        with progress_bar("Working") as progress:
            result = analysis_of(
                analysis,
                mechanism,
                progress,
                about=about,
                vary=named_texts("--vary", vary) or None,
                periods=periods,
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
            AnalysisResult(result).save(path, force=force)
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
