"""The cameras' scripts in a team's folder, and the ways in which a camera may look."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from kinebench.arduino.compiler.folders import Disk
from kinebench.arduino.wiring.folder import SketchFile, folders_in, is_old, text_of, unique
from kinebench.arduino.wiring.questions import Interview, Settings, numbers_in, unknown_choice
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.source import shown_path

_TOPS = {0: "at the top", 90: "on the left", 180: "at the bottom", 270: "on the right"}
LENSES = {"forward": "straight ahead", "upside-down": "straight ahead, and it hangs upside down"}
MIRRORS = {
    f"mirror{turn}{'-flipped' * is_flipped}": (
        f"into a mirror, with the robot's front {words}" + ", and flipped" * is_flipped
    )
    for is_flipped in (False, True)
    for turn, words in _TOPS.items()
}
VIEWS = LENSES | MIRRORS
PIXY_VIEWS = {"forward": LENSES["forward"]} | MIRRORS
_FLIP = re.compile(r"(?m)^[^#\n]*(vflip\s*[(=]\s*(True|1)|[xz]_rotation\s*=\s*180)")
_MIRROR = re.compile(r"mirror(-?[0-9]{1,3})(-flipped)?")
_CENTRE = r"(?im)^(?:\w*(?:cent|mid|origin)\w*?{0}|{0}_?(?:cent|mid|origin)\w*|c_?{0}) *= *(\d+)\b"
_CENTRE_PAIR = re.compile(r"(?im)^\w*(?:cent|origin)\w* *= *[(\[] *(\d+) *, *(\d+) *[)\]]")
_DECLARATION = re.compile(r"(?m)^(?:#define|(?:const )?(?:int|float)) +(\w+)[ =]+")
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


def ask_view(
    key: str, text: str, views: dict[str, str], likeliest: str, lens: str, interview: Interview
) -> Settings:
    """The keys of [robot.camera]. A mirror's picture may be turned by any angle."""
    view = interview.ask(key, text, views, likeliest, needs_experiments=True, takes_lists=True)
    if view in LENSES and view in views:
        return {"field_of_view": lens} | ({} if view == "forward" else {"rotation": "180 deg"})
    if not (mirror := _MIRROR.fullmatch(view)):
        raise unknown_choice(key, view, views)
    rotation = f"{int(mirror[1]) % 360} deg"
    return {"field_of_view": "360 deg", "rotation": rotation, "hmirror": bool(mirror[2])}


def ask_centre(key: str, known: tuple[int, ...], interview: Interview) -> Settings:
    """The key of [robot.camera] for a mirror that is not in the middle of the picture."""
    named = ",".join(map(str, known))
    choices = {named: "where the code's constants say"} if named else {}
    choices["middle"] = "in the middle of the picture"
    text = f"At which pixel is the mirror's centre? You may give your own, as in {key}=160,120."
    centre = interview.ask(
        key, text, choices, needs_experiments=True, takes_lists=True, is_known=not named
    )
    mend = "Give x and y, as in 160,120."
    return {} if centre == "middle" else {"mirror_centre": numbers_in(key, centre, 2, mend)}


def named_centre(text: str) -> tuple[int, ...]:
    """Of the mirror, if the constants of a script or a sketch name one."""
    text = _DECLARATION.sub(r"\1 = ", text)
    centre = [int(x[1]) for axis in "xy" if (x := re.search(_CENTRE.format(axis), text))]
    if pair := _CENTRE_PAIR.search(text):
        centre = [*map(int, pair.groups())]
    return tuple(centre) if len(centre) == 2 and 20 < min(centre) <= max(centre) < 1000 else ()


def _script(path: Path, text: str, name: str, *, is_spare: bool) -> Script:
    baud, lens = _BAUD.search(text), "upside-down" if _FLIP.search(text) else "forward"
    return Script(
        shown_path(path).as_posix(),
        name,
        "maix" if "fpioa_manager" in text else "openmv",
        int(baud[1]) if baud else None,
        "mirror0" if re.search("atan|mirror(?!\\()", text) else lens,
        bool(re.search("ball|orange|pelota|naranja|bola|palla", text, re.IGNORECASE)),
        "SPI.SLAVE" in text,
        named_centre(text),
        is_spare,
    )
