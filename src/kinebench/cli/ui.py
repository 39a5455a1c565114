"""`kinebench ui`"""

from pathlib import Path
from typing import Annotated

import typer

from kinebench.core.config import catalog
from kinebench.core.config.document import MAX_BYTES
from kinebench.core.errors import InputError
from kinebench.core.files.text import read_text
from kinebench.targets import locate_target


def ui(
    target: Annotated[
        str, typer.Argument(help="A name from the catalogue, or a TOML file.")
    ] = "entry",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="If it is taken, another is used.")
    ] = 8642,
    folder: Annotated[
        Path | None,
        typer.Option(help="Where the page may open and save files. By default, this folder."),
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Open the bench in a browser. `kinebench` alone does the same."""
    from kinebench.web.server import serve

    path = locate_target(target).resolve()
    read_text(locate_target(target), MAX_BYTES)  # faults inside it are for the page to show
    chosen = (folder or Path()).resolve()
    if not chosen.is_dir():
        raise InputError(f"--folder {folder} is not a folder. Make it first.")
    if not path.is_relative_to(chosen) and not path.is_relative_to(catalog.ROOT):
        if folder:
            raise InputError(f"{target} is outside --folder {folder}. Name a folder that holds it.")
        chosen = path.parent
    serve(chosen, path, port, open_browser=not no_browser)
