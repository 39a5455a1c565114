"""The C and C++ libraries, compiled from the sources in the ziglang package.

Zig builds each of them only as a whole, which takes about a minute, and a sketch calls a few dozen
of their functions. So the usual sources are compiled here, in a few archives. The linker asks for
a further archive when it lacks a symbol, and in the end for Zig's whole library.
"""

import re
from collections.abc import Callable, Collection, Mapping
from functools import cache
from pathlib import Path
from typing import TypeVar

from kinebench.arduino.compiler import toolchain
from kinebench.arduino.compiler.products import Product
from kinebench.core.files.cache import digest

T = TypeVar("T")

# Each source by the name of its own folder. These serve the board, sprintf and trigonometry.
_USUAL_C = {
    "crt": "crt1-reactor",
    "errno": "errno strerror",
    "internal": "libc",
    "locale": "__lctrans",
    "math": """asinf atan2 atan2f ldexp ldexpf llround remainderf remquof scalbn scalbnf
        pow pow_data exp_data __math_invalid __math_oflow __math_uflow __math_xflow
        powf powf_data exp2f_data __math_invalidf __math_oflowf __math_uflowf __math_xflowf""",
    "multibyte": "wcrtomb wctomb",
    "sources": "__wasilibc_real abort isatty",
    "stdio": """fwrite setvbuf snprintf sprintf stderr stdout vfprintf vsnprintf vsprintf
        __stdio_close __stdio_seek __stdio_write __stdout_write __towrite""",
    "uio": "writev",
    "unistd": "lseek",
}
# These serve scanf, the streams, and rarer mathematics.
_FURTHER_C = {
    "exit": "assert atexit exit",
    "fcntl": "fcntl openat",
    "internal": "floatscan intscan shgetc",
    "math": """acosh asinh asinhf atanh atanhf erf erff expm1 expm1f llrint llrintf llroundf
        remainder remquo scalbnl sinh sinhf __expo2 __expo2f""",
    "multibyte": "internal mbrtowc mbsinit",
    "prng": "random",
    "sources": "posix preopens sbrk",
    "stdio": """asprintf fclose fflush fopen fprintf fputc fputs ofl ofl_add printf putchar puts
        sscanf vasprintf vfscanf vprintf vsscanf
        __fdopen __fmodeflags __overflow __stdio_exit __stdio_read __toread __uflow""",
    "stdlib": "atof strtod _Exit",
    "uio": "readv",
    "unistd": "read",
}
# By a pattern of the symbols that they define.
_USUAL_CPP = {
    r"std::__1::(basic_string<|to_string\(|sto[a-z]+\(|operator\+<char)": "string verbose_abort",
    r"std::__1::__sort<": "algorithm",
    r"std::__1::(__next_prime|__hash_memory|__shared_(weak_)?count)": "hash functional memory",
}
_ANY_CPP = r"^(\w+ (for )?)*(std::|__cxa_|operator (new|delete))"

_C, _CPP = "the C library for sketches", "the C++ library for sketches"
_ZIG_FLAGS = ("-OReleaseFast", "-fno-builtin", "-fstrip", "-lc")
_C_FLAGS = ("-std=gnu17", "-O3", "-fno-trapping-math", "-mthread-model", "single")
_CPP_FLAGS = ("-std=c++23", "-O2", "-fno-exceptions", "-D_LIBCPP_BUILDING_LIBRARY")
# WASI's files take the place of musl's of the same name.
_C_SOURCES = ("musl/src", "wasi")
# The bottom half of the library is the part that calls the system.
_MUSL_HEADERS = (
    *("wasi/libc-top-half/musl/src/include", "musl/src/include"),
    *("wasi/libc-top-half/musl/src/internal", "musl/src/internal"),
    *("wasi/libc-top-half/musl/arch/wasm32", "musl/arch/generic"),
    "wasi/libc-top-half/headers/private",
)
_BOTTOM_HALF = "wasi/libc-bottom-half"
_BOTTOM_HEADERS = ("headers/private", "cloudlibc/src/include", "cloudlibc/src")


