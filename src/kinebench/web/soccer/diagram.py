"""A wired robot as the page draws it: its parts by their places, and its boards by their links."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from kinebench.core.scene import Shape
from kinebench.soccer.spec.board import parts
from kinebench.soccer.spec.board.helpers import RobotBoard, robot_boards
from kinebench.soccer.spec.board.models import board_model
from kinebench.soccer.spec.robot import Robot
from kinebench.soccer.spec.scenario import Scenario
from kinebench.soccer.view.field import white_lines

_AT_THE_FRONT = ("dribbler", "notch", "kicker")
_CAMERA_KINDS = {"openmv": "OpenMV", "maix": "Maix"}


@dataclass(frozen=True)
class Connection:
    """How a part of the robot is wired."""

    board: str  # empty for the main board
    table: str  # its dotted key
    label: str  # short enough to stand on the part
    pins: str  # in full
    is_reversed: bool = False


@dataclass(frozen=True)
class Group:
    """Parts of one kind. Angles are in degrees, counter-clockwise from the front."""

    kind: str
    key: str  # of the setting that has their angles; empty if they cannot be moved
    angles: list[float]
    connections: Sequence[Connection | None]
    view: float = 0.0  # how wide each one sees
    distance: float = 0.0  # of a floor sensor from the centre, in metres
    sign: int = 1  # -1 if the setting counts clockwise


@dataclass(frozen=True)
class Unit:
    """A board, a camera, a device in Python or a chip, with the units that are linked to it."""

    kind: str
    name: str
    model: str
    table: str
    link: str = ""  # to its host
    file: str | None = None
    units: list["Unit"] = field(default_factory=list)


@dataclass(frozen=True)
class Diagram:
    groups: list[Group]
    main: Unit
    lines: list[Shape]  # the field's white ones, which light the floor sensors


def diagram_of(scenario: Scenario, name_of: Callable[[Path], str | None]) -> Diagram:
    boards = robot_boards(scenario.board)
    main = Path(str(scenario.controller))
    name = main.parent.name if main.suffix.lower() == ".ini" else main.stem
    units = [*_units_on(boards[0], boards, name_of)]
    root = Unit("board", name, _model_of(boards[0]), "board", "", name_of(main), units)
    return Diagram([*_groups(scenario.robot, boards)], root, white_lines(scenario.field))


def _groups(robot: Robot, boards: Sequence[RobotBoard]) -> Iterator[Group]:
    def gathered(kind: str, angles: Sequence[float]) -> Group:
        found = dict(each for board in boards for each in _connections(board, kind))
        connections = [found.get(n) for n in range(len(angles))]
        return Group(kind, f"robot.{kind}s.angles", _degrees(angles), connections)

    yield gathered("wheel", robot.wheels.angles)
    if robot.rangers:
        yield gathered("ranger", robot.rangers.angles)
    for each in boards:
        if ring := each.board.ball_ring:
            yield _ring(each, ring)
    if floor := robot.floor_sensors:
        yield replace(gathered("floor_sensor", floor.angles), distance=floor.reach(robot.radius))
    for each in boards:
        for number, device in enumerate(each.board.devices, start=1):
            if device.is_script and (camera := device.camera or robot.camera):
                table, view = f"{each.table}.devices.{number}", math.degrees(camera.field_of_view)
                link = Connection(device.board_name, table, device.board_name, _link(device))
                yield Group("camera", f"{table}.facing", _degrees([device.facing]), [link], view)
        for name in _AT_THE_FRONT:
            if part := getattr(each.board, name):
                yield Group(name, "", [0], [_connection(each, name, part)])


def _connections(own: RobotBoard, kind: str) -> Iterator[tuple[int, Connection]]:
    """Each comes with the index of its wheel, ranger or floor sensor."""
    board = own.board
    if kind == "floor_sensor":
        found = [*_channels(own, "floor", board.floor)] if board.floor else []
    else:
        name = "motors" if kind == "wheel" else "rangers"
        numbered = enumerate(getattr(board, name), start=1)
        found = [_connection(own, f"{name}.{n}", part) for n, part in numbered]
    return enumerate(found, start=own.skipped(kind))


def _connection(own: RobotBoard, name: str, part: parts.WiredPart) -> Connection:
    pins = {key: ", ".join(map(str, x)) for key, _, x in part.pin_settings() if x}
    bus = _bus(part)
    label = bus or " · ".join(x for key, x in pins.items() if key != "encoder") or pins["encoder"]
    words = [bus, *(x if key == "pin" else f"{key} {x}" for key, x in pins.items())]
    is_reversed = getattr(part, "reversed", False)
    table = f"{own.table}.{name}"
    return Connection(own.name, table, label, " · ".join(filter(None, words)), is_reversed)


def _bus(part: parts.WiredPart) -> str:
    """Where a part is, unless it is on pins of its own."""
    if can_id := getattr(part, "can_id", None):
        return f"CAN {can_id}"
    if (port := getattr(part, "serial", None)) is not None:
        channel = getattr(part, "channel", None)
        return _port(port) + (f":{channel}" if channel else "")
    address = getattr(part, "answers_at", getattr(part, "address", None))
    return f"I²C {address:#04x}" if address else ""


def _channels(own: RobotBoard, name: str, bank: parts.Bank) -> Iterator[Connection]:
    """A multiplexer's sensor is labelled with its channel, or if it is the first, the pin."""
    each = bank.channels // len(bank.pins)
    for pin in bank.pins:
        for channel in range(each):
            pins = str(pin) if each == 1 else f"{pin}:{channel}"
            yield Connection(own.name, f"{own.table}.{name}", str(channel or pin), pins)


