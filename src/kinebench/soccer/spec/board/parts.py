"""The settings of each part that can be wired to a board."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from kinebench.core.config.settings import (
    Section,
    Setting,
    choice,
    count,
    declarations,
    flag,
    optional_quantity,
    optional_section,
    quantity,
    setting,
)
from kinebench.core.config.values import Choice, ListOf, Number, Quantity, Text
from kinebench.core.units import ANGLE, TIME
from kinebench.soccer.physics.model import MAX_WHEELS
from kinebench.soccer.sensors.camera import Camera
from kinebench.soccer.spec.board.values import Address, DeviceFile, Pin, PinName

MAX_SENSORS = 64
SWITCH_CHANNELS = 8
_CHANNEL = Number(0, SWITCH_CHANNELS - 1, whole=True)
_ACTIVE = "The level that means yes"
_SKETCH_SUFFIXES = (".ino", ".pde", ".cpp", ".ini")
_PYTHON_KEYS = {"file", "name", "serial", "rx", "address", "bus", "pin", "every"}
_RANGER_KEYS = {
    "hc-sr04": ("trigger", "echo"),
    "vl53l0x": ("xshut", "interrupt", "bus", "channel"),
    "vl53l1x": ("xshut", "interrupt", "bus", "channel"),
    "tf-luna": ("serial", "rx", "address", "bus", "channel"),
    "tfmini": ("serial", "rx", "address", "bus", "channel"),
}
_COMPASSES = {"qmc5883l": 0x0D, "hmc5883l": 0x1E, "hmc6352": 0x21, "cmps": 0x60, "hitechnic": 0x01}
_CAMERA_KEYS = {"kind", "facing", "camera"}
_WIRE_KEYS = {"serial", "its_serial", "rx", "select", "pin", "its_pin", "pins", "its_pins"}


def _input(help: str) -> Any:
    return setting(Pin(is_input=True), None, help)


def _output(help: str) -> Any:
    return setting(Pin(is_input=False), None, help)


def _bus() -> Any:
    return setting(Number(0, 2, whole=True), None, "0 for Wire, 1 for Wire1")


@dataclass(frozen=True, kw_only=True)
class WiredPart(Section):
    required: ClassVar[tuple[str, ...]] = ()  # keys with no default
    needs: ClassVar[str] = ""  # the robot's table that it stands for

    def pin_settings(self) -> Iterator[tuple[str, Pin, Sequence[PinName]]]:
        """The name, the type and the pins of each setting that names pins."""
        for name, declared in declarations(type(self)).items():
            if not isinstance(declared, Setting):
                continue
            kind, value = declared.type, getattr(self, name)
            kind, pins = (kind.item, value) if isinstance(kind, ListOf) else (kind, [value])
            if isinstance(kind, Pin) and value is not None:
                yield name, kind, pins

    def faults(self) -> Iterator[str]:
        """Each fault is the rest of a sentence that starts with the part's key."""
        for name in self.required:
            if getattr(self, name) in (None, ()):
                yield f"has no {name}. Give it, as in the sketch."


