"""All that is known of one board. Each run on the stand adds to it."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from kinebench.arduino.compiler.source import SketchSource
from kinebench.arduino.compiler.text import code_of
from kinebench.arduino.runtime.usage import SOFTWARE_PORTS, PinUse, Usage
from kinebench.arduino.wiring.cameras import Script
from kinebench.arduino.wiring.draft import PinLabel
from kinebench.arduino.wiring.names import PinName, pin_names
from kinebench.arduino.wiring.probe import CONVERTER_BITS, Converters, Traffic
from kinebench.arduino.wiring.questions import Settings, numbers_in
from kinebench.arduino.wiring.switches import Switch
from kinebench.core.errors import Failure
from kinebench.soccer.spec.board.models import BoardModel

_READING = PinUse.READ | PinUse.ANALOG_READ | PinUse.PULSE_IN | PinUse.INTERRUPT
_DRIVEN = PinUse.OUTPUT | PinUse.PWM | PinUse.SERVO
_TIMED = PinUse.PULSE_IN | PinUse.INTERRUPT
_MODES = PinUse.INPUT | PinUse.PULLUP
_CONVERTER = re.compile(r"mcp_?300[48]", re.IGNORECASE)
_MOTOR_PIN = re.compile(r"mot[oe]|dir|(?<!p)in_?[ab]?$", re.IGNORECASE)
_IMU_HANDLER = re.compile(r"attachInterrupt\s*\([^;]*?,\s*\w*(dmp|mpu|imu|gyro)", re.IGNORECASE)
FEWEST_IN_RING = 3
_MOST_IN_RING = 4  # converters
FLOOR, APART = "floor", "apart"  # what the user may say of a bank
OTHER_LEVEL = {"high": "low", "low": "high"}


class Input(NamedTuple):
    pin: int
    channel: int = 0  # of a multiplexer or a converter


@dataclass(frozen=True)
class Bank:
    """Inputs that a sketch treats alike, in the order in which it reads them."""

    board: int
    inputs: tuple[Input, ...]
    selects: tuple[tuple[int, ...], ...]  # for each of its pins
    is_analog: bool
    is_timed: bool
    role: str  # ball or floor, if the names say so
    has_converters: bool = False  # which its pins then select

    @property
    def bits(self) -> int:
        """Of a channel's number."""
        return CONVERTER_BITS if self.has_converters else len(self.selects[0])

    @property
    def pins(self) -> list[int]:
        return [*dict.fromkeys(each.pin for each in self.inputs)]

    @property
    def usual_level(self) -> str:
        """The one that means yes."""
        return "high" if self.role == "floor" or (self.is_analog and not self.role) else "low"

    def around(self, index: int, *, is_wide: bool) -> list[tuple["Bank", Input]]:
        """One sensor, and then its two neighbours if the ball lights those too."""
        count = len(self.inputs)
        steps = (0, -1, 1) if is_wide and count > FEWEST_IN_RING else (0,)
        return [(self, self.inputs[(index + x) % count]) for x in steps]


