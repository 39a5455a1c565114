"""What a file is compiled for: WebAssembly, or an AVR's sizes of types and then a translation."""

from dataclasses import dataclass
from pathlib import Path

from kinebench.arduino.compiler import toolchain
from kinebench.arduino.compiler.includes import FIRMWARE, OUR_FOLDERS
from kinebench.soccer.spec.board.models import FAMILIES, BoardModel

PRELUDE = Path(__file__).parent / "prelude.h"
OWN_FOLDERS = ("core", "avr", "board", "wired")
_FENCES = FIRMWARE / "board" / "fences.cpp"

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

    def own_units(self) -> list[list[Path]]:
        """Our files to link. Those of a folder are compiled as one, which halves their time.

        Variables lie in this order: the fences follow the sketch's own, and an AVR's pointers
        reach those of the core.
        """
        tops = [FIRMWARE / name for name in OWN_FOLDERS if self.is_narrow or name != "avr"]
        folders = [each for top in tops for each in (top, *sorted(top.iterdir())) if each.is_dir()]
        others = FAMILIES - {self.model.family}
        folders = [each for each in folders if each in tops or each.name not in others]
        units = [sorted({*folder.glob("*.cpp")} - {_FENCES}) for folder in folders]
        return [[_FENCES], *filter(None, units)]

    def of_unit(self, path: Path) -> "Target":
        """The board itself is never narrow. C++'s headers would double the time of its build."""
        return self if is_sketchs_side(path) else Target(self.model, False, has_cpp_library=False)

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


def is_sketchs_side(path: Path) -> bool:
    return path.relative_to(FIRMWARE).parts[0] in ("core", "avr")


def is_c(name: str) -> bool:
    return name.endswith(".c")
