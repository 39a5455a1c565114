"""A module running in wasmtime, on a stack of its own, so that it can pause anywhere and resume.

wasmtime's Python classes cannot suspend a call, so this uses its asynchronous C interface through
the package's private bindings, and pyproject.toml pins its major version. The public way is a
thread that waits within a host call, with which the example sketches take 2.7 and 4.5 times the
CPU time.

A store can suspend only one call. So each task of a sketch is an instance of the module in a store
of its own, and all share one memory. The board's scheduler says at a pause which goes on.

The module imports `pause` and `backtrace`. Any other, such as the opening of a file, is a trap.
"""

import ctypes
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import Any

import wasmtime
from wasmtime import _ffi

from kinebench.arduino.compiler.linker import MEMORY_BYTES
from kinebench.arduino.compiler.tasks import MAX_TASKS, TASK_STACK_BYTES
from kinebench.arduino.compiler.toolchain import STORE
from kinebench.arduino.runtime import backtraces
from kinebench.arduino.runtime.link import OverwrittenError
from kinebench.core.files.cache import digest
from kinebench.core.jit.machine_code import MachineCode, assemble

_NO_TASK = -1
_POLL = _ffi.dll.wasmtime_call_future_poll

# `pause` hands wasmtime a continuation that says "not yet" once. Both are machine code, because
# they run on the module's stack, where Python must not, and at every step.
_PAUSE = """
define i8 @is_ready(i8* %flag) {
  %before = load i8, i8* %flag
  %after = xor i8 %before, 1
  store i8 %after, i8* %flag
  ret i8 %before
}
define void @pause(i8* %flag, i8*, i8*, i64, i8*, i64, i8*, i8** %continuation) {
  store i8* bitcast (i8 (i8*)* @is_ready to i8*), i8** %continuation
  %environment = getelementptr i8*, i8** %continuation, i32 1
  store i8* %flag, i8** %environment
  ret void
}
"""


class CrashError(Exception):
    def __init__(self, text: str, code: str = "") -> None:
        """`text` lists the calls, innermost first. `code` is wasmtime's name for the trap."""
        super().__init__(text)
        self.code = code


class Sandbox:
    def __init__(self, wasm: bytes) -> None:
        self._module = _compiled(wasm)
        self.backtraces = backtraces.Backtraces()
        kinds = (each.type for each in self._module.imports)
        memory = next((x for x in kinds if isinstance(x, wasmtime.MemoryType)), None)
        self._shared = wasmtime.SharedMemory(_engine(), memory) if memory else None
        self._running = _Instance(self._module, self._shared, self.backtraces)
        self._instances = {0: self._running}  # by the number of the task
        self.backtraces.export = self._running.trap

    def view(self, export: str, size: int) -> memoryview:
        """The memory at the address that a function gives. It is valid until `close`."""
        return self.memory()[self._instances[0].result_of(export) :][:size]

    def memory(self) -> memoryview:
        """It may grow, but it never moves."""
        first = self._instances[0]
        if shared := self._shared:
            start = ctypes.addressof(shared.data_ptr().contents)
            memory = (ctypes.c_uint8 * shared.data_len()).from_address(start)
        else:
            memory = first.exports["memory"].get_buffer_ptr(first.store)
        return memoryview(memory).cast("B")

    def begin(self, export: str) -> Callable[[], bool]:
        """Gives a function that runs it to its next pause, and is true if it has ended."""
        if not self._shared:
            self._running.begin(export)
            return self._running.has_ended
        handover, instances = self.view("kb_handover_address", 8).cast("i"), self._instances
        self._running.begin(export)

        def has_ended() -> bool:
            while not self._running.has_ended():
                task, is_new = handover
                if task == _NO_TASK:
                    return False
                handover[0] = _NO_TASK
                is_known = not is_new and task in instances
                self._running = instances[task] if is_known else self._started(task)
                self.backtraces.export = self._running.trap
            return True

        return has_ended

    @property
    def call_address(self) -> int:
        """Of the call that was begun, for `poll_address`. It is 0 if there are several tasks."""
        return 0 if self._shared else _address_of(self._running.future)

    def crash(self) -> CrashError:
        """Why the call has ended."""
        return self._running.crash()

    def close(self) -> None:
        for instance in self._instances.values():
            instance.close()
        if self._shared:
            self._shared.close()

    def _started(self, task: int) -> "_Instance":
        if not 0 < task < MAX_TASKS:
            raise OverwrittenError
        if task in self._instances:
            self._instances[task].close()
        instance = self._instances[task] = _Instance(self._module, self._shared, self.backtraces)
        instance.exports["__stack_pointer"].set_value(instance.store, task * TASK_STACK_BYTES)
        instance.begin("kb_run_task")
        return instance


