"""What a sketch has used of its board, and what that says of its wiring."""

import enum
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from kinebench.soccer.spec.board.board import Board
from kinebench.soccer.spec.board.models import BoardModel, board_model
from kinebench.soccer.spec.board.parts import Press

SOFTWARE_PORTS = 256  # plus the pin on which it receives

_NOTE = struct.Struct("<ii")
_PIN, _PORT, _BAUD, _ADDRESS, _CAN, _SPI, _EEPROM, _SPIN, _CHANNEL = range(9)
_READ, _WRITTEN, _HEARD, _ASKED = 1, 2, 4, 8
# The board notes reads afresh every 0.25 s. A slow sketch may look only once a second.
_RECENT_S = 1.25
SCAN = 16  # a sketch that tries this many I²C addresses is only looking what is there
DISPLAYS = {0x27, 0x3C, 0x3D, 0x3F}  # the I²C addresses of the usual LCDs and OLEDs


class PinUse(enum.Flag):
    INPUT = 1
    PULLUP = 2
    OUTPUT = 4
    READ = 8
    ANALOG_READ = 16
    WRITTEN = 32
    PWM = 64
    PULSE_IN = 128
    INTERRUPT = 256
    SERVO = 512
    DECORATIVE = 1024
    ENCODER = 2048
    BUS = 4096


_READING = PinUse.READ | PinUse.ANALOG_READ | PinUse.PULSE_IN
_READING_BITS = _READING.value
_DRIVING = PinUse.WRITTEN | PinUse.PWM | PinUse.SERVO
_MAKING_OUTPUT = PinUse.OUTPUT | PinUse.PWM | PinUse.SERVO


@dataclass
class PortUse:
    name: str
    baud: int = 0
    read: bool = False
    written: bool = False
    heard: bool = False  # whether a byte ever reached the sketch
    asked_for_computer: bool = False  # on USB
    read_at: float = -_RECENT_S


@dataclass
class Usage:
    pins: dict[int, PinUse] = field(default_factory=dict)
    ports: dict[int, PortUse] = field(default_factory=dict)
    addresses: dict[int, bool] = field(default_factory=dict)  # whether each answered
    can_ids: dict[int, bool] = field(default_factory=dict)  # whether a motor took it
    spi: bool = False
    eeprom: bool = False
    buses: dict[int, int] = field(default_factory=dict)  # on which each address was asked
    # A bit for each channel of the I²C switch that was open as an address was asked.
    channels: dict[int, int] = field(default_factory=dict)
    pins_read_at: dict[int, float] = field(default_factory=dict)
    spun_at: float = -_RECENT_S  # when it last sat in a loop that only an interrupt can end
    _pin_notes: set[tuple[int, int]] = field(default_factory=set, init=False, compare=False)

    def merged(self, later: "Usage") -> "Usage":
        """What either run used."""
        return Usage(
            pins=self.pins | {pin: self.pins.get(pin, x) | x for pin, x in later.pins.items()},
            ports=self.ports | later.ports,
            addresses=self.addresses | later.addresses,
            can_ids=self.can_ids | later.can_ids,
            spi=self.spi or later.spi,
            eeprom=self.eeprom or later.eeprom,
            buses=self.buses | later.buses,
            channels=self.channels
            | {x: self.channels.get(x, 0) | bits for x, bits in later.channels.items()},
        )

    def note(self, topic: int, data: bytes, time: float) -> None:
        """Take a message of notes on one topic."""
        for which, how in _NOTE.iter_unpack(data):
            if topic != _PIN:
                self._note_other(topic, which, how, time)
                continue
            # Reads are noted again and again, and a sum of flags is slow.
            if (which, how) not in self._pin_notes:
                self._pin_notes.add((which, how))
                self.pins[which] = self.pins.get(which, PinUse(0)) | PinUse(how)
            if how & _READING_BITS:
                self.pins_read_at[which] = time

    def _note_other(self, topic: int, which: int, how: int, time: float) -> None:
        if topic in (_PORT, _BAUD):
            port = self.ports.setdefault(which, PortUse(port_name(which)))
            if topic == _BAUD:
                port.baud = how
            elif how == _READ:
                port.read, port.read_at = True, time
            else:
                port.written |= how == _WRITTEN
                port.heard |= how == _HEARD
                port.asked_for_computer |= how == _ASKED
        elif topic == _ADDRESS:
            self.addresses[which], self.buses[which] = bool(how & 1), how >> 1
        elif topic == _CHANNEL:
            self.channels[which] = how
        elif topic == _CAN:
            self.can_ids[which] = bool(how)
        elif topic == _SPIN:
            self.spun_at = time
        else:
            self.spi |= topic == _SPI
            self.eeprom |= topic == _EEPROM


