"""Running a job in a second process, so that a program that hangs or crashes costs no results.

This is the parent's side, and `child` is the other. It imports little, so that a command can
start its worker first and have the physics load there while the files are read here.
"""

import atexit
import codecs
import contextlib
import io
import mmap
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kinebench.core import progress
from kinebench.core.errors import reason
from kinebench.core.files.inputs import Files
from kinebench.core.terminal import show_print

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from kinebench.core.worker.row_buffer import Sink

BUFFER_FILE = "buffer"
REPORT_FILE = "report"
_RELAY_WAIT_S = 0.5
# The package may be reachable only through the parent's own search path.
_START = (
    "import sys; sys.path.append(sys.argv[1]); import kinebench.core.worker.child as w; w.main()"
)
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
# The worker spells paths as this process does.
_FORCED = {"PYTHONUTF8": str(sys.flags.utf8_mode)}


class Worker:
    def __init__(self, warm_up: str = "") -> None:
        """`warm_up` names a `module:function` to call while waiting for the first job."""
        self._owner = os.getpid()
        self._folder = Path(tempfile.mkdtemp(prefix="kinebench-"))
        self._memory: mmap.mmap | None = None
        self._is_ready = self._is_idle = self._is_interrupted = False
        self._close_lock = threading.Lock()
        packages = str(Path(__file__).parents[3])
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, packages, str(self._folder), warm_up],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=_ENVIRONMENT | dict(os.environ) | _FORCED,
            # Ctrl-C is for the parent alone.
            start_new_session=True,
        )
        # The thread owns this pipe, which a process that the program has started may keep open.
        errors, self._process.stderr = self._process.stderr, None
        self._relay = threading.Thread(target=_relay, args=[errors], daemon=True)
        self._relay.start()
        atexit.register(self.close)

    @property
    def is_usable(self) -> bool:
        is_ours = self._owner == os.getpid()
        return is_ours and not self._is_interrupted and self._process.poll() is None

    @property
    def buffer(self) -> "NDArray[Any]":
        from kinebench.core.worker.row_buffer import RowBuffer, buffer_in

        if self._memory is None:
            try:
                with (self._folder / BUFFER_FILE).open("w+b") as file:
                    file.write(bytes(RowBuffer.dtype.itemsize))
                    file.flush()
                    self._memory = mmap.mmap(file.fileno(), 0)
            except OSError as error:
                raise OSError(f"{reason(error)}, in the folder for temporary files") from None
        return buffer_in(self._memory)

    def run(self, job: Callable[..., Any], sink: "Sink", files: Files) -> Any:
        """The value of `job(sink, watchdog, files)` in the worker, or a WorkerExit if that ends."""
        return self.run_all([job], sink, files)[0]

    def run_all(self, jobs: Sequence[Callable[..., Any]], sink: "Sink", files: Files) -> list[Any]:
        """Their values, up to a WorkerExit. The worker does not pause between them."""
        from kinebench.core.worker.watchdog import read_report

        values: list[Any] = []
        refusal, self._is_idle = None, False
        try:
            self._await_start()
            self._send((jobs, Path.cwd()))
            while len(values) < len(jobs):
                match self._receive():
                    case "columns", names:
                        sink.add_columns(names)
                    case "event", event:
                        sink.add_event(event)
                    case "log", entry:
                        sink.add_to_log(entry)
                    case "full", _:
                        self._send(sink.drain())
                    case "print", text:
                        sink.print(text)
                    case "picture", picture:
                        sink.show(picture)
                    case "request", request:
                        self._send(files.answer(request))
                    case "refused", refusal:
                        raise refusal
                    case "done", value:
                        values.append(value)
        except _GoneError:
            self.stop()
            if self._is_interrupted:
                raise KeyboardInterrupt from None
            values.append(read_report(self._folder / REPORT_FILE))
        except BaseException as error:
            # After refusing its last job the worker is idle, and a new one takes a second to start.
            self._is_idle = error is refusal and len(values) + 1 == len(jobs)
            if not self._is_idle:
                self.stop()
            raise
        self._is_idle = True
        return values

    def interrupt(self) -> None:
        """From another thread: end the job as Ctrl-C would."""
        self._is_interrupted = True
        self._kill()

    def stop(self) -> None:
        """End the process. Its buffer can still be read."""
        self._kill()
        self._process.wait()
        progress.report(self, [])

    def close(self) -> None:
        """At exit, the thread that has borrowed it may call this at the same moment."""
        if self._owner == os.getpid():
            with self._close_lock:
                self.stop()
                with contextlib.suppress(OSError), self._process:
                    pass  # closes the pipes
                self._relay.join(_RELAY_WAIT_S)
                if self._memory is not None:
                    with contextlib.suppress(BufferError):  # a buffer is still in use
                        self._memory.close()
                shutil.rmtree(self._folder, ignore_errors=True)
        atexit.unregister(self.close)

    def _kill(self) -> None:
        """A job that is cut short may have started compilers, which would run on for nobody."""
        if not self._is_idle and self._process.poll() is None:
            kill_descendants(self._process.pid)
        self._process.kill()

    def _await_start(self) -> None:
        """Until it is warm the worker writes and does not read, so both pipes could fill."""
        while not self._is_ready:
            kind, value = self._receive()
            self._is_ready = kind == "ready"
            if kind == "print":
                show_print(value)

    def _send(self, message: object) -> None:
        assert self._process.stdin
        data = pickle.dumps(message)
        try:
            self._process.stdin.write(data)
            self._process.stdin.flush()
        except (OSError, ValueError):  # the latter, once the pipe has been closed at exit
            raise _GoneError from None

    def _receive(self) -> Any:
        assert self._process.stdout
        try:
            while (message := pickle.load(self._process.stdout))[0] == "compiling":
                progress.report(self, message[1])
            return message
        except (EOFError, ValueError, pickle.UnpicklingError):
            raise _GoneError from None


