"""One run of the compiler, within limits of time, memory and output."""

import re
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_POLL_S = 0.05
_MAX_MESSAGE_BYTES = 1_000_000
_OUT_OF_MEMORY = re.compile(r"LLVM ERROR: out of memory|std::bad_alloc")
_FATAL = re.compile(r"(?m)^(?:LLVM ERROR|fatal error): (.*)")
_MEND = "Look for a huge array, or a macro or a template that grows without end."


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_mb: float
    output_mb: float


@dataclass(frozen=True)
class Result:
    succeeded: bool
    output: bytes
    messages: str


class StoppedError(Exception):
    """The compiler came to no verdict on the code, so nothing may be concluded from its output."""

    def __init__(self, message: str, file: str = "") -> None:
        super().__init__(message)
        self.message, self.file = message, file


def run(
    command: Sequence[str | Path], folder: Path, environment: Mapping[str, str], limits: Limits
) -> Result:
    with (
        tempfile.TemporaryFile(dir=folder) as errors,
        subprocess.Popen(
            command,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
        ) as process,
    ):
        output, excess = _Watch(process, limits).follow()
        errors.seek(0)
        messages = errors.read(_MAX_MESSAGE_BYTES).decode(errors="replace").replace("\r\n", "\n")
    if process.returncode and _OUT_OF_MEMORY.search(messages):
        excess = "more memory than there is"
    if excess:
        raise StoppedError(f"The compiler needs {excess} for this file. {_MEND}")
    if process.returncode and (fatal := _FATAL.search(messages)):
        raise StoppedError(f"The compiler stopped: {fatal[1]}")
    if process.returncode not in (0, 1) or "clang frontend command failed" in messages:
        raise StoppedError(f"The compiler crashed, or was ended from outside. {_MEND}")
    return Result(process.returncode == 0, output, messages)


class _Watch:
    def __init__(self, process: subprocess.Popen[bytes], limits: Limits) -> None:
        self._process, self._limits = process, limits
        self._is_over = threading.Event()
        self._excess = ""

    def follow(self) -> tuple[bytes, str]:
        """What it wrote until it ended, and the limit that ended it, if one did."""
        output, stream = bytearray(), self._process.stdout
        assert stream
        try:
            threading.Thread(target=self._poll, daemon=True).start()
            while not self._excess and (chunk := stream.read(2**16)):
                output += chunk
                if len(output) > self._limits.output_mb * 1e6:
                    self._end(f"to write over {self._limits.output_mb:g} MB")
            self._process.wait()
        finally:
            self._is_over.set()
            self._process.kill()
        return bytes(output), self._excess

    def _poll(self) -> None:
        import psutil

        deadline = time.monotonic() + self._limits.seconds
        at_first = 0  # some systems count all of the compiler's own 200 MB from the start
        while not self._is_over.wait(_POLL_S):
            with suppress(psutil.Error):
                memory = psutil.Process(self._process.pid).memory_info().rss
                at_first = at_first or memory
                if memory - at_first > self._limits.memory_mb * 1e6:
                    self._end(f"over {self._limits.memory_mb:g} MB of memory")
            if time.monotonic() > deadline:
                self._end(f"over {self._limits.seconds:g} s")

    def _end(self, excess: str) -> None:
        self._excess = self._excess or excess
        self._process.kill()
