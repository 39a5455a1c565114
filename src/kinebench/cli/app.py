"""The commands, and the exit status for each way that one can end."""

import io
import os
import pkgutil
import sys
from typing import Annotated

import typer

from kinebench.cli.bars import has_bars, show_compilations
from kinebench.cli.output import FAILED, REFUSED, print_json
from kinebench.core import progress
from kinebench.core.errors import INTERRUPTED, InputError, reason
from kinebench.core.files.outputs import OutputIsInputError
from kinebench.core.terminal import tell

# Each command's function, in the order of the help.
_COMMANDS = {
    "ui": "ui:ui",
    "run": "run:run",
    "inspect": "inspect:inspect",
    "list": "catalog:list_catalog",
    "new": "new:new",
    "export": "export:export",
    "analyze": "analyze:analyze",
    "derive": "derive:derive",
    "compare": "compare:compare",
    "tune": "tune:tune",
    "fit": "fit:fit",
    "match": "match:match",
    "kicker-test": "kicker_test:kicker_test",
    "wiring": "wiring:wiring",
}


def _app_for(arguments: list[str]) -> typer.Typer:
    """It has only the command that is called, if that is known, as the others take time to load."""
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_kinebench)
    for name in _COMMANDS.keys() & arguments[:1] or _COMMANDS:
        app.command(name)(pkgutil.resolve_name(f"kinebench.cli.{_COMMANDS[name]}"))
    return app


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print(f"kinebench {version('kinebench')}")
        raise typer.Exit


def _kinebench(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """A test bench where an algorithm meets physics."""


def run_app(arguments: list[str]) -> None:
    _prepare_streams()
    if has_bars():
        progress.listen(show_compilations)
    try:
        _app_for(arguments)(arguments, prog_name="kinebench")
    except SystemExit as ending:
        # Typer's own endings: Ctrl-C, and a command line that it has refused and explained.
        if ending.code == 130:
            _leave(str(INTERRUPTED), FAILED)
        if ending.code == REFUSED and "--json" in arguments:
            print_json({"error": "The command line was refused. See kinebench --help."})
        raise
    except (InputError, OutputIsInputError) as error:
        _leave(str(error), REFUSED)
    except OSError as error:
        _leave(f"Kinebench cannot go on: {reason(error)}.", FAILED)
    except MemoryError:
        _leave("Kinebench ran out of memory. Try a shorter run or a smaller file.", FAILED)
    except KeyboardInterrupt:
        _leave(str(INTERRUPTED), FAILED)


def _prepare_streams() -> None:
    """A console may lack ° or Cyrillic. A file or a pipe gets UTF-8, as it does not on Windows."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="replace")


def _leave(message: str, status: int) -> None:
    tell(message)
    if "--json" in sys.argv:
        print_json({"error": message})
    sys.exit(status)