def kill_descendants(pid: int) -> None:
    """Of a process that is about to end. Any but this one is halted first, so it starts no more."""
    import psutil

    with contextlib.suppress(psutil.Error):
        ancestor = psutil.Process(pid)
        if pid != os.getpid():
            ancestor.suspend()
        for each in ancestor.children(recursive=True):
            with contextlib.suppress(psutil.Error):
                each.kill()


def _relay(pipe: io.BufferedReader) -> None:
    """Show what goes past the worker's own streams, as from `os.system` or a C library."""
    with pipe:
        for text in codecs.iterdecode(iter(pipe.read1, b""), "utf-8", "replace"):
            show_print(text)


class _GoneError(Exception):
    """The worker's process has ended."""


_idle: list[Worker] = []
_lent: dict[threading.Thread, Worker] = {}
_lent_lock = threading.Lock()


def start_early(warm_up: str) -> None:
    """Have a worker ready for the next job. If none can start, that job will say why."""
    if not _idle and threading.main_thread().is_alive():
        with contextlib.suppress(OSError):
            _idle.append(Worker(warm_up))


@contextlib.contextmanager
def borrow(warm_up: str = "") -> Iterator[Worker]:
    """An idle worker, or a new one. It is kept for the next job if it survives this one."""
    try:
        while not (worker := _idle.pop()).is_usable:
            worker.close()
    except IndexError:
        worker = Worker(warm_up)
    try:
        _lent[threading.current_thread()] = worker
        yield worker
    finally:
        with _lent_lock:
            _lent.pop(threading.current_thread(), None)
        if worker.is_usable:
            _idle.append(worker)
        else:
            worker.close()


def interrupt(thread: threading.Thread) -> None:
    """End the job that this thread is waiting for, if there is one."""
    with _lent_lock:
        if worker := _lent.get(thread):
            worker.interrupt()
