"""The `[board]` table: which board runs a sketch, and what is wired to it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from kinebench.core.config import catalog
from kinebench.core.config.layers import Remark
from kinebench.core.config.settings import (
    Section,
    Setting,
    declarations,
    flag,
    optional_section,
    quantity,
    setting,
    tables,
)
from kinebench.core.config.values import Choice, FilePath, ListOf, Text
from kinebench.core.errors import InputError, suggest
from kinebench.core.files.inputs import Files
from kinebench.core.units import TIME
from kinebench.soccer.physics.model import MAX_WHEELS
from kinebench.soccer.spec.board import parts
from kinebench.soccer.spec.board.models import DEFAULT, SHELF, BoardModel, board_model
from kinebench.soccer.spec.board.parts import WiredPart
from kinebench.soccer.spec.board.values import Cells, Levels, Pin, PinName
from kinebench.soccer.spec.robot import Robot

MAX_TYPED = 1000


class Wire(NamedTuple):
    key: str
    pin: PinName
    is_input: bool
    part: WiredPart | None


@dataclass(frozen=True, kw_only=True)
class Typed(Section):
    """A line that is typed into the serial monitor."""

    at: float = quantity(TIME, "1 s", "0 s", "24 h", "When it is sent")
    text: str = setting(Text(), "", f"Up to {MAX_TYPED} bytes. The sketch gets a newline after it.")


@dataclass(frozen=True, kw_only=True)
class Board(Section):
    """The board that runs a sketch, and what is wired to it."""

    model: str = setting(
        Choice(tuple(catalog.entries(SHELF))), DEFAULT, "Sets pin names, ADC and PWM ranges"
    )
    libraries: tuple[Path, ...] = setting(
        ListOf(FilePath("libraries"), 0, 100), [], "Folders of libraries that the sketch includes"
    )
    usb: bool = flag(True, "A computer is attached; on the field there is none")
    environment: str = setting(Text(), "", "PlatformIO's environment; if empty, its default")
    pins: Mapping[PinName, bool | float] = setting(
        Levels(), {}, 'Inputs that never change, such as {7 = "high", A0 = "4 V"}'
    )
    unused: tuple[PinName, ...] = setting(
        ListOf(Pin(is_input=False), 0, 256), [], "Outputs that need no wiring, such as LEDs"
    )
    eeprom: Mapping[int, int] = setting(
        Cells(), {}, "What it holds at the start, such as {0 = 1, 2 = {int16 = 600}}"
    )
    motors: tuple[parts.Driver, ...] = tables(parts.Driver, MAX_WHEELS)
    ball_ring: parts.Ring | None = optional_section(parts.Ring)
    ir_seeker: parts.IrSeeker | None = optional_section(parts.IrSeeker)
    i2c_switch: parts.I2cSwitch | None = optional_section(parts.I2cSwitch)
    imu: parts.Imu | None = optional_section(parts.Imu)
    compass: parts.Compass | None = optional_section(parts.Compass)
    floor: parts.Floor | None = optional_section(parts.Floor)
    rangers: tuple[parts.Ranger, ...] = tables(parts.Ranger, 8)
    notch: parts.NotchPin | None = optional_section(parts.NotchPin)
    kicker: parts.Solenoid | None = optional_section(parts.Solenoid)
    dribbler: parts.Roller | None = optional_section(parts.Roller)
    camera: parts.Pixy | None = optional_section(parts.Pixy)
    communication_module: parts.RefereePin | None = optional_section(parts.RefereePin)
    buttons: tuple[parts.Press, ...] = tables(parts.Press, 32)
    typed: tuple[Typed, ...] = tables(Typed, 1000)
    devices: tuple[parts.OwnDevice, ...] = tables(parts.OwnDevice, 32)

    def files(self) -> list[Path]:
        """Those of its devices in Python."""
        return [each.file for each in self.devices if each.file and each.is_python]

    def wired_parts(self) -> Iterator[tuple[str, WiredPart]]:
        for name, declared in declarations(Board).items():
            is_part = not isinstance(declared, Setting) and issubclass(declared.type, WiredPart)
            value = getattr(self, name) if is_part else None
            if isinstance(value, tuple):
                yield from ((f"board.{name}.{n}", part) for n, part in enumerate(value, start=1))
            elif value:
                yield f"board.{name}", value

    def wires(self) -> Iterator[Wire]:
        """Every pin that the table names."""
        yield from (Wire("board.pins", pin, True, None) for pin in self.pins)
        yield from (Wire("board.unused", pin, False, None) for pin in self.unused)
        for key, part in self.wired_parts():
            for name, kind, pins in part.pin_settings():
                yield from (Wire(f"{key}.{name}", pin, kind.is_input, part) for pin in pins)


_UNWIRED = Board()


def board_faults(board: Board, robot: Robot, files: Files) -> Iterator[Remark]:
    if board == _UNWIRED:  # this spares every Python program the reading of a board's file
        return
    faults = (*_part_faults(board, files), *_robot_faults(board, robot), *_model_faults(board))
    for key, fault in faults:
        yield Remark((key, key.rpartition(".")[0], "board"), f"{key} {fault}")
        return
    yield from _clashes(board)


def as_model(board: Board, name: str) -> Board | None:
    """The same wiring on another model, if that has all that it needs."""
    other = replace(board, model=name)
    return None if any(_model_faults(other)) else other


def _part_faults(board: Board, files: Files) -> Iterator[tuple[str, str]]:
    for n, typed in enumerate(board.typed, start=1):
        if len(typed.text.encode()) > MAX_TYPED:
            yield f"board.typed.{n}.text", f"has over {MAX_TYPED} bytes. Split it into several."
    for folder in board.libraries:
        if not folder.is_dir():
            yield "board.libraries", f"names {folder}, which is not a folder. Check its name."
    for key, part in board.wired_parts():
        yield from ((key, fault) for fault in part.faults())
        if _switch_channels(part) and not board.i2c_switch:
            yield key, "is on a channel, but the board has no switch. Add [board.i2c_switch]."
        try:
            if isinstance(part, parts.OwnDevice) and part.file and not part.file.is_dir():
                files.require(part.file)
        except InputError as error:
            yield f"{key}.file", f"names a file, but {error}"


def _switch_channels(part: WiredPart) -> tuple[int, ...]:
    if isinstance(part, parts.Ranger) and part.channel is not None:
        return (part.channel,)
    return part.channels if isinstance(part, parts.IrSeeker) else ()


def _robot_faults(board: Board, robot: Robot) -> Iterator[tuple[str, str]]:
    for key, part in board.wired_parts():
        needs = "encoders" if isinstance(part, parts.Driver) and part.encoder else part.needs
        if needs and not getattr(robot, needs, None):
            yield key, f"is wired to what the robot lacks. Add [robot.{needs}]."
    if len(board.motors) > robot.wheel_count:
        fault = f"has {len(board.motors)} motors for {robot.wheel_count} wheels."
        yield "board.motors", f"{fault} Give each wheel's place in robot.wheels.angles."
    if robot.rangers and len(board.rangers) > len(robot.rangers.angles):
        fault = f"has {len(board.rangers)} rangers, and the robot {len(robot.rangers.angles)}."
        yield "board.rangers", f"{fault} Give each one's direction in robot.rangers.angles."
    if board.floor and (floor := robot.floor_sensors) and len(board.floor.pins) > len(floor.angles):
        fault = f"has {len(board.floor.pins)} pins for {len(floor.angles)} sensors."
        yield "board.floor.pins", f"{fault} Give each one's place in robot.floor_sensors.angles."


def _model_faults(board: Board) -> Iterator[tuple[str, str]]:
    model = board_model(board.model)
    for wire in board.wires():
        if fault := _pin_fault(wire, model):
            yield wire.key, fault
    for key, part in board.wired_parts():
        port = getattr(part, "serial", None) or 0
        if model.is_real and port == model.default_uart > 0:
            yield f"{key}.serial", f"is {port}, which is Serial on the {model.name}. Write 0."
        elif model.is_real and port not in model.serial_ports:
            fault = f"is {port}, but the {model.name} has no Serial{port}."
            yield f"{key}.serial", f"{fault} Use another port, or set board.model."
        if model.is_real and (bus := getattr(part, "bus", None) or 0) >= len(model.buses["i2c"]):
            fault = f"is {bus}, but the {model.name} has no Wire{bus}."
            yield f"{key}.bus", f"{fault} Use another bus, or set board.model."
    if (last := max(board.eeprom, default=0)) >= model.eeprom_bytes:
        fault = f"reaches address {last}, but the {model.name} has {model.eeprom_bytes} bytes."
        yield "board.eeprom", fault


def _pin_fault(wire: Wire, model: BoardModel) -> str:
    if isinstance(wire.pin, str) and wire.pin not in model.named_pins:
        mend = f"{suggest(wire.pin, model.pin_names)} Or set board.model."
        return f"names {wire.pin}, which is no pin of the {model.name}. {mend}"
    pin = model.number(wire.pin)
    if wire.part is None and not wire.is_input:  # nothing is wired to an unused pin
        return ""
    if not model.has_pin(pin):
        kin = (x for x in map(board_model, catalog.entries(SHELF)) if x.family == model.family)
        others = " or ".join(f'"{x.name}"' for x in kin if x.has_pin(pin))
        mend = f"Use another, or set board.model to {others}." if others else "Use another."
        return f"names {wire.pin}, but the {model.name} has no such pin for a sketch. {mend}"
    if not wire.is_input and not model.can_drive(pin):
        return f"names {wire.pin}, which is only an input on the {model.name}. Use another pin."
    return ""


def _clashes(board: Board) -> Iterator[Remark]:
    """Parts may share an output of the board, but no input, address or port."""
    model = board_model(board.model)
    claims: dict[str, tuple[str, WiredPart | None]] = {}
    wires = sorted(board.wires(), key=lambda wire: wire.is_input)
    places = [(f"pin {model.label(model.number(x.pin))}", x.key, x.part, x.is_input) for x in wires]
    for key, part in board.wired_parts():
        address = getattr(part, "answers_at", getattr(part, "address", None))
        if address:
            bus = f" of bus {number}" if (number := getattr(part, "bus", None)) else ""
            ends = [f" on channel {x}" for x in _switch_channels(part)] or [""]
            places += [(f"address {address:#04x}{bus}{x}", key, part, True) for x in ends]
        channel = getattr(part, "channel", None)  # a driver's motors share its port
        if channel and isinstance(part, parts.Driver):
            port = f"serial {part.serial}" if part.qik is None else f"the qik on pin {part.qik}"
            driver = part.shield or port
            places.append((f"channel {channel} of {driver}", key, part, True))
        for name in ("serial", "can_id"):
            if (number := getattr(part, name, None)) is not None:
                places.append((f"{name} {number}", f"{key}.{name}", part, not channel))
    for place, key, user, is_exclusive in places:
        if place in claims and is_exclusive:
            other_key, other = claims[place]
            is_same_button = isinstance(user, parts.Press) and isinstance(other, parts.Press)
            if not is_same_button and not (other is user and isinstance(user, parts.Ranger)):
                users = f"twice by {key}" if key == other_key else f"by {other_key} and by {key}"
                mend = " If one is on Wire1, give it bus = 1." * place.startswith("address")
                yield Remark((key, other_key), f"{place} is used {users}. Move one of them.{mend}")
        claims[place] = key, user
