"""Copies of a program: the user's own of an example, and a new version under another name.

A program is the list of its files' names, the main one first.
"""

import shutil
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import PurePosixPath

from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.source import named_files, read_source
from kinebench.soccer.spec.controller import PROGRAM_SUFFIXES
from kinebench.web.listing import users_files
from kinebench.web.open_files import EXAMPLE, OpenFile, OpenFiles, is_example, plain_name

_SETTINGS = "platformio.ini"


def stem_for(typed: str) -> str:
    """The name that a user gives a scenario and its program, without a suffix."""
    name = PurePosixPath(plain_name(typed))
    stem = name.stem if name.suffix.lower() in (".toml", *PROGRAM_SUFFIXES) else name.name
    if stem.startswith((".", "_", "~")):
        raise InputError("A name cannot start with . _ or ~, since Open passes over such files.")
    return stem


def names_for(program: list[str], stem: str, home: PurePosixPath) -> dict[str, str]:
    """Each file's name in a copy, which lies beside the program, or for an example in `home`.

    Files that need each other keep their names, so they go into a folder of their own. Libraries
    that lie outside the program's folder stay where they are, and both versions use them.
    """
    main, *_ = paths = [PurePosixPath(name) for name in program]
    root = next((path.parent for path in paths if path.name == _SETTINGS), main.parent)
    is_shipped = is_example(program[0])
    if len(paths) == 1 and main.suffix.lower() in (".py", ".js"):
        return {str(main): str((home if is_shipped else root) / f"{stem}{main.suffix}")}
    folder = (home if is_shipped else root.parent) / stem
    names = {x: folder / x.relative_to(root) for x in paths if x.is_relative_to(root)}
    if main.suffix.lower() == ".ino" and main.parent == root:  # as the Arduino IDE wants it
        names[main] = folder / f"{stem}.ino"
    return {str(old): str(new) for old, new in names.items()}


def controller_among(names: list[str]) -> str:
    """The file by which a scenario names the program."""
    return next((name for name in names if PurePosixPath(name).name == _SETTINGS), names[0])


def example_program(files: OpenFiles, name: str) -> list[str]:
    path = files.path_of(name)
    if not name.startswith((f"{EXAMPLE}programs/", f"{EXAMPLE}sketches/")):
        raise InputError(f"{path.name} is an example, which cannot be changed.")
    paths = read_source(path, Files()).files if path.suffix == ".py" else path.parent.iterdir()
    return [files.name_of(x) for x in sorted(paths, key=lambda x: x.suffix != ".ino")]


def copy_example(files: OpenFiles, program: list[str], home: PurePosixPath) -> dict[str, str]:
    """One file stays unsaved. A folder is written at once, as its files find each other there."""
    main = PurePosixPath(program[0])
    suffix = ".py" if len(program) == 1 and main.suffix == ".py" else ""
    free = PurePosixPath(files.free_name(str(home / f"my-{main.stem}{suffix}")))
    names = names_for(program, free.stem, home)
    for example, name in names.items():
        text = files.open(example).text
        files.by_name[name] = copy = OpenFile(text, text, on_disk=False)
        if not suffix:
            with suppress(InputError, OSError):  # the edit is kept anyway, and Save says why not
                files.write(name, copy, like=example)
        files.by_name[name].origin = example
    return names


def require_room(files: OpenFiles, names: dict[str, str], stem: str) -> None:
    """Refuse names that would replace a file, join another folder, or hide a Python module."""
    in_use = {folder for old in names for folder in PurePosixPath(old).parents}
    for old, new in names.items():
        file, path = files.open(old), PurePosixPath(new)
        keeps_name = new == old and (file.origin or not file.on_disk)
        folders = [str(x) for x in path.parents if x.name == stem and x not in in_use]
        for name in folders if keeps_name else [*folders, new]:
            if files.is_taken(name) or [*names.values()].count(name) > 1:
                raise InputError(f"{name} exists already. Choose another name.")
        if path.name == f"{stem}.py" and _is_module(stem):
            raise InputError(f"{path.name} would hide Python's own module. Choose another name.")


def copy_data(files: OpenFiles, names: dict[str, str]) -> None:
    """A Python program in a new folder needs the files beside it that it names."""
    for old, new in names.items():
        folder, target = files.path_of(old).parent, files.path_of(new)
        for path in named_files({folder / target.name: files.open(new).text}):
            if path.is_relative_to(folder) and not is_example(old):
                copy = target.parent / path.relative_to(folder)
                if not copy.exists():
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, copy)


def copy_headers(files: OpenFiles, names: dict[str, str]) -> None:
    """A sketch's new version also gets the headers that it does not include at present."""
    old, new = map(files.path_of, next(iter(names.items())))
    for header in old.parent.glob("*.h*") if old.suffix.lower() == ".ino" else ():
        is_header = header.suffix in (".h", ".hpp") and old.parent.name == old.stem
        if is_header and not (copy := new.with_name(header.name)).exists():
            shutil.copyfile(header, copy)


def is_used_elsewhere(files: OpenFiles, program: list[str]) -> bool:
    """Whether another tab has the program open, or a saved scenario may name its folder."""
    folder = PurePosixPath(program[0]).parent.name.encode()
    scenarios = map(files.path_of, users_files(files)["scenarios"])
    is_named = any(x.is_file() and folder + b"/" in x.read_bytes() for x in scenarios)
    return is_named or not files.in_other_tabs().isdisjoint(program)


def _is_module(name: str) -> bool:
    if name in sys.stdlib_module_names:
        return True
    found = find_spec(name) if name.isidentifier() else None
    return bool(found and found.origin)
