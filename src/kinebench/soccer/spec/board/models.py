"""The kinds of board, each a file in the catalogue."""

import re
import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from kinebench.core.config import catalog
from kinebench.soccer.spec.board.values import MAX_PIN

SHELF = "boards"
DEFAULT = "generic"
_USB_FLAGS = {"PIO_FRAMEWORK_ARDUINO_ENABLE_CDC", "USBD_USE_CDC"}
FAMILIES = frozenset({"avr", "teensy", "esp32", "rp2040", "samd", "stm32"})
# The keys whose pins may be given by name.
_PIN_KEYS = ("analog_pins", "timers", "pwm_twins", "buses", "routes", "pin_names")


@dataclass(frozen=True)
class BoardModel:
    name: str
    about: str
    family: str  # whose core it has
    pin_count: int
    timers: Sequence[Sequence[int]]  # each one's pins; if there are none, any output has PWM
    pwm_hertz: float
    analog_pins: Sequence[int]
    interrupt_pins: Sequence[int]
    adc_bits: int
    pwm_bits: int
    volts: float
    buses: Mapping[str, Sequence[Sequence[int]]]  # by kind and number, the usual pins
    serial_buffer: int
    usb_serial: bool  # whether Serial is USB, which has no baud rate
    i2c_buffer: int
    eeprom_bytes: int
    pin_names: Mapping[str, int]
    costs: Mapping[str, int]  # nanoseconds
    defines: Mapping[str, str]  # for the compiler
    platformio: Sequence[str]  # words in PlatformIO's names for such a board
    missing_pins: Sequence[int] = ()  # below pin_count
    inner_pins: Sequence[int] = ()  # they serve the board itself, and are not on its header
    input_only_pins: Sequence[int] = ()
    analog_only_pins: Sequence[int] = ()
    wifi_analog_pins: Sequence[int] = ()  # those whose ADC Wi-Fi takes
    pwm_twins: Sequence[Sequence[int]] = ()  # each group has one channel, and so one duty
    interrupt_twins: Sequence[Sequence[int]] = ()  # each group has one handler
    servo_timer: int | None = None  # the one of `timers` that Servo takes, but on an AVR
    # By kind and number, the pins that each line of a bus can have. Unlisted kinds have any.
    routes: Mapping[str, Mapping[str, Sequence[Sequence[int]]]] = field(default_factory=dict)
    default_uart: int = 0  # the port that Serial stands for, if that has another name too
    swapped_i2c: bool = False  # whether Wire is an RP2040's second bus, and Wire1 its first
    ram_bytes: int | None = None  # None for no limit
    is_real: bool = True  # if not, it has every pin and port, and no two uses of one clash
    # The cycles of a sum of "whole", "float" or "double" numbers, as a share of an AVR's.
    slow_sums: Mapping[str, float] = field(default_factory=dict)
    ports: Mapping[str, Sequence[int]] = field(default_factory=dict)  # an AVR's: each bit's pin

    @property
    def is_avr(self) -> bool:
        return self.family == "avr"

    @cached_property
    def named_pins(self) -> dict[str, int]:
        """A scenario may write D2 for pin 2, unless the board's core means another by that."""
        return {f"D{pin}": pin for pin in range(MAX_PIN + 1)} | {**self.pin_names}

    @property
    def serial_ports(self) -> list[int]:
        routed = [0, *map(int, self.routes.get("serial", {}))]
        return [x for x in range(len(self.buses["serial"])) if x in routed or not self.routes]

    @property
    def pwm_pins(self) -> list[int]:
        listed = sorted(pin for timer in self.timers for pin in timer)
        return listed or [pin for pin in range(self.pin_count) if self.can_drive(pin)]

    def has_pin(self, pin: int) -> bool:
        return not self.is_real or (pin < self.pin_count and pin not in self.missing_pins)

    def can_drive(self, pin: int) -> bool:
        return self.has_pin(pin) and pin not in (*self.input_only_pins, *self.analog_only_pins)

    def number(self, pin: int | str) -> int:
        """Raises KeyError for a name that this board lacks."""
        return pin if isinstance(pin, int) else self.named_pins[pin]

    def label(self, pin: int) -> str:
        """As a sketch would name the pin: A0, PB5, or a number."""
        if self.family == "stm32":
            return next((name for name, x in self.pin_names.items() if x == pin), str(pin))
        analogue = (name for name, x in self.pin_names.items() if x == pin and name[0] == "A")
        return next(analogue, str(pin)) if self.is_avr and pin < self.pin_count else str(pin)


