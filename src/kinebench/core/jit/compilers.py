"""Processes that compile kernels side by side. This is the parent's side of `compiler`."""

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed

from kinebench.core.jit.unit import Unit
from kinebench.core.processors import core_count

_MOST_PROCESSES = 4  # each takes about 200 MB
_IDLE_S = 2.0  # a run asks for one kernel after another, and Numba takes a second to load
# Numba would optimise each function again within each of its callers. `compiler` does it once.
_ENVIRONMENT = {"NUMBA_OPT": "0", "NUMBA_DISABLE_JIT": "0", "OPENBLAS_NUM_THREADS": "1"}


class _Compiler:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "kinebench.core.jit.compiler"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is for the parent alone
        )

    def compile(self, unit: Unit) -> bytes:
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(unit, self._process.stdin)
            self._process.stdin.flush()
            answer: bytes | str = pickle.load(self._process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise OSError("the compiler was stopped, perhaps for lack of memory") from None
        if isinstance(answer, str):
            raise TypeError(f"Numba cannot compile {unit.symbol}:\n{answer}")
        return answer

    def close(self) -> None:
        self._process.kill()
        with contextlib.suppress(OSError), self._process:
            pass  # closes the pipes


_idle: list[_Compiler] = []


def compile_all(units: list[Unit]) -> Iterator[tuple[Unit, bytes]]:
    """Each with its object code, as it is finished."""
    count = min(len(units), core_count(), _MOST_PROCESSES)
    free = [_borrow() for _ in range(count)]
    borrowed = free.copy()

    def compile_one(unit: Unit) -> tuple[Unit, bytes]:
        compiler = free.pop()
        try:
            return unit, compiler.compile(unit)
        finally:
            free.append(compiler)

    with ThreadPoolExecutor(count) as pool:
        try:
            for future in as_completed([pool.submit(compile_one, unit) for unit in units]):
                yield future.result()
        except BaseException:
            for compiler in borrowed:
                compiler.close()
            raise
    _idle.extend(borrowed)
    timer = threading.Timer(_IDLE_S, _close_idle)
    timer.daemon = True
    timer.start()


def _borrow() -> _Compiler:
    try:
        return _idle.pop()
    except IndexError:
        return _Compiler()


@atexit.register
def _close_idle() -> None:
    with contextlib.suppress(IndexError):
        while True:
            _idle.pop().close()
