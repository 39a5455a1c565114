"""Files and folders that the user drops on the page, which are copied into the bench's folder."""

import base64
from pathlib import Path

from kinebench.core.errors import InputError
from kinebench.core.files.atomic import write_bytes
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
            is_sketch = rest == [f"{top}.ino"]  # which is named after its folder
            self._names[path] = "/".join(
                [free[top], *([f"{free[top]}.ino"] if is_sketch else rest)]
            )
        return [*free.values()]

    @request()
    def import_file(self, path: str, data: str) -> None:
        """`data` is base64."""
        name = self._names.pop(path, "")  # with none it is the folder itself, which exists
        if (target := self._files.path_of(name)).exists():
            raise InputError(f"{name} exists already. Choose another name.")
        target.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(target, base64.b64decode(data))
