"""The host's side of the probe, which watches a board's outputs and drives its loose inputs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from kinebench.arduino.runtime.board import RunningBoard
from kinebench.arduino.runtime.link import Values

MAX_PINS, MAX_SELECTS = 256, 5
CONVERTER_BITS = 3  # an MCP3008 has eight channels
_READ, _FALL, _RISE, _TRANSFER = range(4)
_INPUT = [("rest", "f4"), ("level", "f4"), ("duty", "f4"), ("channels", "u4")]
_INPUT += [("select_count", "i4")]
# The same as `shared` in firmware/wired/probe.cpp.
_MEMORY = np.dtype(
    [
        ("inputs", [*_INPUT, ("selects", "i4", MAX_SELECTS)], MAX_PINS),
        ("outputs", "f4", MAX_PINS),
        ("event_count", "i4"),
        ("events", "i4", 4096),
    ]
)
_FEWEST_CHANNELS = 3
_FRAME_EVENTS = range(30, 120)  # 17 to 24 clocks, each with two edges and perhaps a read


class Converters(NamedTuple):
    """A board's MCP3008s."""

    pins: tuple[int, ...] = ()  # that select each
    soft_spi: tuple[int, ...] = ()  # CLK, DIN and DOUT, if the sketch clocks them by itself


class Probe:
    def __init__(self, board: RunningBoard, converters: Converters, *, is_slowed: bool) -> None:
        pins, soft_spi = converters
        values: Values = {"pins": pins, "soft_spi": soft_spi, "count": len(pins) << CONVERTER_BITS}
        values |= {"chip": "mcp3008", "active": "high", "select": (), "is_slowed": is_slowed}
        memory = board.attach_probe(_MEMORY.itemsize, values)
        self._memory = np.frombuffer(memory, _MEMORY)
        self.outputs, self._inputs = self._memory["outputs"][0], self._memory["inputs"][0]
        self._inputs["rest"] = -1

    def rest(self, pin: int, level: float, lit: float, selects: tuple[int, ...]) -> None:
        padded = [*selects, *[0] * MAX_SELECTS][:MAX_SELECTS]
        self._inputs[pin] = (level, lit, 0, 0, len(selects), padded)

    def light(self, pin: int, channel: int, duty: float) -> None:
        """Take one input to its lit level, for a share of the time."""
        self._inputs["channels"][pin] |= 1 << channel
        self._inputs["duty"][pin] = duty

    def darken(self) -> None:
        self._inputs["channels"] = 0

    def take_events(self) -> list[int]:
        """The first few thousand reads and edges since the last call, in order."""
        events: list[int] = self._memory["events"][0, : self._memory["event_count"][0]].tolist()
        self._memory["event_count"] = 0
        return events


@dataclass
class Traffic:
    """What the order of a board's reads and edges shows."""

    # For each input: the outputs that are high at a read, and those that moved just before one.
    states: dict[int, dict[frozenset[int], None]] = field(default_factory=lambda: defaultdict(dict))
    moves: dict[int, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    pulses: dict[int, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    rises: dict[int, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    reads: Counter[int] = field(default_factory=Counter)
    transfers: Counter[int] = field(default_factory=Counter)  # on SPI, by the pin that selects
    frames: Counter[int] = field(default_factory=Counter)  # the same, on SPI by hand

    def add(self, events: list[int]) -> None:
        kinds = [divmod(event, MAX_PINS) for event in events]
        self.frames.update(_framing_pins(kinds))
        # A pin's first edge shows its level until then.
        first_edges = {pin: kind for kind, pin in reversed(kinds) if kind in (_FALL, _RISE)}
        high = frozenset(pin for pin, kind in first_edges.items() if kind == _FALL)
        at_last_read, moved, risen, pulsed = high, frozenset[int](), set[int](), set[int]()
        last: dict[int, frozenset[int]] = {}
        for kind, pin in kinds:
            if kind == _RISE:
                high |= {pin}
                risen.add(pin)
            elif kind == _FALL:
                high -= {pin}
                pulsed |= risen & {pin}
            elif kind == _TRANSFER:
                self.transfers[pin] += 1
            else:
                moved, at_last_read = high ^ at_last_read or moved, high
                self.reads[pin] += 1
                self.moves[pin].update(moved & (high ^ last.get(pin, high)))
                self.pulses[pin].update(pulsed)
                self.rises[pin].update(risen)
                if len(self.states[pin]) < 1000:
                    self.states[pin][high] = None
                last[pin], risen, pulsed = high, set(), set()

    def selects(self, pin: int, plain: set[int]) -> tuple[int, ...]:
        """A multiplexer's, among some outputs. S0 changes most often, so it comes first."""
        counts = [(x, n) for x, n in self.moves[pin].most_common() if x in plain][:MAX_SELECTS]
        if len(counts) < 2 or counts[0][1] < max(8, self.reads[pin] / 6):
            return ()
        found = tuple(x for x, n in counts if n >= counts[0][1] / 24)
        # A select pin doubles the channels. A lamp that blinks with the loop adds none.
        while found and len(self.channels(pin, found)) <= 2 ** (len(found) - 1):
            found = found[:-1]
        return found if len(self.channels(pin, found)) >= _FEWEST_CHANNELS else ()

    def channels(self, pin: int, selects: tuple[int, ...]) -> list[int]:
        """In the order in which they were first read."""
        numbers = (sum(1 << i for i, x in enumerate(selects) if x in s) for s in self.states[pin])
        return [*dict.fromkeys(numbers)]

    def trigger(self, pin: int, plain: set[int]) -> int | None:
        """The output that is pulsed just before this input is read, and is low while it is."""
        pulsed = (x for x, _ in self.pulses[pin].most_common() if x in plain)
        return next((x for x in pulsed if not any(x in high for high in self.states[pin])), None)

    def spi_selects(self) -> list[int]:
        return [pin for pin, count in self.transfers.items() if count > 2]

    def converters(self, plain: set[int]) -> Converters:
        """On SPI by hand, the clock rises before each read, and DIN more often than a select."""
        for pin, rises in self.rises.items():
            counts = [(x, n) for x, n in rises.most_common() if x in plain]
            if len(counts) > 2 and counts[0][1] > max(0.8 * self.reads[pin], 100):
                (clock, _), (data, _), *others = counts
                if selects := sorted(x for x, _ in others if self.frames[x] > 2):
                    return Converters(tuple(selects), (clock, data, pin))
        return Converters(tuple(self.spi_selects()))


def _framing_pins(events: list[tuple[int, int]]) -> Iterator[int]:
    """Each that is low for one conversion, in which only CLK, DIN and DOUT do anything."""
    fell_at: dict[int, int] = {}
    for n, (kind, pin) in enumerate(events):
        if kind == _FALL:
            fell_at[pin] = n
        is_long_enough = kind == _RISE and n - fell_at.get(pin, n) in _FRAME_EVENTS
        if is_long_enough and len({x for _, x in events[fell_at[pin] + 1 : n]}) <= 3:
            yield pin
