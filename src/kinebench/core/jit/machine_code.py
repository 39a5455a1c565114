"""Machine code for this computer, made and loaded by LLVM."""

from functools import cache
from typing import Any

from kinebench.core.files.cache import digest


class MachineCode:
    """Loaded object code. Its addresses are valid for as long as this object lives."""

    def __init__(self, object_code: bytes) -> None:
        llvm = binding()
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine(0))
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(object_code))
        self._engine.finalize_object()

    def address(self, name: str) -> int:
        return int(self._engine.get_function_address(name))


def assemble(text: str, level: int = 1) -> bytes:
    """Object code for LLVM's intermediate text, as it stands. `level` goes from 0 to 3."""
    return bytes(target_machine(level).emit_object(binding().parse_assembly(text)))


def target_machine(level: int) -> Any:
    triple, cpu, features = _host()
    target = binding().Target.from_triple(triple)
    return target.create_target_machine(cpu=cpu, features=features, opt=level, jit=True)


@cache
def host_digest() -> str:
    """It differs between computers that cannot share machine code."""
    return digest(_host(), binding().llvm_version_info)


@cache
def binding() -> Any:
    """LLVM, which is loaded only by a process that simulates."""
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm


@cache
def _host() -> tuple[str, str, str]:
    llvm = binding()
    features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features