@dataclass
class Survey:
    file: str  # as the draft names it
    source: SketchSource
    model: BoardModel
    given: Settings  # the board's settings that are no guess
    name: str = ""
    link: Settings = field(default_factory=dict)
    cameras: list[tuple[Script, Settings]] = field(default_factory=list)  # each with its link
    switches: dict[int, Switch] = field(default_factory=dict)
    joined: frozenset[int] = frozenset()  # the pins that are wired to another board's
    ball_pins: list[int] = field(default_factory=list)  # if the user has listed them
    answers: Mapping[str, str] = field(default_factory=dict)  # the whole robot's
    usage: Usage = field(default_factory=Usage)
    traffic: Traffic = field(default_factory=Traffic)
    lines: dict[int, str] = field(default_factory=dict)  # where each pin is first read, in order
    written_before_i2c: set[int] = field(default_factory=set)
    other_models: list[str] = field(default_factory=list)  # those that fit as well
    failure: Failure | None = None

    @cached_property
    def names(self) -> dict[int, PinName]:
        return pin_names(self.source, self.model.pin_names)

    @cached_property
    def code(self) -> str:
        return "\n".join(map(code_of, self.source.files.values()))

    @cached_property
    def _names_converter(self) -> bool:
        return any(map(_CONVERTER.search, self.source.files.values()))

    @cached_property
    def _reads_ports(self) -> bool:
        return bool(re.search(r"\bPIN[A-L]\b", self.code))

    @cached_property
    def full_scale(self) -> int:
        """The most that analogRead gives."""
        bits = re.search(r"analogReadRes\w*\s*\(\s*(\d\d?)\s*\)", self.code)
        return (1 << (int(bits[1]) if bits else self.model.adc_bits)) - 1

    @property
    def title(self) -> str:
        return f"the board {self.name}" if self.name else "the main board"

    def key(self, question: str) -> str:
        return f"{self.name}.{question}" if self.name else question

    def answer(self, question: str) -> str:
        return self.answers.get(self.key(question), "")

    def label(self, pin: int) -> PinLabel:
        label = self.model.label(pin)
        return int(label) if label.isdigit() else label

    def port_settings(self, number: int, prefix: str = "") -> Settings:
        if number >= SOFTWARE_PORTS:
            return {f"{prefix}rx": self.label(number - SOFTWARE_PORTS)}
        return {f"{prefix}serial": number}

    def describe(self, pins: list[int]) -> str:
        """Such as: pin 7 (START) of the board ring."""
        labels = [str(self.label(pin)) for pin in pins]
        shown = labels if len(labels) < 5 else [*labels[:2], "…", labels[-1]]
        names = [self.names[x] for x in pins if x in self.names]
        name = "" if not names else names[0].text if len(pins) == 1 else names[0].stem
        return (
            f"pin{'s' * (len(pins) > 1)} {', '.join(shown)}"
            + (f" ({name})" if name else "")
            + (f" of the board {self.name}" if self.name else "")
        )

    def stem(self, pin: int) -> str:
        return self.names[pin].stem if pin in self.names else ""

    def role(self, pin: int) -> str:
        is_output = self._is_driven(pin)
        return self.names[pin].role(is_output=is_output) if pin in self.names else ""

    def outputs(self) -> list[int]:
        """Those that a part can be on, in the order of their declaration if all have names."""
        uses = self.usage.pins
        driven = [x for x in uses if self._is_driven(x) and not uses[x] & PinUse.BUS]
        return self.declared(
            [x for x in driven if self.model.can_drive(x) and x not in self.joined]
        )

    def free_outputs(self) -> list[int]:
        """Those that serve no sensor, and are no known lamp or buzzer."""
        taken = {x for each in self.selects().values() for x in each} | {*self.rangers().values()}
        uses = self.usage.pins
        taken |= {*self.traffic.spi_selects(), *(x for each in self.converters() for x in each)}
        return [x for x in self.outputs() if x not in taken and PinUse.DECORATIVE not in uses[x]]

    def lamp(self) -> int:
        """The board's own LED, or -1 if the sketch has another use for its pin."""
        pin = self.model.pin_names["LED_BUILTIN"]
        is_plain = self.usage.pins.get(pin) == PinUse.OUTPUT | PinUse.WRITTEN
        return pin if is_plain and pin not in self.names else -1

    def inputs(self) -> list[int]:
        """In the order in which they are first read. Rangers and encoders are left out."""
        uses, echoes = self.usage.pins, self.rangers()
        read = [x for x in dict.fromkeys([*self.lines, *uses]) if x in uses and uses[x] & _READING]
        other = _DRIVEN | PinUse.BUS | PinUse.ENCODER
        read = [x for x in read if not uses[x] & other and self.model.has_pin(x)]
        # A read of a whole port also takes in the pins that the sketch has no use for.
        known = [x for x in read if uses[x] & (_MODES | PinUse.ANALOG_READ) or x in self.names]
        lines = {self.lines[x] for x in known if x in self.lines}
        if self._reads_ports:
            read = self.declared([x for x in read if x in known or self.lines.get(x) not in lines])
        taken = {*echoes, *self.converters().soft_spi, *self.encoders(), *self.joined}
        return [x for x in read if x not in taken and x != self.imu_interrupt()]

    def imu_interrupt(self) -> int | None:
        """The pin on which an MPU6050 tells of new data."""
        if self.usage.addresses.keys().isdisjoint((0x68, 0x69)):
            return None
        uses = self.usage.pins
        armed = [x for x in uses if uses[x] & _READING == PinUse.INTERRUPT]
        return armed[0] if len(armed) == 1 and _IMU_HANDLER.search(self.code) else None

    def encoders(self) -> list[int]:
        uses = self.usage.pins
        found = [x for x in uses if PinUse.ENCODER in uses[x] or self.role(x) == "encoder"]
        return self.declared([x for x in found if self.model.has_pin(x)])

    def converters(self) -> Converters:
        if not self._names_converter:
            return Converters()
        return self.traffic.converters(self._plain_outputs())

    def declared(self, pins: list[int]) -> list[int]:
        is_named = all(pin in self.names for pin in pins)
        return sorted(pins, key=lambda pin: self.names[pin].order if is_named else pin)

    def rangers(self) -> dict[int, int]:
        """Each ultrasonic ranger's trigger, by its echo."""
        uses, plain = self.usage.pins, self._plain_outputs()
        found = {}
        for pin in [x for x in uses if self.model.has_pin(x) and PinUse.BUS not in uses[x]]:
            if PinUse.PULSE_IN | PinUse.OUTPUT in uses[pin] and self.model.can_drive(pin):
                found[pin] = pin
            elif uses[pin] & _DRIVEN or not uses[pin] & _READING or self.role(pin) == "ball":
                continue
            elif PinUse.PULSE_IN in uses[pin] or self.role(pin) == "echo":
                trigger = self.traffic.trigger(pin, plain)
                found |= {} if trigger is None else {pin: trigger}
        return found

    def selects(self) -> dict[int, tuple[int, ...]]:
        """The select pins of each input that has a multiplexer."""
        # A motor's direction pins may also change between two reads.
        plain = {x for x in self._plain_outputs() if not _MOTOR_PIN.search(self.stem(x))}
        found = {pin: self.traffic.selects(pin, plain) for pin in self.inputs()}
        return {pin: selects for pin, selects in found.items() if selects}

    def banks(self, board: int) -> list[Bank]:
        """Inputs belong together if they are read alike, under one name or on one line."""
        selects, uses, chips = self.selects(), self.usage.pins, self.converters().pins
        pins = [x for x in self.inputs() if x not in self.switches and self.role(x) != "button"]
        pins = [x for x in pins if not self.answer(f"pin{self.label(x)}")]
        ring = [x for x in self.ball_pins if x in (*self.inputs(), *chips)]
        stems, lines = {x: self.stem(x) for x in pins}, {x: self.lines.get(x, "") for x in pins}
        shared = Counter([*stems.values(), *lines.values()])
        groups: dict[tuple[object, ...], list[int]] = {}
        for pin in (x for x in (*pins, *chips) if x not in ring):
            role, way = self._sensor_role(pin), uses[pin] & (PinUse.ANALOG_READ | PinUse.PULLUP)
            if pin in chips:
                # More than a ring can have are most likely half the ball's and half the floor's.
                is_shared = len(chips) > _MOST_IN_RING and not (role or ring)
                half = is_shared and sorted(chips).index(pin) >= len(chips) / 2
                marks: tuple[object, ...] = ("converter", role, half)
            elif pin in selects:
                # Sixteen channels may be a whole ring, and the next multiplexer the floor.
                is_whole = len(selects[pin]) > 3 and not role
                marks = (selects[pin], pin if is_whole else role, way)
            else:
                alike = (x for x in (stems[pin], lines[pin]) if x and shared[x] > 2)
                marks = (role or next(alike, ""), way)
            groups.setdefault(marks, []).append(pin)
        banks = [self._bank(board, ring, selects, "ball")] if ring else []
        for (mark, *_), each in groups.items():
            said = self.answer(f"pins{self.label(each[0])}")
            bank = self._bank(board, each, selects, FLOOR if said == FLOOR else "")
            # Three inputs with nothing in common are more likely switches.
            fewest = 2 if bank.role == FLOOR else FEWEST_IN_RING + (not mark)
            if len(bank.inputs) >= fewest and said != APART:
                banks.append(bank)
        return banks

    def lone_inputs(self) -> list[int]:
        in_banks = {pin for bank in self.banks(0) for pin in bank.pins}
        return [pin for pin in self.inputs() if pin not in in_banks]

    def line_levels(self) -> tuple[float, float] | None:
        """On the carpet and on a line, as shares of the supply, if the user has given them."""
        answer = self.answers.get("carpet", "")
        return line_levels(answer, self.full_scale) if re.search("[0-9]", answer) else None

    def line_bank(self, board: int, pins: list[int]) -> Bank:
        """Of lone inputs that the user knows to be line sensors."""
        return self._bank(board, pins, {}, "floor")

    def _bank(
        self, board: int, pins: list[int], selects: dict[int, tuple[int, ...]], role: str = ""
    ) -> Bank:
        role = role or Counter(map(self._sensor_role, pins)).most_common()[0][0]
        # Failing the pins' names, the file that reads them may have a telling one, or the helper.
        titles = (self.lines.get(pins[0], "").partition(".")[0], self.name)
        roles = (PinName(x, 0).role(is_output=False) for x in titles)
        role = role or next((x for x in roles if x in ("ball", "floor")), "")
        own = tuple(selects.get(pin, ()) for pin in pins)
        if pins[0] in self.converters().pins:
            inputs = [Input(pin, x) for pin in pins for x in range(1 << CONVERTER_BITS)]
            return Bank(board, tuple(inputs), own, True, False, role, has_converters=True)
        inputs = [
            Input(pin, channel)
            for pin, select in zip(pins, own, strict=True)
            for channel in (sorted(self.traffic.channels(pin, select)) if select else [0])
        ]
        use = self.usage.pins[pins[0]]
        return Bank(board, tuple(inputs), own, PinUse.ANALOG_READ in use, bool(use & _TIMED), role)

    def _sensor_role(self, pin: int) -> str:
        role = self.names[pin].role(is_output=False) if pin in self.names else ""
        return role if role in ("ball", "floor") else ""

    def _is_driven(self, pin: int) -> bool:
        """With no pinMode, a write switches the pull-up, which is enough for many drivers."""
        use = self.usage.pins[pin]
        is_pulled = use == PinUse.WRITTEN and self.model.family in ("avr", "teensy")
        return is_pulled or bool(use & _DRIVEN)

    def _plain_outputs(self) -> set[int]:
        return {x for x in self.outputs() if not self.usage.pins[x] & (PinUse.PWM | PinUse.SERVO)}


def line_levels(answer: str, full_scale: int) -> tuple[float, float]:
    mend = "Give what analogRead gives on the carpet and on a line, as in carpet=120,700."
    green, white = (min(max(x / full_scale, 0), 1) for x in numbers_in("carpet", answer, 2, mend))
    return green, white