class _Instance:
    """The module in a store of its own, which can hold one suspended call."""

    def __init__(
        self,
        module: wasmtime.Module,
        shared: wasmtime.SharedMemory | None,
        traces: backtraces.Backtraces,
    ) -> None:
        self.store = wasmtime.Store(_engine())
        self.store.set_limits(memory_size=MEMORY_BYTES)
        self._flag = ctypes.c_uint8()
        self._trap = ctypes.POINTER(_ffi.wasm_trap_t)()
        self._error = ctypes.POINTER(_ffi.wasmtime_error_t)()
        self._outcome = ctypes.byref(self._trap), ctypes.byref(self._error)
        self.future: Any = None
        linker, instance = self._linker(shared), _ffi.wasmtime_instance_t()
        traces.define(linker, _machine_code().address("backtrace"))
        linker.define_unknown_imports_as_traps(module)
        arguments = (linker.ptr(), self.store._context(), module.ptr(), ctypes.byref(instance))
        self._finish(_ffi.wasmtime_linker_instantiate_async(*arguments, *self._outcome))
        self.exports: Any = wasmtime.Instance._from_raw(instance).exports(self.store)
        self.trap = self._function("trap")

    def result_of(self, export: str) -> int:
        result = _ffi.wasmtime_val_t()
        self._finish(self._call(export, ctypes.byref(result), 1))
        return int(result.of.i32)

    def begin(self, export: str) -> None:
        self.future = self._call(export, None, 0)
        self.has_ended = partial(_POLL, self.future)

    def crash(self) -> CrashError:
        trap, error = self._trap, self._error
        if not trap:
            return CrashError(str(wasmtime.WasmtimeError._from_ptr(error)) if error else "")
        found = wasmtime.Trap._from_ptr(trap)
        code = found.trap_code.name if found.trap_code else ""
        return CrashError(found.message, code)

    def close(self) -> None:
        if self.future:
            _ffi.wasmtime_call_future_delete(self.future)
            self.future = None
        self.store.close()

    def __del__(self) -> None:
        # The store must not go while its call is suspended.
        if getattr(self, "future", None):
            self.close()

    def _linker(self, shared: wasmtime.SharedMemory | None) -> wasmtime.Linker:
        linker, signature = wasmtime.Linker(_engine()), wasmtime.FuncType([], [])
        _ffi.wasmtime_linker_define_async_func(
            linker.ptr(),
            *(b"kinebench", len("kinebench"), b"pause", len("pause")),
            signature.ptr(),
            _ffi.wasmtime_func_async_callback_t(_machine_code().address("pause")),
            ctypes.byref(self._flag),
            ctypes.cast(0, ctypes.CFUNCTYPE(None, ctypes.c_void_p)),
        )
        if shared:
            # `Linker.define` takes the wrong pointer of a shared memory.
            item = _ffi.wasmtime_extern_t(_ffi.WASMTIME_EXTERN_SHAREDMEMORY)
            item.of.sharedmemory = shared.ptr()
            name = (b"env", len("env"), b"memory", len("memory"))
            _ffi.wasmtime_linker_define(linker.ptr(), self.store._context(), *name, item)
        return linker

    def _function(self, export: str) -> Any:
        return ctypes.pointer(self.exports[export]._func)

    def _call(self, export: str, results: object, count: int) -> Any:
        function = self._function(export)
        return _ffi.wasmtime_func_call_async(
            self.store._context(), function, None, 0, results, count, *self._outcome
        )

    def _finish(self, future: Any) -> None:
        while not _ffi.wasmtime_call_future_poll(future):
            pass
        _ffi.wasmtime_call_future_delete(future)
        if self._trap or self._error:
            raise self.crash()


def poll_address() -> int:
    """Of the C function that takes a `call_address`, and does as the result of `begin`."""
    return _address_of(_POLL)


def _address_of(pointer: Any) -> int:
    return ctypes.cast(pointer, ctypes.c_void_p).value or 0


@cache
def _engine() -> wasmtime.Engine:
    os.environ["WASMTIME_BACKTRACE_DETAILS"] = "1"  # the only way to ask for files and lines
    config = wasmtime.Config()
    config.memory_may_move = False
    config.wasm_threads = config.shared_memory = True
    if _is_address_space_limited():
        # Wasmtime would reserve 4 GB for each board, which spares it a check at every access.
        config.memory_reservation, config.memory_guard_size = MEMORY_BYTES, 2**16
        config.parallel_compilation = False
    return wasmtime.Engine(config)


def _is_address_space_limited() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


@lru_cache(maxsize=16)
def _compiled(wasm: bytes) -> wasmtime.Module:
    name = f"{digest(wasm)}.native"
    if kept := STORE.fetch(name):
        with suppress(wasmtime.WasmtimeError):  # it is for another processor, or other settings
            return wasmtime.Module.deserialize(_engine(), kept)
    module = wasmtime.Module(_engine(), wasm)
    STORE.keep(name, bytes(module.serialize()))
    return module


@cache
def _machine_code() -> MachineCode:
    return MachineCode(assemble(_PAUSE + backtraces.CODE))