def _ring(own: RobotBoard, ring: parts.Ring) -> Group:
    sign, angles = -1 if ring.clockwise else 1, _degrees(ring.facings)
    connections = [*_channels(own, "ball_ring", ring)][: len(angles)]
    key, view = f"{own.table}.ball_ring.angles", math.degrees(ring.view)
    return Group("ball_sensor", key, angles, connections, view, sign=sign)


def _units_on(
    own: RobotBoard, boards: Sequence[RobotBoard], name_of: Callable[[Path], str | None]
) -> Iterator[Unit]:
    devices = own.board.devices[:-1] if own.host else own.board.devices
    for number, device in enumerate(devices, start=1):
        assert device.file
        table, name, link = f"{own.table}.devices.{number}", device.board_name, _link(device)
        if helper := next((x for x in boards if x.key == table), None):
            units = [*_units_on(helper, boards, name_of)]
            yield Unit("board", name, _model_of(helper), table, link, name_of(device.file), units)
        else:
            kind, model = (
                "camera" if device.kind else "device",
                _CAMERA_KINDS.get(device.kind or ""),
            )
            yield Unit(kind, name, model or "Python", table, link, name_of(device.file))
    for key, part in own.board.wired_parts():
        table = own.table + key.removeprefix("board")
        match part:
            case parts.Imu() | parts.Compass() | parts.IrSeeker():
                yield Unit("chip", key.split(".")[1], part.device.upper(), table, _bus(part))
            case parts.I2cSwitch():
                yield Unit("chip", "i2c_switch", "TCA9548A", table, _bus(part))
            case parts.Pixy():
                yield Unit("chip", "camera", "Pixy2", table)
            case parts.Press() | parts.RefereePin():
                yield Unit("chip", key.split(".")[1], "", table, str(part.pin))


def _link(device: parts.OwnDevice) -> str:
    pins = ", ".join(str(x) for x in (device.pin, *device.pins) if x is not None)
    ends = [
        "" if device.serial is None else _port(device.serial),
        "" if device.rx is None else f"RX {device.rx}",
        f"I²C {device.address:#04x}" if device.address else "",
        "" if device.select is None else f"SPI {device.select}",
        pins,
    ]
    return " · ".join(filter(None, ends))


def _port(number: int) -> str:
    return f"Serial{number or ''}"


def _model_of(own: RobotBoard) -> str:
    model = board_model(own.board.model)
    return model.about.partition(":")[0] if model.is_real else model.name


def _degrees(angles: Sequence[float]) -> list[float]:
    return [round(math.degrees(each), 2) for each in angles]
