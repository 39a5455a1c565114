"""Check the firmware's C++ with clang-format and clang-tidy: all of it, or the files named."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from subprocess import PIPE, STDOUT

from kinebench.arduino.compiler import toolchain
from kinebench.arduino.compiler.includes import FIRMWARE, OUR_FOLDERS
from kinebench.arduino.compiler.target import PRELUDE, Target
from kinebench.core.files.scratch import scratch
from kinebench.soccer.spec.board.models import board_model

_TOOLS = Path(sys.executable).parent
_CHECKS = Path(__file__).parent.parent / ".clang-tidy"
_USUAL_MODEL = "teensy4"
_MODELS = {
    "ARDUINO_ARCH_AVR": "mega",
    "TEENSYDUINO": "teensy4",
    "ARDUINO_ARCH_ESP32": "esp32",
    "ARDUINO_ARCH_RP2040": "rp2040",
    "ARDUINO_ARCH_SAMD": "xiao",
    "ARDUINO_ARCH_STM32": "nucleo",
}
_AVR_LIBRARY = FIRMWARE / "avr"
_WARNINGS = (
    *("-Wall", "-Wextra", "-Wno-unused-parameter", "-Wno-missing-field-initializers"),
    *("-Wno-vla-cxx-extension", "-Wno-c++11-narrowing"),
)
_FLAGS = (
    *("-xc++", "-std=gnu++17", "-fno-exceptions", "-fno-rtti", "--target=wasm32-wasip1"),
    *_WARNINGS,
    *("-include", str(PRELUDE)),
    # The firmware uses no C++ library, whose headers would treble the time.
    *toolchain.header_flags(is_cpp=False),
)


def _text(path: Path) -> str:
    return path.read_text("utf-8")


def _outermost(files: list[Path]) -> list[Path]:
    """A header is checked with a file that includes it, unless it differs between the boards."""
    included = {
        (folder / name).resolve()
        for path in files
        for name in re.findall(r'#include ["<](.+?)[">]', _text(path))
        for folder in (path.parent, FIRMWARE, *OUR_FOLDERS)
    }
    return [x for x in files if x not in included or any(y in _text(x) for y in _MODELS)]


def _models_for(path: Path) -> set[str]:
    """Those that the file names, and one more for the other side of its #if."""
    families = {board_model(model).family: model for model in _MODELS.values()}
    families["freertos"] = "esp32"
    if path.parent.name in families:
        return {families[path.parent.name]}
    text = _text(path)
    named = {model for macro, model in _MODELS.items() if macro in text}
    refuses_others = re.search(r"#(ifndef|if !).*\n#error", text)
    has_other_side = not named or (not refuses_others and re.search(r"#(else|ifndef|if !)", text))
    others = [x for x in (_USUAL_MODEL, *_MODELS.values()) if x not in named]
    return named | set(others[:1] if has_other_side else [])


def _unit(path: Path, folder: Path) -> Path:
    """#pragma once works only in a file that is included."""
    if path.suffix == ".cpp":
        return path
    unit = folder / f"{'-'.join(path.relative_to(FIRMWARE).parts)}.cpp"
    unit.write_text(f'#include "{path.as_posix()}"\n', "utf-8")
    return unit


def _tidy_commands(files: list[Path], folder: Path) -> Iterator[list[str | Path]]:
    """The core counts as a system header for the libraries, so it is not checked again for each."""
    core, libraries, _ = OUR_FOLDERS
    tidy = [_TOOLS / "clang-tidy", "--quiet", f"--config-file={_CHECKS}"]
    if narrow := [x for x in files if x.is_relative_to(_AVR_LIBRARY) and x.suffix == ".cpp"]:
        target = Target(board_model("mega"), is_narrow=True)
        yield [*tidy, *narrow, "--", *_WARNINGS, *target.preprocessor_flags(narrow[0].name)]
    files = [x for x in files if not x.is_relative_to(_AVR_LIBRARY)]
    for model in _MODELS.values():
        defines = [f"-D{macro}={value}" for macro, value in board_model(model).defines.items()]
        for option, is_library in (("-I", False), ("-isystem", True)):
            side = [x for x in files if any(map(x.is_relative_to, OUR_FOLDERS[1:])) == is_library]
            if chosen := [_unit(x, folder) for x in side if model in _models_for(x)]:
                flags = [*_FLAGS, *defines, option, core, "-I", libraries, "-I", FIRMWARE]
                yield [*tidy, *chosen, "--", *flags]


def main() -> None:
    files = [Path(name).resolve() for name in sys.argv[1:]]
    files = files or sorted(x for x in FIRMWARE.rglob("*") if x.suffix in (".h", ".cpp"))
    formatting = [_TOOLS / "clang-format", "--dry-run", "--Werror", *files]
    with scratch() as folder:
        commands = [formatting, *_tidy_commands(_outermost(files), folder)]
        results = [subprocess.run(each, stdout=PIPE, stderr=STDOUT, text=True) for each in commands]
    if failed := [each.stdout for each in results if each.returncode]:
        sys.exit(re.sub(r"(?m)^\[\d+/\d+\] Processing.*\n", "", "".join(failed)))


if __name__ == "__main__":
    main()
