"""The host's side of the memory that it shares with the board: see firmware/board/link.h."""

import struct
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import Annotated, Any

import numpy as np

from kinebench.core.jit.structs import Array, Struct, record
from kinebench.soccer.physics.model import MAX_WHEELS

Value = float | str | Sequence[float] | None
Values = dict[str, Value]

ENDLESS_LOOP = 1  # as the channel of a FAULT
FLOAT = struct.Struct("<f")
SITE = struct.Struct("<Q")
_HEADER = struct.Struct("<HHH")
_OUTBOX_BYTES, _INBOX_BYTES = 16384, 65536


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


class Link(Struct):
    """The outbox and then the inbox lie right after it."""

    out_length: int
    in_length: int
    is_step_over: int
    awaited: int  # the peer that must run first, counted from 1
    commands: Annotated[Array[float], MAX_WHEELS]
    readings: Annotated[Array[float], 256]


SIZE = Link.dtype.itemsize + _OUTBOX_BYTES + _INBOX_BYTES


class OverwrittenError(Exception):
    """The sketch has written over the board's own memory."""


class BoardLink:
    def __init__(self, memory: memoryview) -> None:
        self.address = address_of(memory)
        self.head = record(Link, np.frombuffer(memory, Link.dtype, count=1))
        boxes = memory[Link.dtype.itemsize :]
        self._outbox, self._inbox = boxes[:_OUTBOX_BYTES], boxes[_OUTBOX_BYTES:]

    def post(self, kind: Message, channel: int, data: bytes) -> None:
        start = self.head.in_length
        message = _HEADER.pack(kind, channel, len(data)) + data
        if not 0 <= start <= _INBOX_BYTES - len(message):
            raise OverflowError("the devices send the board too much in one step")
        self._inbox[start : start + len(message)] = message
        self.head.in_length += len(message)

    def wire(self, part: str, values: Values) -> None:
        """Send a part's name and values, as `Values` in board/parts.h reads them."""
        entries = ((part, None), *values.items(), ("", None))
        self.post(Message.WIRE, 0, b"".join(_entry(name, value) for name, value in entries))

    def collect(self) -> Iterator[tuple[int, int, bytes]]:
        """Each message's kind, channel and bytes."""
        data, at = self._outbox[: self.head.out_length].tobytes(), 0
        self.head.out_length = 0
        while at + _HEADER.size <= len(data):
            kind, channel, length = _HEADER.unpack_from(data, at)
            at += _HEADER.size + length
            yield kind, channel, data[at - length : at]
        if at != len(data):
            raise OverwrittenError


def address_of(memory: "memoryview[Any]") -> int:
    return np.asarray(memory).ctypes.data


def _entry(name: str, value: Value) -> bytes:
    value = value.encode() if isinstance(value, str) else value
    numbers = [value] if isinstance(value, (float, int)) else value or ()
    return struct.pack(f"<32sH{len(numbers)}d", name.encode(), len(numbers), *numbers)
