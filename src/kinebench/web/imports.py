"""Files and folders that the user drops on the page, which are copied into the bench's folder."""

import base64
from pathlib import Path

from kinebench.core.errors import InputError
from kinebench.core.files.atomic import write_bytes
from kinebench.soccer.programs.languages import language_of
from kinebench.web.open_files import OpenFiles, plain_name
from kinebench.web.requests import request


class Imports:
    def __init__(self, files: OpenFiles) -> None:
        self._files = files
        self._names: dict[str, str] = {}

    @request()
    def begin_import(self, paths: list[str]) -> list[str]:
        """Gives the names that the files and folders get, which nothing has yet."""
        split = {path: [*map(plain_name, path.split("/"))] for path in paths}
        tops = {parts[0]: len(parts) > 1 for parts in split.values()}
        free = {top: self._files.free_name(top, is_folder=x) for top, x in tops.items()}
        if len(free) > 1 and [*free] != [*free.values()]:  # they may name each other
            folder = self._files.free_name(Path(next(iter(tops))).stem, is_folder=True)
            self._names = {path: "/".join([folder, *parts]) for path, parts in split.items()}
            return [folder]
        for path, (top, *rest) in split.items():
            suffix = language_of(Path(path)).folder_suffix
            if suffix and rest == [top + suffix]:  # a main file stays named after its folder
                rest = [free[top] + suffix]
            self._names[path] = "/".join([free[top], *rest])
        return [*free.values()]

    @request()
    def import_file(self, path: str, data: str) -> None:
        """`data` is base64."""
        name = self._names.pop(path, "")  # with none it is the folder itself, which exists
        if (target := self._files.path_of(name)).exists():
            raise InputError(f"{name} exists already. Choose another name.")
        target.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(target, base64.b64decode(data))
