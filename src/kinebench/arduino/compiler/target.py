"""What a file is compiled for: WebAssembly, or an AVR's sizes of types and then a translation."""

from dataclasses import dataclass
from pathlib import Path

from kinebench.arduino.compiler import toolchain
from kinebench.arduino.compiler.avr.registers import with_registers
from kinebench.arduino.compiler.avr.translation import translated
from kinebench.arduino.compiler.includes import FIRMWARE, OUR_FOLDERS
from kinebench.soccer.spec.board.models import BoardModel

PRELUDE = Path(__file__).parent / "prelude.h"
CODE = ("-O2", "-fno-threadsafe-statics", "-fno-c++-static-destructors")
# Sketches get away with much that C++ leaves undefined. The optimiser must not make use of it.
AS_WRITTEN = (
    "-fwrapv",
    "-fno-strict-aliasing",
    "-fno-strict-return",
    "-fno-finite-loops",
    "-fno-delete-null-pointer-checks",
    "-fno-strict-float-cast-overflow",
    "-ftrivial-auto-var-init=zero",
    *("-Xclang", "-no-enable-noundef-analysis"),
)
INTERMEDIATE = ("-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes")

# Clang's own AVR target passes an object such as a String by its bits, and so frees it twice. The
# MSP430 has the same sizes of types, once its double is cut and its structs are packed.
_AVR = ("-target", "msp430", "-Xclang", "-mdouble=32", "-fpack-struct=1", "-ffp-contract=off")
_C = ("-std=gnu11",)
_CPP = ("-std=gnu++17", "-fno-exceptions", "-fno-rtti")


@dataclass(frozen=True)
class Target:
    model: BoardModel
    is_narrow: bool  # whether types have an AVR's sizes
    has_cpp_library: bool = True

    def language_flags(self, name: str) -> list[str]:
        sign = "-fsigned-char" if self.model.is_avr else "-funsigned-char"
        processor = _AVR if self.is_narrow else toolchain.WEBASSEMBLY
        return [*processor, *(_C if is_c(name) else _CPP), sign]

    def preprocessor_flags(self, name: str) -> list[str]:
        if self.is_narrow:
            folders = [FIRMWARE / "avr" / "include", toolchain.home() / "lib" / "include"]
            library = [
                "-nostdinc",
                "-include",
                "kb/prelude.h",
                *(f"-isystem{folder}" for folder in folders),
            ]
        else:
            is_cpp = self.has_cpp_library and not is_c(name)
            library = ["-include", str(PRELUDE), *toolchain.header_flags(is_cpp=is_cpp)]
        return [
            *self.language_flags(name),
            *(f"-D{macro}={value}" for macro, value in self.model.defines.items()),
            *(f"-isystem{folder}" for folder in OUR_FOLDERS),
            *library,
        ]

    def for_webassembly(self, code: str) -> str:
        """`code` is the intermediate text of a file on the sketch's side."""
        code = with_registers(code) if self.model.is_avr else code
        return translated(code) if self.is_narrow else code


def is_c(name: str) -> bool:
    return name.endswith(".c")
