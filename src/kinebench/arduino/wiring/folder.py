"""The sketches in a team's folder: the main one, those that may be its helpers, and old tests."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from kinebench.arduino.compiler.folders import TABS, Disk
from kinebench.arduino.compiler.source import read_sketch
from kinebench.arduino.compiler.text import code_of, is_sketch
from kinebench.core.errors import InputError, place
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.source import read_code, shown_path
from kinebench.soccer.spec.board.board import Board

_NOT_THE_TEAMS = {"lib", "libraries", "example", "examples", "node_modules", "venv"}
_OLD = re.compile(
    r"test|prueba|calib|scanner|debug|backup|archiv|deprecated|\b(old|copy|misc|unused)\b"
)
_DRIVES = re.compile(
    r"\b(analogWrite|ledcWrite|writeMicroseconds|sendMsgBuf|CAN_message_t|set(M\d)?Speeds?)\b"
)
_SENSES = re.compile(
    r"\b(analogRead|digitalRead\w*|pulseIn|PIN[A-L]|requestFrom|getBlocks|InfraredSeeker)\b"
)
_HEARS = re.compile(r"\.\s*(available|read(Bytes|String)\w*|parseInt|parseFloat)\s*\(")
_SLAVE = re.compile(r"\bon(Request|Receive)\s*\(|\bSPI_STC_vect\b")
DAISEN = re.compile(r'"[1-6][FR]("|\d{3})|(?i:daisen|dsr1[26]0\d)')  # a motor driver on a port
_BAUD = re.compile(r"\b(?:4800|9600|19200|38400|57600|115200|230400|[2-9]\d{5}|[1-6]000000)\b")
_ATTACKER = re.compile(r"att?a[cq]|strik|offen|forward|delanter|main|final", re.IGNORECASE)
_KEEPER = re.compile(r"defen|goalie|keeper|portero|goleiro", re.IGNORECASE)
_JAVA = re.compile(r"^import \w+\.", re.MULTILINE)  # Processing's sketches are .pde files too
_WRITES = re.compile(r"\b(digitalWrite\w*|analogWrite)\b")
_MOTOR = re.compile(r"mot[oe]u?r|wheel|drive", re.IGNORECASE)


class UnknownMainError(InputError):
    def __init__(self, fault: str, labels: list[str]) -> None:
        super().__init__(fault, key="main")
        self.labels = labels  # the answers to choose from


@dataclass(frozen=True)
class SketchFile:
    path: Path  # of the file that has setup()
    root: Path  # the folder that the user named
    texts: tuple[str, ...]  # of all its files
    line: int  # of setup()

    @cached_property
    def code(self) -> str:
        return "\n".join(map(code_of, self.texts))

    @property
    def home(self) -> Path:
        folder = self.path.parent
        return folder.parent if folder.name == "src" else folder

    @property
    def name(self) -> str:
        """One that can stand before a constant."""
        is_plain = self.path.stem.lower() == "main" or self.path.stem[0].isdigit()
        name = self.home.name if is_plain else self.path.stem
        return re.sub(r"\W+", "_", name).strip("_") or "helper"

    @property
    def label(self) -> str:
        return self.path.relative_to(self.root).as_posix()

    @property
    def is_old(self) -> bool:
        return is_old(self.label)

    @property
    def is_slave(self) -> bool:
        return bool(_SLAVE.search(self.code))

    @cached_property
    def is_player(self) -> bool:
        """Whether it drives motors by what it senses or is told."""
        pwm = len(_DRIVES.findall(self.code))
        drives = pwm > 2 or bool(pwm and _MOTOR.search(self.code + self.label))
        drives = drives or any(map(DAISEN.search, self.texts))
        return bool(drives and (_SENSES.search(self.code) or _HEARS.search(self.code)))

    @property
    def may_signal(self) -> bool:
        """Whether it could tell another board on a plain pin of what it senses."""
        return not self.is_player and bool(_SENSES.search(self.code) and _WRITES.search(self.code))

    def is_version_of(self, other: "SketchFile") -> bool:
        """Teams start each test and each other robot from a copy of the main sketch."""
        own, its = (
            {x for line in text.splitlines() if len(x := line.replace(" ", "").strip()) > 12}
            for text in (code_of(self.texts[0]), other.code)
        )
        return len(own & its) > max(len(own) / 2, 12)

    @cached_property
    def bauds(self) -> set[str]:
        return set(_BAUD.findall(self.code))

    @cached_property
    def link_count(self) -> int:
        ports = set(re.findall(r"\bSerial[1-8]\b|\bSoftwareSerial\s+\w+", self.code))
        return len(ports) + bool(re.search(r"\b(requestFrom|beginTransmission)\b", self.code))


def is_old(path: str) -> bool:
    """Whether a path speaks of a test or of an old copy."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_\d]", " ", path).lower()
    return bool(_OLD.search(words.replace("latest", "").replace("contest", "")))


