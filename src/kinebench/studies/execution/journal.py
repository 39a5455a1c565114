"""The finished trials of an unfinished study, in the user's cache, so that it can resume."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from kinebench.core.files.cache import cache_folder, digest, trim
from kinebench.core.files.inputs import Request, Use
from kinebench.core.files.snapshot import Snapshot

FORMAT = 2
MAX_BYTES = 50_000_000
MAX_BYTES_IN_ALL = 200_000_000
_FILES = "files"


class Journal:
    """Lines of a checksum, a kind, a key and JSON. A damaged line is passed over.

    A `files` line lists what the programs had asked of files by then, with each answer's digest.
    A trial's kind is the key of such a line, and it counts only while all of that holds.
    With no name, or on a disk that takes nothing, the study goes on without a journal.
    """

    def __init__(self, name: str | None, snapshot: Snapshot) -> None:
        self.earlier: dict[str, str] = {}
        self._snapshot, self._listed = snapshot, ""
        self._path: Path | None = None
        if name is not None:
            with suppress(OSError):
                self._path = cache_folder("studies") / f"{name}.journal{FORMAT}"
                trim(self._path.parent, MAX_BYTES_IN_ALL - MAX_BYTES)
                self._read(self._path)

    def add(self, results: Iterable[tuple[str, str]]) -> None:
        if not self._path:
            return
        files = json.dumps([[*request, x] for request, x in self._snapshot.digests().items()])
        version = digest(files)
        lines = [(_FILES, version, files)] * (version != self._listed)
        lines += [(version, key, result) for key, result in results]
        with suppress(OSError), self._path.open("ab") as file:
            if file.tell() < MAX_BYTES:
                # The line's end comes first, as the last write may have been cut short.
                file.write("".join(f"\n{digest(x)} {x}" for x in map(" ".join, lines)).encode())
                self._listed = version

    def remove(self) -> None:
        if self._path:
            with suppress(OSError):
                self._path.unlink()

    def _read(self, path: Path) -> None:
        holding = set()
        with path.open(encoding="utf-8", errors="replace") as lines:
            for line in lines:
                checksum, _, rest = line.rstrip().partition(" ")
                if checksum != digest(rest):
                    continue
                kind, key, text = rest.split(" ", 2)
                if kind == _FILES and self._still_holds(json.loads(text)):
                    holding.add(key)
                elif kind in holding:
                    self.earlier[key] = text

    def _still_holds(self, files: list[tuple[Use, str, str]]) -> bool:
        return all(self._snapshot.digest_of(Request(use, name)) == x for use, name, x in files)
