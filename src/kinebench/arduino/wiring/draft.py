"""A drafted robot as data: its boards, their parts and links, and the open questions."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import tomlkit

from kinebench.arduino.wiring.questions import Question, Settings

PinLabel = int | str
PROBED, NAMED = "found by experiment", "a guess, from names"
UNPLACED = "its pins found by experiment; its place is a guess"
UNSIGNED = "its pins found by experiment; its place is a guess, and reversed is a guess"
ANSWERED = "as you answered"
_LISTS = ("motors", "rangers", "buttons", "devices")
_MOTOR_KEYS = {"pwm", "dir", "in1", "in2", "servo", "enable"}
_PIN_KEYS = {*_MOTOR_KEYS, "pin", "pins", "select", "unused", "trigger", "echo", "xshut"}
_PIN_KEYS |= {"encoder", "soft_spi", "qik", "rx", "interrupt"}


@dataclass(frozen=True)
class Part:
    table: str  # under [board]
    settings: Settings
    evidence: str  # how it was found
    angle: float | None = None  # where a wheel or a ranger is, in degrees


@dataclass(frozen=True)
class BoardDraft:
    name: str  # empty for the main board
    file: str
    settings: Settings
    parts: list[Part]
    link: Settings = field(default_factory=dict)  # a helper's keys in [[board.devices]]
    pin_names: Mapping[PinLabel, str] = field(default_factory=dict)

    def table(self) -> dict[str, Any]:
        table: dict[str, Any] = dict(self.settings)
        for part in self.parts:
            if part.table in _LISTS:
                table.setdefault(part.table, []).append(part.settings)
            else:
                table[part.table] = part.settings
        return table

    def has_sensor_on(self, pin: PinLabel) -> bool:
        banks = (part.settings.get("pins") for part in self.parts)
        return any(isinstance(pins, list) and pin in pins for pins in banks)

    def device(self) -> Settings:
        return {"file": self.file, "name": self.name, **self.link}


@dataclass(frozen=True)
class WiringDraft:
    boards: list[BoardDraft]  # the main board, and then its helpers
    robot: dict[str, Settings]  # the tables under [robot]
    questions: list[Question] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what it lacks

    def table(self) -> dict[str, Any]:
        """The scenario."""
        main, *helpers = self.boards
        board = main.table()
        for each in helpers:
            board.setdefault("devices", []).append(each.device() | {"board": each.table()})
        return {"controller": main.file, "robot": self.robot, "board": board}

    def text(self) -> str:
        top = ["format = 1", _pair("controller", self.boards[0].file)]
        robot = [[f"[robot.{name}]", *_pairs(x, {})] for name, x in self.robot.items()]
        return "\n\n".join([*map("\n".join, [top, *robot]), self.board_text()])

    def board_text(self) -> str:
        main, *helpers = self.boards
        tables = [*_tables(main, "board")]
        for each in helpers:
            tables.append(["[[board.devices]]", *_pairs(each.device(), main.pin_names)])
            tables += _tables(each, "board.devices.board")
        return "\n\n".join(map("\n".join, tables)) + "\n"


def changes(old: Mapping[str, Any], new: Mapping[str, Any], at: str = "") -> Settings:
    """The settings that turn one scenario into another, by dotted key. None removes a key."""
    found: Settings = {}
    for key in dict.fromkeys([*new, *old]):
        before, after = old.get(key), new.get(key)
        if key == "devices" and before and after and len(before) == len(after):
            before, after = ({str(n): x for n, x in enumerate(y, start=1)} for y in (before, after))
        if isinstance(before, dict) and isinstance(after, dict) and key != "pins":
            found |= changes(before, after, f"{at}{key}.")
        elif before != after:
            found[f"{at}{key}"] = after
    return found


def degrees(angle: float) -> str:
    return f"{180 - (180 - round(angle, 2)) % 360:.5g} deg"


def _tables(board: BoardDraft, key: str) -> Iterator[list[str]]:
    yield [f"[{key}]", *_pairs(board.settings, board.pin_names)]
    for part in board.parts:
        header = f"[[{key}.{part.table}]]" if part.table in _LISTS else f"[{key}.{part.table}]"
        place = "" if part.angle is None else f"at {degrees(part.angle)}; "
        yield [f"{header}  # {place}{part.evidence}", *_pairs(part.settings, board.pin_names)]


def _pairs(settings: Settings, names: Mapping[PinLabel, str]) -> Iterator[str]:
    for key, value in settings.items():
        pins: Any = value if isinstance(value, list) else [value]
        is_pins = key in _PIN_KEYS and not isinstance(value, dict)
        known = [names[pin] for pin in pins if pin in names] if is_pins else []
        if len(pins) > 1:
            known = [*dict.fromkeys(re.sub(r"\[.*", "", name) for name in known)]
        shown = known if len(known) < 5 else [known[0], "...", known[-1]]
        yield _pair(key, value) + (f"  # {', '.join(shown)}" if shown else "")


def _pair(key: str, value: object) -> str:
    if key == "address":
        return f"{key} = {value:#04x}"
    if isinstance(value, dict):
        value, pairs = tomlkit.inline_table(), value
        value.update(pairs)
    return tomlkit.dumps({key: value}).strip()
