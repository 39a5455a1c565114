"""One version of each file that a job reads: the one that it met first."""

import hashlib
import os
import shutil
import stat
import tempfile
import threading
import weakref
from collections.abc import Callable
from functools import cached_property, wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

from kinebench.core.errors import reason
from kinebench.core.files.inputs import Answer, Inputs, Request, current_inputs
from kinebench.core.files.temporary import scratch_folder

P = ParamSpec("P")
T = TypeVar("T")


class Snapshot(Inputs):
    """It keeps the texts that Kinebench reads, and the answers that programs get."""

    def __init__(self) -> None:
        super().__init__()
        self.texts: dict[Path, str] = {}
        self._answers: dict[Request, Answer] = {}
        self._digests: dict[Request, str] = {}
        self._written: set[str] = set()
        self._lock = threading.Lock()

    def text(self, path: Path, read: Callable[[], str]) -> str:
        key = Path(os.path.normpath(path.absolute()))
        if key not in self.texts:
            self.texts.setdefault(key, read())
        return self.texts[key]

    def answer(self, request: Request) -> Answer:
        super().answer(request)
        with self._lock:
            if request.use == "write":
                self._written.add(request.name)
                return None
            # What a program has written is no input any more, and it must find it as it left it.
            if request.name in self._written:
                return None
            answer = self._first_answer(request)
            return self._with_own_files(request.name, answer) if request.use == "list" else answer

    @property
    def rewritten(self) -> list[Path]:
        """The files that programs have both read and written, and so pass from trial to trial."""
        with self._lock:
            read = {name: self._answers.get(Request("read", name)) for name in self._written}
        return sorted(Path(name) for name, answer in read.items() if answer is not None)

    def digest_of(self, request: Request) -> str:
        """A short text that differs whenever the answer does."""
        super().answer(request)
        with self._lock:
            self._first_answer(request)
            return self._digests[request]

    def digests(self) -> dict[Request, str]:
        """Of all that programs have asked so far."""
        with self._lock:
            return dict(self._digests)

    def _first_answer(self, request: Request) -> Answer:
        if request not in self._answers:
            self._answers[request], self._digests[request] = self._look_up(request)
        return self._answers[request]

    def _with_own_files(self, folder: str, listing: Answer) -> Answer:
        if not isinstance(listing, dict):
            return listing
        own = [path for path in map(Path, self._written) if str(path.parent) == folder]
        gone = {path.name for path in own}
        kept = {name: is_folder for name, is_folder in listing.items() if name not in gone}
        return kept | {path.name: path.is_dir() for path in sorted(own) if path.exists()}

    def _look_up(self, request: Request) -> tuple[Answer, str]:
        use, name = request
        if use == "variable":
            return None, _digest(os.environ.get(name))
        try:
            if use == "list":
                listing = {entry.name: entry.is_dir() for entry in os.scandir(name)}
                return listing, _digest(sorted(listing.items()))
            status = Path(name).stat()
            is_file = stat.S_ISREG(status.st_mode)
            if use == "stat":
                return status, f"{status.st_size} {status.st_mtime_ns}" if is_file else "no file"
            if not is_file:  # a device or a pipe cannot be copied
                return None, "no file"
            source = Path(name).open("rb")  # noqa: SIM115 (a failure to copy it is no answer)
        except OSError as error:
            return error.errno, f"error {error.errno}"
        try:
            # The copy keeps the name, since libraries go by its extension.
            copy = Path(tempfile.mkdtemp(dir=self._folder), Path(name).name)
            with source, copy.open("w+b") as file:
                shutil.copyfileobj(source, file)
                file.seek(0)
                return copy, hashlib.file_digest(file, "sha256").hexdigest()[:24]
        except OSError as error:
            raise OSError(f"{reason(error)}, in the folder for temporary files") from None

    @cached_property
    def _folder(self) -> Path:
        folder = scratch_folder()
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return folder


def under_snapshot(job: Callable[P, T]) -> Callable[P, T]:
    """The job, with a new snapshot in force from its first line on."""

    @wraps(job)
    def run(*arguments: P.args, **named: P.kwargs) -> T:
        with Snapshot().in_force():
            return job(*arguments, **named)

    return run


def current_snapshot() -> Snapshot:
    """The one in force, or else a new one."""
    inputs = current_inputs()
    return inputs if isinstance(inputs, Snapshot) else Snapshot()


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:24]