@cache
def board_model(name: str) -> BoardModel:
    table = _table(name)
    if not table.get("is_real", True):
        del table["ram_bytes"]
    if table["family"] == "stm32":
        _complete_stm32(table)
    names = table["pin_names"]
    if table["family"] in ("avr", "teensy", "stm32"):
        is_stm32 = table["family"] == "stm32"  # which has the macros of A0 and so on alone
        constants = (x for x in names if (x[0] == "A" if is_stm32 else x != "LED_BUILTIN"))
        table["defines"] |= {_macro(name): str(names[name]) for name in constants}
    table["defines"] |= {
        "NUM_DIGITAL_PINS": str(table["pin_count"] - len(table.get("analog_only_pins", ()))),
        "NUM_ANALOG_INPUTS": str(len(table["analog_pins"])),
        "KB_I2C_BUFFER": str(table["i2c_buffer"]),
        "KB_EEPROM_BYTES": str(table["eeprom_bytes"]),
        # Arduino.h makes constants of these, as the boards' own cores do.
        "KB_PIN_NAMES": ",".join(
            f"{key}={pin}" for key, pin in (names | _aliases(names)).items() if key != "LED_BUILTIN"
        ),
        "LED_BUILTIN": str(names["LED_BUILTIN"]),
    }
    return BoardModel(name=name, **table)


def _complete_stm32(table: dict[str, Any]) -> None:
    """Its file names the pins, as its sketches do. The rest follows from those names."""
    order = table.pop("pin_order")
    numbers = {name: pin for pin, name in enumerate(order) if name}
    table |= {key: _numbered(table[key], numbers) for key in _PIN_KEYS}
    table["pin_count"] = len(order)
    table["missing_pins"] = [pin for pin, name in enumerate(order) if not name]
    table["pin_names"] = (
        numbers
        | {f"A{i}": pin for i, pin in enumerate(table["analog_pins"])}
        | {f"D{pin}": pin for pin in numbers.values()}
        | table["pin_names"]
    )
    # PA0 and PB0 have the same line of interrupts.
    lines = ([pin for name, pin in numbers.items() if int(name[2:]) == i] for i in range(16))
    table["interrupt_twins"] = [each for each in lines if len(each) > 1]
    if uart := table.pop("default_uart") * (not table["usb_serial"]):
        ports, routes = table["buses"]["serial"], table["routes"]["serial"]
        ports[0], routes["0"], table["default_uart"] = ports[uart], routes.pop(str(uart)), uart
    table["defines"]["KB_DEFAULT_UART"] = str(uart)


def _numbered(pins: Any, numbers: Mapping[str, int]) -> Any:
    if isinstance(pins, dict):
        return {key: _numbered(each, numbers) for key, each in pins.items()}
    return [_numbered(each, numbers) for each in pins] if isinstance(pins, list) else numbers[pins]


def _aliases(names: Mapping[str, int]) -> dict[str, int]:
    """STM32duino also spells PB0 as PB_0, and as PB0_ALT1 where it is to use another timer."""
    ported = {name: pin for name, pin in names.items() if re.fullmatch(r"P[A-H]\d+", name)}
    return {
        alias: pin
        for name, pin in ported.items()
        for alias in (f"{name[:2]}_{name[2:]}", f"{name}_ALT1", f"{name}_ALT2")
    }


def platformio_model(board: str, defines: Collection[str] = ()) -> str | None:
    """The longest word wins, as seeed_xiao is within seeed_xiao_rp2040."""
    names = sorted(catalog.entries(SHELF), key=len)  # a variant has the words of its base
    words = [(word, x) for x in names for word in board_model(x).platformio]
    found = [(word, x) for word, x in words if word in board.lower()]
    name = max(found, key=lambda each: len(each[0]), default=("", None))[1]
    has_usb = not _USB_FLAGS.isdisjoint(defines) and f"{name}-usb" in names
    return f"{name}-usb" if has_usb else name


def _macro(pin_name: str) -> str:
    """The macro that Arduino's core and Teensy's have beside a pin's constant."""
    bus = "" if pin_name[0] == "A" else "WIRE_" if pin_name in ("SDA", "SCL") else "SPI_"
    return f"PIN_{bus}{pin_name}"


def _table(name: str) -> dict[str, Any]:
    """A board's file, over the one that it extends. A key replaces that file's key whole."""
    table = tomllib.loads(catalog.entries(SHELF)[name].read_text("utf-8"))
    del table["format"]
    base = table.pop("extends", None)
    return (_table(base) if base else {}) | table
