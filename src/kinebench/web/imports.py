"""Files and folders that the user drops on the page, which are copied into the bench's folder."""

import base64

from kinebench.core.errors import InputError
from kinebench.core.saving import write_bytes
from kinebench.web.open_files import OpenFiles, plain_name
from kinebench.web.requests import request


class Imports:
    def __init__(self, files: OpenFiles) -> None:
        self._files = files
        self._given = self._place = ""

    @request()
    def begin_import(self, name: str) -> str:
        """Gives the name that the file or folder gets, which nothing has yet."""
        self._given, self._place = name, self._files.free_name(plain_name(name))
        return self._place

    @request()
    def import_file(self, parts: list[str], data: str) -> None:
        """`parts` is its path within the folder, or empty for a file alone. `data` is base64."""
        if parts == [f"{self._given}.ino"]:  # a sketch is named after its folder
            parts = [f"{self._place}.ino"]
        name = "/".join([plain_name(self._place), *map(plain_name, parts)])
        if (path := self._files.path_of(name)).exists():
            raise InputError(f"{name} exists already. Choose another name.")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_bytes(path, base64.b64decode(data))
