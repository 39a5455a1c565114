"""`kinebench inspect`"""

from typing import Annotated

import typer

from kinebench.cli import options
from kinebench.cli.bars import progress_bar
from kinebench.cli.output import FAILED, Json, print_json, print_table
from kinebench.core.files.inputs import Files
from kinebench.core.terminal import tell


def inspect(
    target: options.Target = "entry",
    at: Annotated[
        float | None, typer.Option(metavar="S", help="The moment. The trial's end, by default.")
    ] = None,
    stop_when: Annotated[
        str | None,
        typer.Option(metavar="WHAT", help='A line, as in drive.cpp:42, or a test: "speed > 100".'),
    ] = None,
    after: Annotated[float, typer.Option(metavar="S", help="Do not stop before this time.")] = 0.0,
    show: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Show only this value. Repeatable.")
    ] = None,
    line: Annotated[
        str | None, typer.Option(metavar="[FILE:]N", help="List the times at which this line ran.")
    ] = None,
    wires: Annotated[
        float, typer.Option(metavar="S", help="List the bytes on the wires in the last S seconds.")
    ] = 0.0,
    controller: options.Controller = None,
    seconds: options.Seconds = None,
    seed: options.Seed = 0,
    set_: options.Set = None,
    param: options.Param = None,
    trial: options.Trial = None,
    draw: options.Draw = None,
    robust: options.Robust = False,
    uncertain: options.Uncertain = False,
    opponent: options.Opponent = None,
    as_json: Json = False,
) -> None:
    """Look inside a robot's program at any moment: its values, lines, loop time and wires."""
    from kinebench.lab.inspection import inspection_of

    params = options.named_values("--param", param)
    setup = options.setup(
        target, controller, seconds, seed, set_, params, draw, robust, uncertain, opponent, Files()
    )
    with progress_bar("Playing") as advance:
        found = inspection_of(setup, trial, at, stop_when, after, show or (), line, wires, advance)
    summary = found.summary
    if as_json:
        print_json(summary)
    else:
        for title, rows in found.sections():
            print_table(title, rows)
    if "error" in summary:
        tell(summary["error"])
        raise typer.Exit(FAILED)
