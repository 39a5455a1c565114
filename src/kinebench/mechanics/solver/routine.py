"""A function of a graph for the solver to call: interpreted at first, and compiled if it pays."""

import threading
from functools import cache

import numpy as np

from kinebench.core.files.cache import Store, cache_folder, digest, trim
from kinebench.core.jit.machine_code import MachineCode, assemble, host_digest
from kinebench.core.progress import compiling
from kinebench.mechanics.solver.codegen import write_function
from kinebench.mechanics.solver.instructions import Code, WideCode
from kinebench.mechanics.solver.interpreter import table_of, write_interpreter
from kinebench.mechanics.solver.state import Integration
from kinebench.mechanics.solver.task import ENTRY, Task

# Compiling a graph of any size takes about as long as interpreting so many of its steps.
STEPS_BEFORE_COMPILING = 20_000
_MOST_COMPILED = 1000  # nodes; with more, the code outgrows the processor's cache and gains little
_STORE = Store("mechanisms")
_MOST_BYTES = 10_000_000  # some hundreds of mechanisms; trimming looks at every file


class Routine:
    """Both ways give the same bits, so no result depends on when it is compiled.

    At its `address` is that of its present machine code, and after that the interpreter's table.
    """

    def __init__(self, task: Task, lanes: int = 1) -> None:
        self._task, self._lanes = task, lanes
        self._steps, self._lock = 0, threading.RLock()
        self._interpreter = _interpreter(lanes)
        self._compiled: MachineCode | None = None
        self._record = np.append(self._interpreter.address(ENTRY), table_of(task).view(np.int64))
        self.address, self.scratch_size = self._record.ctypes.data, task.scratch_size * lanes

    def count(self, steps: int) -> None:
        """Note that it has served for more steps, which may have it compiled now."""
        with self._lock:
            self._steps += steps
            if self._steps > STEPS_BEFORE_COMPILING:
                self.compile()

    def compile(self) -> None:
        with self._lock:
            if not self._compiled and len(self._task.values) <= _MOST_COMPILED:
                write_function(code := _code(self._lanes), self._task)
                self._compiled = _machine_code(code)
                self._record[0] = self._compiled.address(ENTRY)


def _code(lanes: int) -> Code:
    return Code() if lanes == 1 else WideCode(lanes, Integration.dtype.itemsize // 8)


@cache
def _interpreter(lanes: int) -> MachineCode:
    write_interpreter(code := _code(lanes))
    return _machine_code(code)


def _machine_code(code: Code) -> MachineCode:
    text = "\n".join(code.lines)
    key = digest(text.encode(), host_digest())
    if (kept := _STORE.fetch(key)) is None:
        with compiling("the equations"):
            _STORE.keep(key, kept := assemble(text))
        trim(cache_folder(_STORE.folder), _MOST_BYTES)
    return MachineCode(kept)