def unique(names: list[str], taken: Collection[str] = ()) -> list[str]:
    return [f"{x}_{n + 1}" if x in taken or x in names[:n] else x for n, x in enumerate(names)]


def find_sketches(folder: Path, board: Board, files: Files) -> list[SketchFile]:
    root, disk = Path(os.path.abspath(folder)), Disk()  # noqa: PTH100 (links keep their names)
    found = []
    for each in folders_in(root, disk, _NOT_THE_TEAMS):
        texts = {x: text_of(x, files) for x in disk.files(each, (*TABS, ".cpp"))}
        mains = [x for x in texts if is_sketch(texts[x]) and not _JAVA.search(texts[x])]
        # The IDE opens the file that is named after the folder. Others there are left-overs.
        first_tabs = [x for x in texts if x.stem == each.name and x.suffix.lower() in TABS]
        for path in mains and (first_tabs or mains):
            code = code_of(texts[path])
            start = re.search(r"\b(setup|main)\s*\([^;{]*\{", code)
            line = code.count("\n", 0, start.start() if start else 0) + 1
            found.append(SketchFile(path, root, _texts(path, board, files) or (code,), line))
    if not found:
        in_c = (x for y in folders_in(root, disk, _NOT_THE_TEAMS) for x in disk.files(y, (".c",)))
        if cube := next((x for x in in_c if "HAL_Init(" in text_of(x, files)), None):
            raise InputError(
                f"{shown_path(cube)} belongs to an STM32Cube project, which Kinebench cannot run. "
                "It runs Arduino sketches, with setup() and loop(), and those also on an STM32."
            )
        raise InputError(
            f"{shown_path(root)} holds no sketch: no .ino or .cpp file in it has a void setup(). "
            "Name the folder that has your robot's code."
        )
    return found


def folders_in(root: Path, disk: Disk, skipped: set[str]) -> Iterator[Path]:
    yield root
    for inner in disk.subfolders(root):
        if inner.name.lower() not in skipped and not inner.is_symlink():
            yield from folders_in(inner, disk, skipped)


def main_among(sketches: list[SketchFile], answer: str | None) -> SketchFile:
    """`answer` is the main sketch's path, or a part of it that no other has."""
    if answer is None:
        rivals = likely_mains(sketches)
    else:
        part = answer.replace("\\", "/").lower()
        rivals = [x for x in sketches if part in shown_path(x.path).as_posix().lower()]
        exact = (x for x in rivals if part in (x.label.lower(), x.name.lower()))
        rivals = [*exact] or [x for x in rivals if part in x.label.lower()] or rivals
        rivals = rivals and likely_mains(rivals)
    if len(rivals) == 1:
        return rivals[0]
    folder = shown_path(sketches[0].root)
    fault = f"{folder} has several sketches that could be the robot's main one."
    if not rivals:
        fault, rivals = f"--answer main={answer}: {folder} has no such sketch.", sketches
    rivals = sorted(rivals, key=_promise, reverse=True)
    lines = [f"  {place(shown_path(x.path), x.line)}" for x in rivals]
    mend = f'Say which, as in --answer "main={rivals[0].label}". The likeliest is first:'
    raise UnknownMainError("\n".join([f"{fault} {mend}", *lines]), [x.label for x in rivals])


def _promise(sketch: SketchFile) -> tuple[bool, int, bool, int]:
    """Of a sketch that goes for the ball. The longest is most often the latest."""
    role = bool(_ATTACKER.search(sketch.label)) - 2 * bool(_KEEPER.search(sketch.label))
    return not sketch.is_old, role, sketch.is_player, len(sketch.code)


def likely_mains(sketches: list[SketchFile]) -> list[SketchFile]:
    current = [x for x in sketches if not x.is_old] or sketches
    masters = [x for x in current if not x.is_slave] or current
    players = [x for x in masters if x.is_player]
    # A main board that leaves the motors to a helper has more links than that helper.
    most = max((x.link_count for x in players), default=0)
    hubs = [x for x in masters if x.link_count > most and x.link_count > 1 and not x.is_player]
    hubs = [x for x in hubs if not any(_SENSES.search(y.code) for y in players)]
    named = [x for x in masters if "main" in x.name.lower()]
    rivals = hubs or players or named or masters
    if not any(_SENSES.search(x.code) for x in players) and named:
        return named
    return rivals


def text_of(path: Path, files: Files) -> str:
    """A file that cannot be read is refused only once it proves to be part of the robot."""
    try:
        return read_code(path, files)
    except InputError:
        return ""


def _texts(path: Path, board: Board, files: Files) -> tuple[str, ...]:
    try:
        source = read_sketch(path, board, files)
    except InputError:
        return ()
    return tuple(text for x, text in source.files.items() if x.suffix != ".ini")
