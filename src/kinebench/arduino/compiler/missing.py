"""What to tell the user about a header that is nowhere to be found."""

import re
from contextlib import suppress
from difflib import ndiff
from pathlib import Path

from kinebench.arduino.compiler import toolchain
from kinebench.arduino.compiler.diagnostics import PORTABLE
from kinebench.arduino.compiler.folders import HEADERS, Disk
from kinebench.arduino.compiler.includes import includes_in, stand_ins
from kinebench.arduino.compiler.platformio import SETTINGS
from kinebench.arduino.compiler.source import SketchSource
from kinebench.core.errors import InputError, nearest
from kinebench.soccer.programs.source import shown_path

_CHIP_HEADER = re.compile(r"(avr|util|soc|hal|driver|hardware|pico)/|esp_|imxrt|kinetis|stm32")
FREERTOS = "An ESP32 has FreeRTOS's tasks, queues, semaphores, event groups and timers."
_LIBRARIES = re.compile("lib|bibli", re.IGNORECASE)
# Most libraries are named like their header. These are not, by their own library.properties.
_LIBRARY_NAMES = {
    "Adafruit_BusIO_Register": "Adafruit BusIO",
    "Adafruit_I2CRegister": "Adafruit BusIO",
    "Adafruit_PWMServoDriver": "Adafruit PWM Servo Driver Library",
    "Adafruit_SPIDevice": "Adafruit BusIO",
    "MadgwickAHRS": "Madgwick",
    "nRF24L01": "RF24",
    "SimpleFOC": "Simple FOC",
    "TimeLib": "Time",
}


def about_missing(name: str, source: SketchSource) -> str:
    if "freertos" in name.lower():
        return f"{name} is not emulated. {FREERTOS}"
    if name in toolchain.cpp_headers():
        mend = "Do without it, or set board.model to the board that has it, such as teensy4."
        return f"<{name}> is part of a standard library that an Uno, a Nano and a Mega lack. {mend}"
    if name.startswith("esp32-hal"):
        return f"{name} is part of the ESP32's core. Include Arduino.h, which brings it in."
    if _CHIP_HEADER.match(name):
        return f"{name} works the chip's own hardware, which is not emulated. {PORTABLE}"
    if folder := _nearby(name, source.root) or _buried(name, source.library_folders):
        mend = "add that to board.libraries."
        return f"{name} is missing. It seems to be in {shown_path(folder)}: {mend}"
    if source.sketchbook_fault:
        return f"{name} is missing, as the IDE's libraries were left out: {source.sketchbook_fault}"
    stem = Path(name).stem
    mend = _where_to_put(name, source)
    match = nearest(stem, (Path(x).stem for x in stand_ins()))
    # The libraries of one maker have names that are alike, so only a slip of one letter counts.
    if match and sum(x[0] != " " for x in ndiff(match.lower(), stem.lower())) <= 2:
        mend = f"Did you mean {match}.h? If not: {mend}"
    return f"The library or header {name} is missing. {mend}"


def _where_to_put(name: str, source: SketchSource) -> str:
    stem = Path(name).stem
    library = _LIBRARY_NAMES.get(stem, stem.replace("_", " "))
    if any(path.name.lower() == SETTINGS for path in source.files):
        own, shelf = "If it is your own, put it in include.", shown_path(source.root / "lib")
        fetch = f'Add "{library}" to lib_deps and run pio pkg install, or put it in {shelf}.'
    else:
        own = "If it is your own, put it beside the sketch."
        shelf = shown_path(source.root / "libraries")
        fetch = f'Install "{library}" in the Arduino IDE, or put it in {shelf}.'
    includes = (x for text in source.code.values() for x in includes_in(text) if x.name == name)
    may_be_own = stem not in _LIBRARY_NAMES and all(x.written.startswith('"') for x in includes)
    by_name = 'Or name its folder under [board]: libraries = ["path/to/it"].'
    return " ".join([own, fetch, by_name] if may_be_own else [fetch, by_name])


def _nearby(name: str, root: Path) -> Path | None:
    """Teams keep their libraries in a folder such as Libs, somewhere above the sketch."""
    disk = Disk()
    above = [root, *root.parents[:-2][:3]]
    with suppress(InputError):
        for holder in (
            x for each in above for x in disk.subfolders(each) if _LIBRARIES.match(x.name)
        ):
            # The whole holder is no good advice, as its other libraries would replace ours.
            for each in disk.libraries(holder):
                if any(disk.find(x, name, any_case=True) for x in disk.include_folders(each)):
                    return each.folder
    return None


def _buried(name: str, named: tuple[Path, ...]) -> Path | None:
    """An unpacked archive often has the library a level or two below the folder that is named."""
    disk = Disk()
    with suppress(InputError):
        for path in (x for folder in named for x in disk.files(folder, HEADERS, deep=True)):
            if path.as_posix().casefold().endswith(f"/{name.casefold()}"):
                folder = path.parents[name.count("/")]
                return folder.parent if folder.name == "src" else folder
    return None