def describe_waits(awaited: list[str]) -> str:
    return f"The sketch may be waiting for {'; or '.join(awaited)}." if awaited else ""


def waiting_for(usage: Usage, board: Board, time: float) -> list[str]:
    """What the sketch is still asking, with no answer or always the same one."""
    model, since = board_model(board.model), max(time - _RECENT_S, 0)
    wires = {model.number(wire.pin): wire for wire in board.wires()}
    awaited = [pin for pin, read_at in usage.pins_read_at.items() if read_at >= since]
    awaited = [pin for pin in awaited if pin in wires or PinUse.OUTPUT not in usage.pins[pin]]
    found = []
    if usage.spun_at >= since:
        armed = [pin for pin, use in usage.pins.items() if PinUse.INTERRUPT in use]
        found.append(f"an interrupt on {_pins(model, armed)}" if armed else "an interrupt")
    if silent := _silent_addresses(usage):
        found.append(f"I²C address {_few(silent)}, where nothing answers")
    for port in usage.ports.values():
        if port.read_at >= since and not port.heard:
            found.append(f"{port.name}, where nothing arrives")
        if port.asked_for_computer and not board.usb:
            found.append("a computer on USB, which board.usb leaves out")
    if loose := [pin for pin in awaited if pin not in wires]:
        found.append(f"{_pins(model, loose)}, wired to nothing (see board.pins and board.buttons)")
    for pin in sorted(wires.keys() & awaited):
        if wires[pin].key == "board.pins":
            found.append(f"{_pins(model, [pin])}, which never changes (see board.pins)")
        elif isinstance(wires[pin].part, Press):
            found.append(f"the button on {_pins(model, [pin])} (check its at, hold and active)")
    return found


def wiring_warnings(usage: Usage, board: Board) -> Iterator[str]:
    model = board_model(board.model)
    wired = {model.number(wire.pin) for wire in board.wires()}
    driven = {
        pin: use for pin, use in usage.pins.items() if use & _DRIVING and PinUse.BUS not in use
    }
    lamp = model.pin_names["LED_BUILTIN"]
    if loose := [pin for pin in driven.keys() - wired if _needs_wire(driven[pin], pin == lamp)]:
        yield (
            f"The sketch drives {_pins(model, loose)}, wired to nothing. "
            "Wire each under [board], or list LEDs and buzzers in board.unused."
        )
    outputs = {model.number(wire.pin) for wire in board.wires() if wire.part and not wire.is_input}
    if unset := [pin for pin in driven.keys() & outputs if not driven[pin] & _MAKING_OUTPUT]:
        effect = (
            "That switches only a weak pull-up, which is enough here but may not be on the robot."
            if model.family in ("avr", "teensy")
            else "Such a pin drives nothing."
        )
        yield f"The sketch writes {_pins(model, unset)} without pinMode(…, OUTPUT). {effect}"
    silent = _silent_addresses(usage)
    if 0 < len(silent) < SCAN:
        yield (
            f"Nothing answers at I²C address {_few(silent)}. "
            "Wire the chip under [board], or describe it in [[board.devices]]."
        )
    if unheard := [f"{can_id:#x}" for can_id, heard in usage.can_ids.items() if not heard]:
        yield f"The sketch sends CAN frames to {_few(unheard)}, which no motor's can_id matches."


def _silent_addresses(usage: Usage) -> list[str]:
    silent = {address for address, heard in usage.addresses.items() if not heard} - DISPLAYS
    return [f"{address:#04x}" for address in sorted(silent)]


def _needs_wire(use: PinUse, is_lamp: bool) -> bool:
    is_pull_up = PinUse.OUTPUT not in use and use & (_READING | PinUse.INPUT)
    return not (is_pull_up or PinUse.DECORATIVE in use or (is_lamp and PinUse.PWM not in use))


def port_name(number: int) -> str:
    if number >= SOFTWARE_PORTS:
        return f"the SoftwareSerial on pin {number - SOFTWARE_PORTS}"
    return f"Serial{number or ''}"


def _pins(model: BoardModel, pins: Iterable[int]) -> str:
    labels = [model.label(pin) for pin in sorted(pins)]
    return f"pin{'s' * (len(labels) > 1)} {_few(labels)}"


def _few(names: list[str], most: int = 24) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
