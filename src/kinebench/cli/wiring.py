"""`kinebench wiring`"""

from typing import Annotated

import typer

from kinebench.cli.options import Param, Set, overrides
from kinebench.cli.output import FAILED, Json, print_json
from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Files
from kinebench.core.terminal import tell
from kinebench.targets import locate_target


def wiring(
    sketch: Annotated[
        str, typer.Argument(help="An .ino file, its folder or a PlatformIO project.")
    ],
    seconds: Annotated[str, typer.Option(metavar="S", help="Simulated time of each try.")] = "10",
    set_: Set = None,
    param: Param = None,
    as_json: Json = False,
) -> None:
    """Run a sketch, list the pins and buses that it uses, and draft its scenario."""
    from kinebench.arduino.wiring.report import as_scenario, summarise
    from kinebench.arduino.wiring.survey import survey
    from kinebench.soccer.loader import load_scenario
    from kinebench.soccer.programs.languages import language_of

    options = overrides(set_, param, sketch, seconds)
    scenario = load_scenario(locate_target("entry"), options, files := Files())
    if not language_of(scenario.controller).has_board:
        raise InputError(f"{sketch} is not a sketch. Name an .ino file or its folder.")
    summary = summarise(*survey(scenario, options, files))
    if as_json:
        print_json(summary)
    else:
        print(as_scenario(summary), end="")
    if "error" in summary:
        tell(summary["error"])
        raise typer.Exit(FAILED)