@cache
def usual_archives() -> list[Product]:
    """What every sketch is linked with, the slowest to make first."""
    return [
        _archive(_C, _from_zig, "compiler_rt.zig"),
        _archive(_C, _from_zig, "c.zig"),
        _archive(_C, _from_c, _USUAL_C),
    ]


def archive_for(symbol: str, *, is_librarys: bool, tried: Collection[Product]) -> Product | None:
    """The next that may define a symbol. `is_librarys` says that the library itself needs it."""
    if re.search(_ANY_CPP, symbol):
        usual = (names for pattern, names in _USUAL_CPP.items() if re.search(pattern, symbol))
        choices = [*(_archive(_CPP, _from_cpp, x) for x in usual), _archive(_CPP, _whole, "c++")]
    elif symbol.isidentifier():
        choices = [_archive(_C, _from_c, _FURTHER_C)]
        # A variable that the user has forgotten to define must not set off the whole build.
        if choices[0] in tried and (is_librarys or symbol in _declared_names()):
            choices.append(_archive(_C, _whole, "cc"))
    else:
        return None
    return next((each for each in choices if each not in tried), None)


@cache
def _declared_names() -> set[str]:
    """The functions and variables in the C library's headers."""
    headers = (path for folder in toolchain.c_header_folders() for path in folder.rglob("*.h"))
    text = "\n".join(path.read_text("latin-1") for path in headers)
    variables = " ".join(re.findall(r"extern [^;{]*", text))
    return {*re.findall(r"\b(\w+) ?\(", text), *re.findall(r"\w+", variables)}


def _archive(part_of: str, build: Callable[[T, Path], list[Path]], sources: T) -> Product:
    recipe = digest(toolchain.identity(), sources, _ZIG_FLAGS, _C_FLAGS, _CPP_FLAGS)
    name = f"{build.__name__.strip('_')}-{recipe}.a"

    def make(folder: Path) -> bytes:
        toolchain.run_own(["ar", "qcL", "--format=gnu", name, *build(sources, folder)], folder)
        return (folder / name).read_bytes()

    return Product(name, part_of, make)


def _from_zig(name: str, folder: Path) -> list[Path]:
    """Zig has rewritten a part of the C library, such as malloc and sin, in its own language."""
    flags = [*toolchain.TARGET, *_ZIG_FLAGS, f"-femit-bin={name}.o"]
    toolchain.run_own(["build-obj", *flags, toolchain.home() / "lib" / name], folder)
    return [folder / f"{name}.o"]


def _from_c(names: Mapping[str, str], folder: Path) -> list[Path]:
    root = toolchain.home() / "lib" / "libc"
    found = {(x.parent.name, x.stem): x for each in _C_SOURCES for x in (root / each).rglob("*.c")}
    musl = [f"-I{root / each}" for each in _MUSL_HEADERS]
    bottom = [f"-I{root / _BOTTOM_HALF / each}" for each in _BOTTOM_HEADERS]
    flags = [*_C_FLAGS, *toolchain.header_flags(is_cpp=False)]
    sources = [found[parent, stem] for parent, stems in names.items() for stem in stems.split()]
    return [
        _object(x, [*flags, *(bottom if root / _BOTTOM_HALF in x.parents else ()), *musl], folder)
        for x in sources
    ]


def _from_cpp(names: str, folder: Path) -> list[Path]:
    root = toolchain.home() / "lib" / "libcxx" / "src"
    flags = [*_CPP_FLAGS, f"-I{root}", *toolchain.header_flags(is_cpp=True)]
    return [_object(root / f"{stem}.cpp", flags, folder) for stem in names.split()]


def _object(source: Path, flags: list[str], folder: Path) -> Path:
    command = ["clang", *toolchain.WEBASSEMBLY, *flags, "-DNDEBUG", "-w", "-c"]
    toolchain.run_own([*command, source], folder)
    return folder / f"{source.stem}.o"


def _whole(driver: str, folder: Path) -> list[Path]:
    """Zig builds a library when it links, and leaves it in its cache."""
    (own := folder / driver).mkdir()
    toolchain.build_empty_file([driver, "-s", "-fno-exceptions", "-mexec-model=reactor"], own)
    return [x for name in ("libc.a", "libc++.a", "libc++abi.a") for x in own.glob(f"o/*/{name}")]
