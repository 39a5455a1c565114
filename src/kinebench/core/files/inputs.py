"""The files that a job reads, and what its programs are told about files."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Literal, NamedTuple, Self

Use = Literal["read", "stat", "list", "write", "variable"]
Listing = dict[str, bool]  # each name in a folder, and whether that is a folder
# A path is a copy to read, and an int is an errno. With None the program goes to the disk itself.
Answer = Path | os.stat_result | Listing | int | None


class Request(NamedTuple):
    """A program's use of an absolute path, or of an environment variable."""

    use: Use
    name: str


class Inputs:
    """It notes the files that are read while it is in force, and tells the one around it."""

    def __init__(self) -> None:
        self.paths: dict[Path, None] = {}
        self._outer = _in_force.get()

    @contextmanager
    def in_force(self) -> Iterator[Self]:
        token = _in_force.set(self)
        try:
            yield self
        finally:
            _in_force.reset(token)

    def note(self, path: Path) -> None:
        self.paths[path.absolute()] = None
        if self._outer:
            self._outer.note(path)

    def text(self, path: Path, read: Callable[[], str]) -> str:
        """The text of a file that Kinebench itself reads. `read` gives it as it is now."""
        return read()

    def answer(self, request: Request) -> Answer:
        if request.use == "read":
            self.note(Path(request.name))
        return None


_in_force: ContextVar[Inputs | None] = ContextVar("inputs", default=None)


def current_inputs() -> Inputs:
    return _in_force.get() or Inputs()