@dataclass(frozen=True, kw_only=True)
class Driver(WiredPart):
    """A motor's driver, in wheel order."""

    pwm: PinName | None = _output("The speed; with no other pin, 50 % is stop")
    dir: PinName | None = _output("With pwm: HIGH is a positive command")
    in1: PinName | None = _output("With in2, and perhaps pwm: HIGH is a positive command")
    in2: PinName | None = _output("HIGH is a negative command")
    servo: PinName | None = _output("An ESC: pulses of 1000 to 2000 µs, and 1500 is stop")
    can_id: int | None = setting(Number(1, 32, whole=True), None, "An MF4015, at 0x140 plus this")
    serial: int | None = setting(
        Number(0, 8, whole=True), None, "With channel: the port of a Daisen driver, 1 for Serial1"
    )
    shield: str | None = setting(
        Choice(("adafruit-v1", "adafruit-v2")), None, "With channel: a motor shield"
    )
    qik: PinName | None = _output("With channel, 1 for M0 and 2 for M1: a Pololu qik's first pin")
    channel: int | None = setting(Number(1, 6, whole=True), None, "The 2 in 2F050, or in M2")
    enable: PinName | None = _output("The motor runs only while this is HIGH")
    inverted: bool = flag(False, "With pwm and dir: a duty of 100 % is stop, and 0 is full speed")
    reversed: bool = flag(False, "Turns the command and the encoder round")
    encoder: tuple[PinName, ...] = setting(
        ListOf(Pin(is_input=True), 0, 2), [], "A and B; A leads under a positive command"
    )

    @property
    def is_driven(self) -> bool:
        """False if only its encoder is on the board, and a device of the team's drives it."""
        places = (self.pwm, self.in1, self.servo, self.can_id, self.channel)
        return any(each is not None for each in places)

    def faults(self) -> Iterator[str]:
        kinds = ["pwm dir", "in1 in2", "pwm in1 in2", "pwm", "servo", "can_id"]
        kinds += ["serial channel", "shield channel", "qik channel"]
        names = ("pwm", "dir", "in1", "in2", "servo", "can_id", "serial", "shield", "qik")
        given = [name for name in (*names, "channel") if getattr(self, name) is not None]
        if " ".join(given) not in kinds and (given or not self.encoder):
            choices = "; ".join(kind.replace(" ", ", ") for kind in kinds)
            yield f"has {', '.join(given) or 'no pins'}. Give one of these sets: {choices}."
        if self.shield and (self.channel or 0) > 4:
            yield f"has channel {self.channel}, but a shield has M1 to M4."
        if self.qik is not None and (self.channel or 0) > 2:
            yield f"has channel {self.channel}, but a qik has 1 for M0 and 2 for M1."
        if self.inverted and self.dir is None:
            yield "has inverted, which only a driver with pwm and dir takes. Remove it."
        if self.enable is not None and (self.can_id or self.channel or not given):
            yield "has enable, which only a driver on pins takes. Remove it."


@dataclass(frozen=True, kw_only=True)
class Bank(WiredPart):
    required = ("pins",)

    pins: tuple[PinName, ...] = setting(
        ListOf(Pin(is_input=True), 0, MAX_SENSORS), [], "Of each sensor, multiplexer or chip"
    )
    select: tuple[PinName, ...] = setting(
        ListOf(Pin(is_input=False), 0, 32), [], "The multiplexers' select pins, S0 first"
    )
    chip: str = choice(("none", "mcp3008"), "mcp3008: pins select converters on SPI, of 8 channels")
    soft_spi: tuple[PinName, ...] = setting(
        ListOf(Pin(is_input=False), 0, 3), [], "CLK, DIN and DOUT, if the sketch clocks the chip"
    )

    @property
    def select_bits(self) -> int:
        return len(self.select)

    @property
    def channels(self) -> int:
        return len(self.pins) << (3 if self.chip == "mcp3008" else self.select_bits)

    def faults(self) -> Iterator[str]:
        yield from super().faults()
        if self.select and self.chip != "none":
            yield "has both select and chip. Keep one."
        if self.soft_spi and (len(self.soft_spi) != 3 or self.chip == "none"):
            yield 'has soft_spi, which takes three pins and chip = "mcp3008".'
        if self.channels > MAX_SENSORS:
            yield f"has {self.channels} channels. The limit is {MAX_SENSORS}."


@dataclass(frozen=True, kw_only=True)
class Ring(Bank):
    """The ball's receivers. The first looks ahead, and the rest follow counter-clockwise."""

    active: str = choice(("low", "high"), _ACTIVE)
    signal: str = choice(
        ("pulses", "levels", "analog", "photodiode"),
        "The ball's waveform, a steady level, the pulse smoothed, or the light's own strength",
    )
    clockwise: bool = flag(False, "The rest follow clockwise")
    angles: tuple[float, ...] = setting(
        ListOf(Quantity(ANGLE, "90 deg", "-360 deg", "360 deg"), 0, MAX_SENSORS),
        [],
        "Where each looks, if they are not evenly spaced from the front",
    )
    field_of_view: float | None = optional_quantity(
        ANGLE, "90 deg", "1 deg", "180 deg", "Of each; if unset, 90° or twice their spacing"
    )

    @property
    def facings(self) -> list[float]:
        """Where each receiver looks, counter-clockwise from the front."""
        angles = self.angles or [math.tau * i / self.channels for i in range(self.channels)]
        return [-angle if self.clockwise else angle for angle in angles]

    @property
    def view(self) -> float:
        spacing = math.tau / len(self.facings)
        return self.field_of_view or min(max(math.pi / 2, 2 * spacing), math.pi)

    def faults(self) -> Iterator[str]:
        yield from super().faults()
        if len(self.angles) > self.channels:
            yield f"has {len(self.angles)} angles for {self.channels} receivers. Give one for each."


