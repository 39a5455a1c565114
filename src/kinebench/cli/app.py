"""The commands, and the exit status for each way that one can end."""

import io
import os
import sys
from typing import Annotated

import typer

from kinebench.cli.analyze import analyze
from kinebench.cli.bars import has_bars, show_compilations
from kinebench.cli.catalog import list_catalog
from kinebench.cli.compare import compare
from kinebench.cli.derive import derive
from kinebench.cli.export import export
from kinebench.cli.fit import fit
from kinebench.cli.inspect import inspect
from kinebench.cli.kicker_test import kicker_test
from kinebench.cli.match import match
from kinebench.cli.new import new
from kinebench.cli.output import FAILED, REFUSED, print_json
from kinebench.cli.run import run
from kinebench.cli.tune import tune
from kinebench.cli.ui import ui
from kinebench.cli.wiring import wiring
from kinebench.core import progress
from kinebench.core.errors import INTERRUPTED, InputError, reason
from kinebench.core.files.outputs import OutputIsInputError
from kinebench.core.terminal import tell

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(ui)
app.command()(run)
app.command()(inspect)
app.command("list")(list_catalog)
app.command()(new)
app.command()(export)
app.command()(analyze)
app.command()(derive)
app.command()(compare)
app.command()(tune)
app.command()(fit)
app.command()(match)
app.command()(kicker_test)
app.command()(wiring)


def _print_version(is_wanted: bool) -> None:
    if is_wanted:
        from importlib.metadata import version

        print(f"kinebench {version('kinebench')}")
        raise typer.Exit


@app.callback()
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
        app(arguments, prog_name="kinebench")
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
