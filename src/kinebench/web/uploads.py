"""The files that calibration puts into the user's folder. None replaces a file of the user's."""

from kinebench.core.config import catalog
from kinebench.core.errors import InputError
from kinebench.core.files.atomic import write_bytes
from kinebench.soccer.programs.languages import language_of
from kinebench.web.listing import LOGS
from kinebench.web.open_files import OpenFiles, plain_name

_PROCEDURES = {"sketch": "sketches/calibrate/calibrate.ino", "python": "programs/calibrate.py"}


class Uploads:
    def __init__(self, files: OpenFiles) -> None:
        self._files = files
        self._data = bytearray()

    def take(self, offset: int, piece: bytes) -> None:
        from kinebench.calibration.logs.lines import MAX_BYTES, too_big

        del self._data[offset:]
        if len(self._data) != offset:
            raise InputError("A part of the file was lost on the way. Add it again.")
        if offset + len(piece) > MAX_BYTES:
            self._data.clear()
            raise too_big("The file", f"{MAX_BYTES // 1_000_000} MB")
        self._data += piece

    def finish(self, name: str) -> str:
        data, self._data = bytes(self._data), bytearray()
        return self._keep(f"{LOGS}/{plain_name(name)}", data)

    def keep_form(self, text: str, replaced: tuple[str, str] | None) -> str:
        """`replaced` is a file's name, and the text that it must still hold to be replaced."""
        if replaced and self._holds(replaced[0], replaced[1].encode()):
            write_bytes(self._files.path_of(replaced[0]), text.encode())
            return replaced[0]
        return self._keep(f"{LOGS}/stopwatch.toml", text.encode())

    def copy_procedure(self, language: str) -> str:
        source = catalog.ROOT / _PROCEDURES[language]
        name, data = source.name, source.read_bytes()
        if suffix := language_of(source).folder_suffix:
            is_there = self._holds(f"{source.stem}/{name}", data)
            folder = source.stem if is_there else self._files.free_name(source.stem)
            name = f"{folder}/{folder}{suffix}"
        return self._keep(name, data)

    def _keep(self, name: str, data: bytes) -> str:
        if not self._holds(name, data):
            name = self._files.free_name(name)
            self._files.path_of(name).parent.mkdir(exist_ok=True)
            write_bytes(self._files.path_of(name), data)
        return name

    def _holds(self, name: str, data: bytes) -> bool:
        path = self._files.path_of(name)
        return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