@dataclass(frozen=True, kw_only=True)
class Floor(Bank):
    """The floor sensors, in the order of robot.floor_sensors.angles."""

    needs = "floor_sensors"

    active: str = choice(("high", "low"), "The level on a white line")
    own_select: bool = flag(False, "Each multiplexer has select pins of its own, listed in turn")

    @property
    def select_bits(self) -> int:
        return len(self.select) // (max(len(self.pins), 1) if self.own_select else 1)

    def faults(self) -> Iterator[str]:
        yield from super().faults()
        if self.own_select and (not self.select or len(self.select) % max(len(self.pins), 1)):
            yield "has own_select. Give as many select pins for each of its pins."


@dataclass(frozen=True, kw_only=True)
class Imu(WiredPart):
    """A heading sensor on I²C."""

    device: str = choice(("bno055", "mpu6050"), "The chip")
    address: int | None = setting(Address(), None, "If unset, the maker's: 0x28 or 0x68")
    bus: int | None = _bus()
    interrupt: PinName | None = _input("Pulses as new data comes")
    calibration: float = quantity(
        TIME, "0 s", "0 s", "1 h", "How long a BNO055's calibration takes to rise from 0 to 3"
    )

    @property
    def answers_at(self) -> int:
        return self.address or {"bno055": 0x28, "mpu6050": 0x68}[self.device]


@dataclass(frozen=True, kw_only=True)
class Compass(WiredPart):
    """A magnetic compass on I²C."""

    device: str = choice(tuple(_COMPASSES), "The chip")
    address: int | None = setting(Address(), None, "If unset, the maker's")
    bus: int | None = _bus()
    centre: tuple[float, ...] = setting(
        ListOf(Number(-32768, 32767), 0, 3), [], "The counts that the sketch takes off x, y and z"
    )

    @property
    def answers_at(self) -> int:
        return self.address or _COMPASSES[self.device]

    def faults(self) -> Iterator[str]:
        if self.centre and not self.device.endswith("5883l"):
            yield "has centre, but this compass gives only a heading. Remove it."


@dataclass(frozen=True, kw_only=True)
class IrSeeker(WiredPart):
    """An IR Seeker on I²C, or several alike behind an I²C switch."""

    device: str = choice(("hitechnic", "bbr"), "HiTechnic's V2, or that of Building Block Robotics")
    address: int = setting(Address(), 0x08, "As Wire takes it")
    bus: int | None = _bus()
    channels: tuple[int, ...] = setting(
        ListOf(_CHANNEL, 0, SWITCH_CHANNELS), [], "Of each seeker, on the I²C switch"
    )
    angles: tuple[float, ...] = setting(
        ListOf(Quantity(ANGLE, "90 deg", "-360 deg", "360 deg"), 0, SWITCH_CHANNELS),
        [],
        "Where each looks, if they are not evenly spaced from the front",
    )

    @property
    def facings(self) -> dict[int | None, float]:
        """Where each seeker looks, by its channel."""
        channels = self.channels or (None,)
        angles = self.angles or [math.tau * i / len(channels) for i in range(len(channels))]
        return dict(zip(channels, angles, strict=True))

    def faults(self) -> Iterator[str]:
        if len({*self.channels}) < len(self.channels):
            yield "has two seekers on one channel. Give each its own."
        if self.angles and len(self.angles) != (count := len(self.channels) or 1):
            yield f"has {len(self.angles)} angles for {count} receivers. Give one for each."


@dataclass(frozen=True, kw_only=True)
class I2cSwitch(WiredPart):
    """A TCA9548A, behind which seekers and lidars may share an address."""

    address: int = setting(Address(), 0x70, "As Wire takes it")
    bus: int | None = _bus()


