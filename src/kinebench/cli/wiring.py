"""`kinebench wiring`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from kinebench.cli.bars import progress_bar
from kinebench.cli.options import Param, Set, named_texts, overrides
from kinebench.cli.output import FAILED, Json, print_json
from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Files
from kinebench.core.terminal import tell
from kinebench.targets import locate_target

_KEPT = ("model", "libraries", "environment")


def wiring(
    folder: Annotated[
        str, typer.Argument(help="Your robot's folder, an .ino file or a PlatformIO project.")
    ],
    answer: Annotated[
        list[str] | None,
        typer.Option(metavar="QUESTION=CHOICE", help="Answer one of the draft's questions."),
    ] = None,
    seconds: Annotated[
        str, typer.Option(metavar="S", help="The longest start-up to wait for, in simulated time.")
    ] = "10",
    set_: Set = None,
    param: Param = None,
    as_json: Json = False,
) -> None:
    """Find out by experiment what a robot's sketches are wired to, and draft its scenario."""
    from kinebench.arduino.wiring.procedure import find_wiring
    from kinebench.arduino.wiring.report import as_scenario, outcome, summarise
    from kinebench.soccer.loader import load_settings
    from kinebench.soccer.programs.languages import language_of

    target = Path(folder).expanduser()
    options = overrides(set_, param, None if target.is_dir() else folder, seconds)
    scenario = load_settings(locate_target("entry"), options, files := Files())[0]
    if not target.is_dir():
        if not language_of(scenario.controller).has_board:
            raise InputError(f"{folder} is not a sketch. Name an .ino file or its folder.")
        target = Path(str(scenario.controller))
    tables = [x for each in options if isinstance(x := each.table.get("board"), dict)]
    given = {key: x[key] for x in tables for key in _KEPT if key in x}
    answers = {key: x.strip("\"'") for key, x in named_texts("--answer", answer).items()}
    with progress_bar("Starting") as show:

        def progress(share: float, stage: str) -> None:
            show(share, stage)
            if not sys.stderr.isatty() and not as_json:
                tell(stage)

        summary = summarise(find_wiring(target, scenario, given, answers, files, progress))
    if as_json:
        print_json(summary)
    else:
        print(as_scenario(summary), end="")
        if not sys.stdout.isatty():
            tell("\n".join(outcome(summary)))
    if "error" in summary:
        tell(summary["error"])
        raise typer.Exit(FAILED)
