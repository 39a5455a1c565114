"""The worker's own side: take jobs from the parent, and send their output back."""

import contextlib
import gc
import io
import mmap
import os
import pickle
import pkgutil
import queue
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from kinebench.core import progress
from kinebench.core.errors import InputError
from kinebench.core.files.inputs import Answer, Files, Request
from kinebench.core.files.scratch import keep_scratch_within
from kinebench.core.worker.process import BUFFER_FILE, REPORT_FILE, kill_descendants
from kinebench.core.worker.watchdog import Watchdog

_JOBS_PER_COLLECTION = 8


class _Parent:
    """The pipes to the parent, moved out of reach of a program's `print` and `input`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._incoming = os.fdopen(os.dup(0), "rb")
        self._outgoing = os.fdopen(os.dup(1), "wb")
        self._messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._turn = threading.RLock()  # a program may have threads
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def listen(self) -> None:
        try:
            while True:
                self._messages.put(pickle.load(self._incoming))
        except EOFError:
            self._leave()
        except BaseException as error:
            self._messages.put(error)

    def receive(self) -> Any:
        message = self._messages.get()
        if isinstance(message, BaseException):
            raise message
        return message

    def ask(self, kind: str, value: object = None) -> Any:
        with self._turn:
            self.send(kind, value)
            return self.receive()

    def jobs(self) -> Iterator[tuple[Any, dict[Request, Answer]]]:
        """Each job comes with the answers about files that it shares with its batch."""
        while True:
            (jobs, directory), answers = self.receive(), dict[Request, Answer]()
            for job in jobs:
                os.chdir(directory)
                yield job, answers

    def send(self, kind: str, value: object = None, *, may_wait: bool = False) -> None:
        """A message that may wait goes with the next, which saves waking the parent."""
        try:
            with self._turn:
                self._outgoing.write(pickle.dumps((kind, value)))
                if not may_wait:
                    self._outgoing.flush()
        except OSError:
            self._leave()

    def _leave(self) -> None:
        """The parent was killed, so nobody else will tidy up."""
        kill_descendants(os.getpid())
        shutil.rmtree(self._folder, ignore_errors=True)
        os._exit(0)


class _Prints(io.RawIOBase):
    name = "<stdout>"
    listener: Callable[[str], None] | None = None  # see `overheard`

    def __init__(self, parent: _Parent) -> None:
        self._parent = parent

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        # The parent's stream ends lines as its system does, and would double a \r.
        text = bytes(data).decode(errors="replace").replace("\r\n", "\n")
        if self.listener:
            self.listener(text)
        self._parent.send("print", text)
        return len(data)

    def as_text(self) -> io.TextIOWrapper:
        """A real text stream, since programs reconfigure it, or wrap its buffer anew."""
        return io.TextIOWrapper(self, "utf-8", "replace", newline="\n", write_through=True)


class _PipeSink:
    def __init__(self, parent: _Parent, folder: Path) -> None:
        from kinebench.core.worker.row_buffer import buffer_in

        with (folder / BUFFER_FILE).open("r+b") as file:
            self.buffer = buffer_in(mmap.mmap(file.fileno(), 0))
        self._parent = parent
        self._drains = 0
        self.watchdog = Watchdog(folder / REPORT_FILE, self._progress)

    def add_columns(self, names: Sequence[str]) -> None:
        self._parent.send("columns", names)

    def add_event(self, event: object) -> None:
        self._parent.send("event", event)

    def add_to_log(self, entry: object) -> None:
        self._parent.send("log", entry, may_wait=True)

    def print(self, text: str) -> None:
        self._parent.send("print", text)

    def show(self, picture: object) -> None:
        self._parent.send("picture", picture)

    def drain(self) -> Any:
        with self.watchdog.limit(None):
            self._drains += 1
            return self._parent.ask("full")

    def _progress(self) -> object:
        return self._drains, int(self.buffer["rows"][0])


class _ParentFiles(Files):
    def __init__(self, parent: _Parent, answers: dict[Request, Answer], watchdog: Watchdog) -> None:
        super().__init__()
        self._parent, self._answers, self._watchdog = parent, answers, watchdog

    def answer(self, request: Request) -> Answer:
        if request not in self._answers or self._is_outdated(request):
            with self._watchdog.limit(None):  # the parent may have a large file to copy
                answer = self._parent.ask("request", request)
            if request.use == "write":
                self._answers.clear()
            self._answers[request] = answer
        return self._answers[request]

    def _is_outdated(self, request: Request) -> bool:
        """A trial here or in another worker may have made or removed a file."""
        is_missing = isinstance(self._answers[request], int)
        return request.use == "list" or (is_missing and os.path.lexists(request.name))


def main() -> None:
    folder, warm_up = Path(sys.argv[2]), sys.argv[3]
    del sys.argv[1:]
    parent = _Parent(folder)
    keep_scratch_within(folder)
    sys.stdout = sys.stderr = _Prints(parent).as_text()
    # On Windows Ctrl-C comes here too. Ending at once wakes the parent, which is reading a pipe.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    progress.listen(lambda compilations: parent.send("compiling", compilations))
    # Collecting while modules load frees nothing, and takes a fifth of the time.
    gc.disable()
    if warm_up:
        pkgutil.resolve_name(warm_up)()
    gc.freeze()
    gc.enable()
    threading.Thread(target=parent.listen, daemon=True).start()
    parent.send("ready")
    sink, module_count = None, len(sys.modules)
    for count, (job, answers) in enumerate(parent.jobs(), start=1):
        sink = sink or _PipeSink(parent, folder)
        sys.stdout = sys.stderr = _Prints(parent).as_text()
        try:
            value = job(sink, sink.watchdog, _ParentFiles(parent, answers, sink.watchdog))
            with contextlib.suppress(AttributeError, ValueError):
                sys.stdout.flush()
            parent.send("done", value)
        except InputError as error:
            parent.send("refused", error)
        # A finished world is large, but too few objects to set off a collection. What a job has
        # imported is set aside, or each collection would take longer than a trial.
        if len(sys.modules) > module_count:
            gc.collect()
            gc.freeze()
            module_count = len(sys.modules)
        elif count % _JOBS_PER_COLLECTION == 0:
            gc.collect()
