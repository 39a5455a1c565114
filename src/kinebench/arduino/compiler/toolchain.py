"""Clang, its linker and the standard headers, all from the ziglang package."""

import math
import os
import re
from collections.abc import Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path

from kinebench.arduino.compiler import process
from kinebench.arduino.compiler.process import Limits, ToolError, ToolResult
from kinebench.core.files.cache import Store
from kinebench.core.files.scratch import scratch

STORE = Store("sketches")  # what the compiler has made, under a hash of all that went into it
TARGET = ("-target", "wasm32-wasi")
WEBASSEMBLY = (*TARGET, "-mcpu=lime1")
COMPILING = Limits(seconds=60, memory_mb=700, output_mb=100)
# Clang keeps a record of each macro that it expands. So memory ends a macro that grows without end
# after the same work on every computer, which a short time limit would not.
EXPANDING = Limits(seconds=60, memory_mb=150, output_mb=20)
_UNLIMITED = Limits(math.inf, math.inf, math.inf)

_C_HEADERS = ("libc/include/wasm-wasi-musl", "libc/include/generic-musl")
_CPP_HEADERS = ("libcxx/include", "libcxxabi/include")
# These would bring in this computer's own headers, or another Zig's.
_FOREIGN = re.compile(r"CPATH|\w+_INCLUDE_PATH|ZIG_\w+")


def run(arguments: Sequence[str | Path], folder: Path, limits: Limits | None = None) -> ToolResult:
    """Run Zig, which writes only within `folder`."""
    environment = {k: v for k, v in os.environ.items() if not _FOREIGN.fullmatch(k)}
    environment |= {f"ZIG_{x}_CACHE_DIR": str(folder) for x in ("GLOBAL", "LOCAL")}
    return process.run([home() / "zig", *arguments], folder, environment, limits or COMPILING)


def run_own(arguments: Sequence[str | Path], folder: Path) -> bytes:
    """Run Zig on its own sources or ours, which need no limits. Gives its output."""
    result = run(arguments, folder, _UNLIMITED)
    if not result.succeeded:
        lines = result.messages.strip().splitlines() or ["it gave no reason"]
        cause = next((line for line in lines if "error" in line), lines[0])
        raise ToolError(f"The compiler could not build its own libraries: {cause[:300]}")
    return result.output


def build_empty_file(command: list[str], folder: Path) -> bytes:
    (folder / "empty.cpp").touch()
    return run_own([*command, *TARGET, "-O2", "empty.cpp"], folder)


@cache
def home() -> Path:
    import ziglang

    return Path(ziglang.__file__).parent


@cache
def identity() -> str:
    return f"zig-{version('ziglang')}"


def header_flags(*, is_cpp: bool) -> list[str]:
    folders = [*(_CPP_HEADERS if is_cpp else ()), "include", *_C_HEADERS]
    flags = [f"-isystem{home() / 'lib' / each}" for each in folders]
    if is_cpp:
        flags += STORE.kept(f"{identity()}-flags", _cpp_library_flags).decode().split()
    return ["-nostdinc", *flags]


def c_header_folders() -> list[Path]:
    return [home() / "lib" / each for each in _C_HEADERS]


def cpp_headers() -> set[str]:
    return {path.name for path in (home() / "lib" / _CPP_HEADERS[0]).iterdir()}


def _cpp_library_flags() -> bytes:
    """How Zig configures its C++ library, which the headers must agree with."""
    with scratch() as folder:
        macros = build_empty_file(["c++", "-E", "-dM"], folder)
    return b" ".join(b"-D%s=%s" % x for x in re.findall(rb"#define (_LIBC\w+) (\S*)", macros))