@dataclass(frozen=True, kw_only=True)
class Ranger(WiredPart):
    """An ultrasonic ranger or a lidar, in the order of robot.rangers.angles."""

    needs = "rangers"

    device: str = choice(tuple(_RANGER_KEYS), "Its kind")
    trigger: PinName | None = _output("A pulse starts a measurement")
    echo: PinName | None = _input("HIGH while the sound travels; it may be the trigger's pin")
    xshut: PinName | None = _output("A VL53 is off while this is LOW, and then starts at 0x29")
    interrupt: PinName | None = _input("A VL53's GPIO1, which tells of a new distance")
    serial: int | None = setting(
        Number(0, 8, whole=True), None, "The port of a TF lidar; with no port it is on I²C"
    )
    rx: PinName | None = _input("The pin on which a SoftwareSerial hears a TF lidar")
    address: int | None = setting(Address(), None, "Of a TF lidar on I²C; if unset, 0x10")
    bus: int | None = _bus()
    channel: int | None = setting(_CHANNEL, None, "Of a lidar behind the I²C switch")

    @property
    def answers_at(self) -> int | None:
        """None if it is not on I²C, or if the sketch can switch it off."""
        if self.device.startswith("vl53"):
            return 0x29 if self.xshut is None else None
        has_port = self.serial is not None or self.rx is not None
        return None if self.device == "hc-sr04" or has_port else self.address or 0x10

    def faults(self) -> Iterator[str]:
        keys = _RANGER_KEYS[self.device]
        given = [x for x in declarations(Ranger) if x != "device" and getattr(self, x) is not None]
        if extra := [name for name in given if name not in keys]:
            yield f"has {extra[0]}, but a {self.device} takes {', '.join(keys)}. Check its device."
        if self.device == "hc-sr04":
            yield from (f"has no {x}. Give it, as in the sketch." for x in keys if x not in given)
        if len(given) > 1 and given[0] in ("serial", "rx"):
            yield f"has both {given[0]} and {given[1]}. Keep one."


@dataclass(frozen=True, kw_only=True)
class NotchPin(WiredPart):
    """The sensor that tells whether the ball is in the notch."""

    required = ("pin",)
    needs = "notch_sensor"

    pin: PinName | None = _input("Digital or analogue")
    active: str = choice(("high", "low"), _ACTIVE)


@dataclass(frozen=True, kw_only=True)
class RefereePin(WiredPart):
    """The communication module's output, by which the referee starts and stops the robot."""

    required = ("pin",)
    needs = "communication_module"

    pin: PinName | None = _input("OUT1 or OUT2: 3.3 V to play, and 0 V to stand still")


@dataclass(frozen=True, kw_only=True)
class Solenoid(WiredPart):
    """The kicker's pin."""

    required = ("pin",)
    needs = "kicker"

    pin: PinName | None = _output("A pulse of 0.2 ms or more fires it")
    active: str = choice(("high", "low"), "The level that fires it")


@dataclass(frozen=True, kw_only=True)
class Roller(WiredPart):
    """The dribbler's pin."""

    required = ("pin",)
    needs = "dribbler"

    pin: PinName | None = _output("A level, PWM, or an ESC's pulses of 1000 to 2000 µs")


@dataclass(frozen=True, kw_only=True)
class Pixy(WiredPart):
    """A Pixy2, with the signature that it has learnt for each thing. 0 is none."""

    needs = "camera"

    ball: int = count(1, 0, 7, "The ball")
    goal: int = count(2, 0, 7, "The goal that the robot attacks")
    own_goal: int = count(3, 0, 7, "Its own goal")
    pan: float = quantity(
        ANGLE, "180 deg", "-360 deg", "360 deg", "How far left setServos turns it from 0 to 1000"
    )
    tilt: float = quantity(
        ANGLE, "180 deg", "-180 deg", "180 deg", "How far down its second servo turns it"
    )
    serial: int | None = setting(
        Number(0, 8, whole=True), None, "The port, for your own copy of the Pixy2's library"
    )
    rx: PinName | None = _input("The pin on which such a copy's SoftwareSerial receives")

    def faults(self) -> Iterator[str]:
        if self.serial is not None and self.rx is not None:
            yield "has both serial and rx. Keep one."


@dataclass(frozen=True, kw_only=True)
class Press(WiredPart):
    """One press of a button."""

    required = ("pin",)

    pin: PinName | None = _input("Several presses may name the same one")
    active: str = choice(("low", "high"), "The level while it is down")
    at: float = quantity(TIME, "0.5 s", "0 s", "24 h", "When it goes down")
    hold: float = quantity(TIME, "0.2 s", "0 s", "24 h", "How long it stays down")


