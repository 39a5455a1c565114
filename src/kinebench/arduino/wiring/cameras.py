"""The cameras' scripts in a team's folder, and the ways in which a camera may look."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from kinebench.arduino.compiler.folders import Disk
from kinebench.arduino.wiring.folder import SketchFile, folders_in, is_old, text_of, unique
from kinebench.arduino.wiring.questions import Interview, Settings, unknown_choice
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.source import shown_path

_TOPS = {0: "at the top", 90: "on the left", 180: "at the bottom", 270: "on the right"}
VIEWS = {"forward": "straight ahead"} | {
    f"mirror{turn}{'-flipped' * is_flipped}": (
        f"into a mirror, with the robot's front {words}" + ", and flipped" * is_flipped
    )
    for is_flipped in (False, True)
    for turn, words in _TOPS.items()
}
_MIRROR = re.compile(r"mirror(-?[0-9]{1,3})(-flipped)?")
_CENTRE = r"(?im)^(?:\w*(?:cent|mid|origin)\w*?{0}|{0}_?(?:cent|mid|origin)\w*|c_?{0}) *= *(\d+)\b"
_CENTRE_PAIR = re.compile(r"(?im)^\w*(?:cent|origin)\w* *= *[(\[] *(\d+) *, *(\d+) *[)\]]")
_BAUD = re.compile(r"(?:UART\s*\([^,()]+,|\.init\s*\()\s*(?:baudrate\s*=\s*)?(\d+)")


@dataclass(frozen=True)
class Script:
    file: str
    name: str
    kind: str
    baud: int | None  # None if its text does not show it
    view: str  # the likeliest
    sees_ball: bool  # by its words
    is_on_spi: bool
    centre: tuple[int, ...]  # of the mirror, if its constants name one
    is_spare: bool  # it lies further off than another, or is an old one


def find_scripts(main: SketchFile, files: Files) -> list[Script]:
    """Those that speak on a serial port or on SPI, the nearest to the main sketch first."""
    disk, found = Disk(), dict[Path, str]()
    for folder in folders_in(main.root, disk, {"node_modules", "venv", "examples"}):
        for path in disk.files(folder, (".py",)):
            text = text_of(path, files)
            if "sensor.snapshot(" in text and re.search(r"UART\(|SPI\.SLAVE", text):
                found[path] = text

    def is_test(path: Path) -> bool:
        return not main.is_old and is_old(path.relative_to(main.root).as_posix())

    def nearness(path: Path) -> int:
        speaks = bool(re.search(r"(?m)^[^#\n]*\.(write|send)", found[path]))
        return len(Path(os.path.commonpath([path, main.home])).parts) * (
            speaks and not is_test(path)
        )

    paths = sorted(found, key=nearness, reverse=True)
    names = unique([re.sub(r"\W+", "_", x.stem).strip("_") or "camera" for x in paths])
    return [
        _script(
            path, found[path], name, is_spare=nearness(path) < nearness(paths[0]) or is_test(path)
        )
        for path, name in zip(paths, names, strict=True)
    ]


def ask_view(key: str, text: str, likeliest: str, lens: str, interview: Interview) -> Settings:
    """The keys of [robot.camera]. A mirror's picture may be turned by any angle."""
    view = interview.ask(key, text, VIEWS, likeliest, needs_experiments=True, takes_lists=True)
    if view == "forward":
        return {"field_of_view": lens}
    if not (mirror := _MIRROR.fullmatch(view)):
        raise unknown_choice(key, view, VIEWS)
    rotation = f"{int(mirror[1]) % 360} deg"
    return {"field_of_view": "360 deg", "rotation": rotation, "hmirror": bool(mirror[2])}


def _script(path: Path, text: str, name: str, *, is_spare: bool) -> Script:
    centre = [int(x[1]) for axis in "xy" if (x := re.search(_CENTRE.format(axis), text))]
    if pair := _CENTRE_PAIR.search(text):
        centre = [*map(int, pair.groups())]
    baud = _BAUD.search(text)
    return Script(
        shown_path(path).as_posix(),
        name,
        "maix" if "fpioa_manager" in text else "openmv",
        int(baud[1]) if baud else None,
        "mirror0" if re.search("atan|mirror(?!\\()", text) else "forward",
        bool(re.search("ball|orange|pelota|naranja|bola|palla", text, re.IGNORECASE)),
        "SPI.SLAVE" in text,
        tuple(centre) if len(centre) == 2 and 20 < min(centre) <= max(centre) < 1000 else (),
        is_spare,
    )
