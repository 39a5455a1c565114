"""Copies of a program: the user's own of an example, and a new version under another name.

A program is the list of its files' names, the main one first.
"""

import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path, PurePosixPath

from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Files
from kinebench.core.files.installed import is_installed
from kinebench.soccer.programs.languages import (
    find_language,
    is_single_file,
    language_of,
    languages,
    read_source,
)
from kinebench.web.files.listing import users_files
from kinebench.web.files.open_files import EXAMPLE, OpenFile, OpenFiles, is_example, plain_name


def stem_for(typed: str) -> str:
    """The name that a user gives a scenario and its program, without a suffix."""
    name = PurePosixPath(plain_name(typed))
    suffixes = [".toml", *(suffix for each in languages() for suffix in each.suffixes)]
    stem = name.stem if name.suffix.lower() in suffixes else name.name
    if stem.startswith((".", "_", "~")):
        raise InputError("A name cannot start with . _ or ~, since Open passes over such files.")
    return stem


def names_for(program: list[str], stem: str, home: PurePosixPath) -> dict[str, str]:
    """Each file's name in a copy, which lies beside the program, or for an example in `home`.

    Files that need each other keep their names, so they go into a folder of their own. Libraries
    that lie outside the program's folder stay where they are, and both versions use them.
    """
    main, *_ = paths = [PurePosixPath(name) for name in program]
    root = PurePosixPath(controller_among(program)).parent
    is_shipped = is_example(program[0])
    if len(paths) == 1 and is_single_file(Path(main)):
        return {str(main): str((home if is_shipped else root) / f"{stem}{main.suffix}")}
    folder = (home if is_shipped else root.parent) / stem
    names = {x: folder / x.relative_to(root) for x in paths if x.is_relative_to(root)}
    if main.suffix.lower() == language_of(Path(main)).folder_suffix and main.parent == root:
        names[main] = folder / f"{stem}{main.suffix.lower()}"
    return {str(old): str(new) for old, new in names.items()}


def controller_among(names: list[str]) -> str:
    """The file by which a scenario names the program."""
    return str(language_of(Path(names[0])).controller_among([*map(PurePosixPath, names)]))


def example_program(files: OpenFiles, name: str) -> list[str]:
    path = files.path_of(name)
    if not name.startswith((f"{EXAMPLE}programs/", f"{EXAMPLE}sketches/")):
        raise InputError(f"{path.name} is an example, which cannot be changed.")
    source = read_source(path if is_single_file(path) else path.parent, Files())
    return [*map(files.name_of, source.files)]


def copy_example(files: OpenFiles, program: list[str], home: PurePosixPath) -> dict[str, str]:
    """One file stays unsaved. A folder is written at once, as its files find each other there."""
    main = PurePosixPath(program[0])
    suffix = main.suffix if len(program) == 1 and is_single_file(Path(main)) else ""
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
            files.require_free(name)
        if [*names.values()].count(new) > 1:
            raise InputError(f"{new} exists already. Choose another name.")
        if path.name == f"{stem}.py" and _is_module(stem):
            raise InputError(f"{path.name} would hide Python's own module. Choose another name.")


def write_all(files: OpenFiles, names: dict[str, str], new: dict[str, OpenFile]) -> None:
    """Write each of the `new` files under its new name, or else none of them."""
    before = dict(files.by_name)
    fresh = [name for name in names.values() if not files.path_of(name).exists()]
    try:
        for old, name in names.items():
            files.write(name, new[old], like=old)
        _copy_companions(files, names)
    except (InputError, OSError):
        for name in fresh:
            files.delete(name)
        files.by_name = before
        raise


def _copy_companions(files: OpenFiles, names: dict[str, str]) -> None:
    """A program in a new folder needs more than its code, such as the data files that it names."""
    for old, new in names.items():
        source, target = files.path_of(old), files.path_of(new)
        language = None if is_example(old) else find_language(source)
        for path in language.companions(source, files.open(new).text) if language else ():
            if path.is_relative_to(source.parent):
                copy = files.name_of(target.parent / path.relative_to(source.parent))
                if not files.path_of(copy).exists():
                    files.put(copy, path.read_bytes())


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
    return bool(found and found.origin and is_installed(found.origin))