@dataclass(frozen=True, kw_only=True)
class OwnDevice(WiredPart):
    """A device of your own: a Python file, a helper board's sketch or a camera's script."""

    required = ("file",)

    file: Path | None = setting(
        DeviceFile(), None, "A .py file, a sketch, or a name from the catalogue"
    )
    name: str = setting(Text(), "", "Before a helper's constants; if empty, the file's stem")
    kind: str | None = setting(Choice(("openmv", "maix")), None, "Makes the file a camera's script")
    facing: float = quantity(
        ANGLE, "0 deg", "-360 deg", "360 deg", "Where a camera looks; 90° is to the left"
    )
    serial: int | None = setting(Number(0, 8, whole=True), None, "1 for Serial1; 0 for Serial")
    rx: PinName | None = _input("The pin on which a SoftwareSerial receives")
    address: int | None = setting(Address(), None, "On I²C")
    bus: int | None = _bus()
    pin: PinName | None = _input("A pin that it drives or watches")
    every: float = quantity(TIME, "20 ms", "0 ms", "1 h", "Between calls of send, but for I²C")
    its_serial: int | None = setting(
        Number(0, 8, whole=True), None, "A helper's port; if unset, its first that is not USB"
    )
    its_rx: PinName | None = _input("The pin on which a helper's SoftwareSerial receives")
    its_bus: int | None = setting(Number(0, 2, whole=True), None, "A helper's end of the I²C bus")
    its_pin: PinName | None = _input("A helper's end of pin")
    pins: tuple[PinName, ...] = setting(
        ListOf(Pin(is_input=True), 0, 32), [], "Further pins that are joined to a helper's"
    )
    its_pins: tuple[PinName, ...] = setting(
        ListOf(Pin(is_input=True), 0, 32), [], "A helper's end of each of those"
    )
    select: PinName | None = _output("Goes to the SS pin of a helper that is a slave on SPI")
    first_wheel: int = count(1, 1, MAX_WHEELS, "The wheel of a helper's first motor")
    first_ranger: int = count(1, 1, MAX_SENSORS, "The robot's ranger that is a helper's first")
    first_floor_sensor: int = count(1, 1, MAX_SENSORS, "The floor sensor that is a helper's first")
    board: Section | None = optional_section("kinebench.soccer.spec.board.board:Board")
    camera: Camera | None = optional_section(Camera)

    @property
    def is_python(self) -> bool:
        return self.kind is None and not self.is_sketch

    @property
    def is_script(self) -> bool:
        return self.kind is not None and not self.is_sketch

    @property
    def is_sketch(self) -> bool:
        file = self.file
        return bool(file and (file.suffix.lower() in _SKETCH_SUFFIXES or file.is_dir()))

    @property
    def board_name(self) -> str:
        if self.name or not self.file:
            return self.name
        return self.file.parent.name if self.file.suffix.lower() == ".ini" else self.file.stem

    @property
    def has_port(self) -> bool:
        return self.serial is not None or self.rx is not None

    def pin_settings(self) -> Iterator[tuple[str, Pin, Sequence[PinName]]]:
        return (each for each in super().pin_settings() if not each[0].startswith("its_"))

    def faults(self) -> Iterator[str]:
        yield from super().faults()
        given = {x for x in declarations(OwnDevice) if getattr(self, x) != getattr(OwnDevice(), x)}
        if self.is_script:
            if extra := sorted(given - {"file", "name"} - _CAMERA_KEYS - _WIRE_KEYS):
                yield f"has {extra[0]}, which a camera does not take. Remove it."
            if given & _WIRE_KEYS:  # with none, it can still be watched
                yield from _helper_faults(given, len(self.pins), len(self.its_pins))
        elif extra := sorted(given & _CAMERA_KEYS):
            yield f'has {extra[0]}, which only a camera takes: a .py file with kind = "openmv".'
        elif self.is_sketch:
            yield from _helper_faults(given, len(self.pins), len(self.its_pins))
        elif extra := sorted(given - _PYTHON_KEYS):
            yield f"has {extra[0]}, which only a sketch takes. Remove it, or name an .ino file."
        elif len(given & {"serial", "rx", "address", "pin"}) != 1:
            yield "needs one place. Give one of serial, rx, address and pin."
        if "bus" in given and "address" not in given:
            yield "has bus, but no address. Give its address on I²C."


def _helper_faults(given: set[str], pins: int, its_pins: int) -> Iterator[str]:
    if "every" in given:
        yield "has every, but a sketch keeps its own pace. Remove it."
    if not given & {"serial", "rx", "address", "select", "pin", "pins"}:
        yield "has no link. Give serial, rx, address, select, pin or pins."
    for one, other in (("serial", "rx"), ("its_serial", "its_rx")):
        if {one, other} <= given:
            yield f"has both {one} and {other}. Keep one."
    for name, ends in (
        ("its_serial", ("serial", "rx")),
        ("its_rx", ("serial", "rx")),
        ("its_bus", ("address",)),
        ("its_pin", ("pin",)),
        ("pin", ("its_pin",)),
    ):
        if name in given and given.isdisjoint(ends):
            yield f"has {name}, but not the link's other end. Give {' or '.join(ends)}."
    if pins != its_pins:
        yield f"has {pins} pins and {its_pins} its_pins. Give both ends of each wire."
