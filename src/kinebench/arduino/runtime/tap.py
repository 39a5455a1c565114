"""The host's side of firmware/board/tap.h: a sketch's lines, its wires and its loop's time."""

import ctypes
import struct
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from kinebench.arduino.compiler.firmware import Firmware
from kinebench.arduino.compiler.line_marks import CAPACITY
from kinebench.arduino.runtime.sandbox import Sandbox
from kinebench.arduino.runtime.usage import port_name
from kinebench.core.inspection import Call, Line, LoopTime, Transfer
from kinebench.soccer.programs.tracer import OnLine, Tracer

_ACTIVITIES = ("delay", "I²C", "SPI", "Serial", "pulseIn", "analogRead", "libraries")
_REST = "code and pins"
_OFF, _SETUP, _LOOP = range(3)
_SERIAL, _I2C, _SPI, _CAN = range(4)
_FIRST_SPI_CAN = 4  # the controllers before it are a Teensy's own
_TRANSFER = struct.Struct("<qqBIHh")
_NANOSECOND = 1e-9
_LONGEST_GAP_S, _LONGEST_RUN = 200e-6, 64  # of bytes that are listed together


class _Layout(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_uint32) for name in ("is_timing", "is_listening", "is_stepping")),
        *((name, ctypes.c_uint32) for name in ("wants_calls", "is_paused", "line", "length")),
        ("stage", ctypes.c_uint32),
        *((name, ctypes.c_int64) for name in ("clock", "turn_began_at", "turns", "total")),
        *((name, ctypes.c_int64) for name in ("longest", "longest_began_at")),
        ("spent", ctypes.c_int64 * len(_ACTIVITIES)),
        ("transfers", ctypes.c_uint8 * 4096),
        ("marks", ctypes.c_uint8 * CAPACITY),
    )


class Tap(Tracer):
    def __init__(self, board: str, sandbox: Sandbox, firmware: Firmware) -> None:
        self._board, self._sandbox, self._firmware = board, sandbox, firmware
        self._shared = _Layout.from_buffer(sandbox.view("tap_address", ctypes.sizeof(_Layout)))
        self._shared.is_timing = self._is_traced = bool(firmware.marks)
        self._marks = np.frombuffer(self._shared.marks, bool, max(firmware.marks, default=0) + 1)
        self._has_ended: Callable[[], bool] = lambda: True
        self._on_line: OnLine | None = None
        self._runs: dict[tuple[str, bool], Transfer] = {}  # the bytes that more may follow
        self.crash: str | None = None  # the backtrace, once the sketch has crashed

    def served(self, has_ended: Callable[[], bool]) -> Callable[[], bool]:
        """The function that runs the board, with the pauses for the tap kept out of sight."""
        self._has_ended, shared = has_ended, self._shared

        def has_ended_and_served() -> bool:
            while not has_ended():
                if not shared.is_paused:
                    return False
                shared.is_paused = False
                self._collect()
                if shared.line and self._on_line:
                    self._on_line(self._firmware.marks[shared.line])
                shared.line = 0
            return True

        return has_ended_and_served if self._is_traced else has_ended

    @property
    def turn_began_at(self) -> float | None:
        """When loop() was last called. None while setup() runs."""
        return self._shared.turn_began_at * _NANOSECOND if self._shared.stage == _LOOP else None

    def clock_ns(self) -> int | None:
        """The time as the sketch's own clock shows it, if that is known."""
        return self._shared.clock if self._shared.clock >= 0 else None

    def lines(self) -> set[Line]:
        return set(self._firmware.marks.values())

    def take(self) -> set[Line]:
        marks, numbers = self._firmware.marks, self._marks.nonzero()[0].tolist()
        self._marks[:] = False
        return {marks[number] for number in numbers if number in marks}

    def step_through(self, on_line: OnLine | None) -> None:
        self._on_line, self._shared.is_stepping = on_line, bool(on_line)

    def calls(self) -> list[Call]:
        if self.crash is not None or self._shared.stage == _OFF:
            return self._firmware.calls(self.crash or "")
        self._shared.wants_calls = True
        self._has_ended()
        return self._firmware.calls(self._sandbox.backtraces.take_back())

    def listen(self, on_transfer: Callable[[Transfer], None]) -> None:
        self._on_transfer, self._shared.is_listening = on_transfer, True

    def flush(self) -> None:
        self._collect()
        while self._runs:
            self._on_transfer(self._runs.popitem()[1])

    def loop_time(self) -> LoopTime | None:
        shared = self._shared
        if not shared.turns:
            return None
        spent = dict(zip(_ACTIVITIES, shared.spent, strict=True))
        spent[_REST] = shared.total - sum(spent.values())
        per_turn = _NANOSECOND / shared.turns
        return LoopTime(
            shared.turns,
            shared.total * per_turn,
            shared.longest * _NANOSECOND,
            shared.longest_began_at * _NANOSECOND,
            {name: span * per_turn for name, span in spent.items() if span},
        )

    def _collect(self) -> None:
        data, at = bytes(memoryview(self._shared.transfers)[: self._shared.length]), 0
        self._shared.length = 0
        while at < len(data):
            start, end, traffic, address, channel, length = _TRANSFER.unpack_from(data, at)
            at += _TRANSFER.size + max(length, 0)
            kind, is_incoming = divmod(traffic, 2)
            link = _link_name(kind, channel, address)
            content = data[at - length : at] if length >= 0 else None
            times = start * _NANOSECOND, end * _NANOSECOND
            transfer = Transfer(*times, self._board, link, not is_incoming, content)
            (self._on_transfer if kind in (_I2C, _CAN) else self._join)(transfer)

    def _join(self, byte: Transfer) -> None:
        key = byte.link, byte.is_outgoing
        if (run := self._runs.get(key)) and run.data and byte.data:
            is_whole = len(run.data) == _LONGEST_RUN or run.data.endswith(b"\r\n")
            if is_whole or byte.time_s > run.end_s + _LONGEST_GAP_S:
                self._on_transfer(run)
            else:
                byte = replace(run, end_s=byte.end_s, data=run.data + byte.data)
        self._runs[key] = byte


def _link_name(kind: int, channel: int, address: int) -> str:
    if kind == _SERIAL:
        return port_name(channel).removeprefix("the ")
    if kind == _CAN:
        return f"CAN{channel if channel < _FIRST_SPI_CAN else ''} {address:#05x}"
    return f"SPI{channel or ''}" if kind == _SPI else f"Wire{channel or ''} {address:#04x}"
