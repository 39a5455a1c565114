"""The host's side of the memory that it shares with the board: see firmware/board/link.h."""

import ctypes
import struct
from collections.abc import Iterator, Sequence
from enum import IntEnum

from kinebench.soccer.physics.model import MAX_WHEELS

Value = float | str | Sequence[float] | None
Values = dict[str, Value]

FLOAT = struct.Struct("<f")
SITE = struct.Struct("<Q")
_HEADER = struct.Struct("<HHH")


class Message(IntEnum):
    WIRE = ord("W")
    SERIAL = ord("S")
    I2C = ord("I")
    REQUEST = ord("R")
    PIN = ord("P")
    KICK = ord("K")
    DRIBBLE = ord("D")
    RADIO = ord("N")
    USE = ord("U")
    WARNING = ord("!")
    FAULT = ord("X")


class _Layout(ctypes.Structure):
    _fields_ = (
        ("counters", ctypes.c_uint64 * 4),
        ("commands", ctypes.c_double * MAX_WHEELS),
        ("readings", ctypes.c_double * 256),
        ("outbox", ctypes.c_uint8 * 16384),
        ("inbox", ctypes.c_uint8 * 65536),
    )


ENDLESS_LOOP = 1  # as the channel of a FAULT
OUT_LENGTH, IN_LENGTH, IS_STEP_OVER, AWAITED = range(4)
SIZE = ctypes.sizeof(_Layout)


class OverwrittenError(Exception):
    """The sketch has written over the board's own memory."""


class BoardLink:
    def __init__(self, memory: memoryview) -> None:
        def field(name: str) -> memoryview:
            place = getattr(_Layout, name)
            return memory[place.offset : place.offset + place.size]

        self.counters = field("counters").cast("Q")
        self.commands = field("commands").cast("d")
        self.readings = field("readings").cast("d")
        self._outbox, self._inbox = field("outbox"), field("inbox")

    def post(self, kind: Message, channel: int, data: bytes) -> None:
        start = self.counters[IN_LENGTH]
        message = _HEADER.pack(kind, channel, len(data)) + data
        if start + len(message) > len(self._inbox):
            raise OverflowError("the devices send the board too much in one step")
        self._inbox[start : start + len(message)] = message
        self.counters[IN_LENGTH] += len(message)

    def wire(self, part: str, values: Values) -> None:
        """Send a part's name and values, as `Values` in board/parts.h reads them."""
        entries = ((part, None), *values.items(), ("", None))
        self.post(Message.WIRE, 0, b"".join(_entry(name, value) for name, value in entries))

    def collect(self) -> Iterator[tuple[int, int, bytes]]:
        """Each message's kind, channel and bytes."""
        data, at = bytes(self._outbox[: self.counters[OUT_LENGTH]]), 0
        self.counters[OUT_LENGTH] = 0
        while at + _HEADER.size <= len(data):
            kind, channel, length = _HEADER.unpack_from(data, at)
            at += _HEADER.size + length
            yield kind, channel, data[at - length : at]
        if at != len(data):
            raise OverwrittenError


def _entry(name: str, value: Value) -> bytes:
    value = value.encode() if isinstance(value, str) else value
    numbers = [value] if isinstance(value, (float, int)) else value or ()
    return struct.pack(f"<32sH{len(numbers)}d", name.encode(), len(numbers), *numbers)
