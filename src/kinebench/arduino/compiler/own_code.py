"""The firmware's own code, which is compiled once for each model of board.

The files of a folder are compiled as one unit, which halves their time. So even their private
names must differ.
"""

from functools import cache, partial
from pathlib import Path

from kinebench.arduino.compiler import toolchain
from kinebench.arduino.compiler.includes import FIRMWARE
from kinebench.arduino.compiler.intermediate import Intermediate
from kinebench.arduino.compiler.products import Product
from kinebench.arduino.compiler.target import AS_WRITTEN, CODE, INTERMEDIATE, PRELUDE, Target
from kinebench.core.files.cache import digest
from kinebench.soccer.spec.board.models import FAMILIES

_HERE = Path(__file__).parent
_SKETCHS_SIDE, _BOARDS_SIDE = ("core", "avr"), ("board", "wired")
_FENCES = FIRMWARE / "board" / "fences.cpp"


def own_objects(target: Target) -> dict[str, Product]:
    """By the names of their files, in the order of their variables in memory.

    The fences follow the sketch's own variables, and an AVR's pointers must reach the core's.
    """
    # The board itself is never narrow. C++'s headers would double the time of its build.
    board = Target(target.model, is_narrow=False, has_cpp_library=False)
    objects = {"fences.o": _object("fences", [_FENCES], board)}
    for name in _SKETCHS_SIDE if target.is_narrow else ["core"]:
        sources = _sources(FIRMWARE / name)
        objects[f"core-{name}.o"] = _object(name, sources, target, is_sketchs_side=True)
    others = FAMILIES - {target.model.family}
    for top in (FIRMWARE / name for name in _BOARDS_SIDE):
        for folder in (top, *sorted(top.iterdir())):
            if folder.name not in others and (sources := _sources(folder)):
                name = "-".join(folder.relative_to(FIRMWARE).parts)
                objects[f"{name}.o"] = _object(name, sources, board)
    return objects


def _sources(folder: Path) -> list[Path]:
    return sorted({*folder.glob("*.cpp")} - {_FENCES})


def _object(
    name: str, sources: list[Path], target: Target, *, is_sketchs_side: bool = False
) -> Product:
    is_rewritten = is_sketchs_side and target.model.is_avr
    flags = [*target.preprocessor_flags(f"{name}.cpp"), f"-isystem{FIRMWARE}", *CODE]
    if not is_sketchs_side:
        # The sketch's constructors run first, and one of the board's would undo what they did.
        flags += ["-Wsystem-headers", "-Werror=global-constructors"]

    def make(folder: Path) -> bytes:
        clang = partial(_clang, folder)
        unit = "".join(f"#include <{x.relative_to(FIRMWARE).as_posix()}>\n" for x in sources)
        if not is_rewritten:
            return clang(f"{name}.cpp", unit, *flags, "-c")
        written = Intermediate(clang(f"{name}.cpp", unit, *flags, *AS_WRITTEN, *INTERMEDIATE))
        code = written.unmasked(target.for_webassembly(written.code))
        return clang(f"{name}.ll", code, *toolchain.WEBASSEMBLY, *CODE, "-c")

    texts = map(Path.read_bytes, sources)
    key = digest(_headers_digest(), *texts, flags, is_rewritten and _avr_digest())
    return Product(f"{name}-{key}.o", "the board", make)


def _clang(folder: Path, file: str, text: str, *flags: str) -> bytes:
    (folder / file).write_bytes(text.encode())
    return toolchain.run_own(["clang", "-Wno-everything", *flags, file, "-o", "-"], folder)


@cache
def own_digest() -> str:
    """A digest of the compiler, the whole firmware and this package's own code."""
    files = [*filter(Path.is_file, FIRMWARE.rglob("*")), *_HERE.rglob("*.py"), PRELUDE]
    return digest(toolchain.identity(), *map(Path.read_bytes, sorted(files)))


@cache
def _avr_digest() -> str:
    files = [_HERE / "intermediate.py", *sorted(_HERE.glob("avr/*.py"))]
    return digest(AS_WRITTEN, *map(Path.read_bytes, files))


@cache
def _headers_digest() -> str:
    files = (x for top in _SKETCHS_SIDE + _BOARDS_SIDE for x in (FIRMWARE / top).rglob("*"))
    headers = sorted(x for x in files if x.suffix != ".cpp" and x.is_file())
    return digest(toolchain.identity(), *map(Path.read_bytes, [PRELUDE, *headers]))
