"""A camera's serial ports. Each byte takes its time on the line, in both directions."""

from operator import index
from typing import Any

from kinebench.camera.micropython.board import CameraBoard, Peripheral, buffer_of
from kinebench.camera.micropython.processor import MILLISECOND, SECOND
from kinebench.camera.micropython.wires import BAUD, FRAME, LETTER, SERIAL, Frame

# The bits of a layout, as in arduino/firmware/core/kb/serial.h.
_TWO_STOP_BITS, _ODD, _PARITY = 0x08, 0x10, 0x20
_SAMPLED = 0x36  # those that a receiver must share with the sender
_BYTES_AT_ONCE = 256
_SLOWEST, _FASTEST = 50, 10_000_000
_HARMLESS_OVERFLOWS = 5  # any long wait makes one


class _Port:
    def __init__(self, board: CameraBoard, number: object) -> None:
        self.board, self.number = board, number
        self.baud, self.layout, self.capacity = 9600, 0x06, 64
        self.timeout = self.timeout_char = 0.0  # in milliseconds
        self.is_open = self.is_wired = False
        self.received = bytearray()
        self._opened_at = self._overflows = 0
        self._has_overflowed = False

    def open(self) -> None:
        """If the scenario names none of the camera's ports, the first that it opens is wired."""
        wires, now = self.board.wires, self.board.processor.now
        wired = wires.device.its_serial
        wired = self.board.states.setdefault("wired port", self.number if wired is None else wired)
        self.is_open, self.is_wired = True, wires.device.has_port and wired == self.number
        self._opened_at = now
        self.received.clear()
        if self.is_wired:
            wires.on_backlog = self._take_frames
            wires.send(now, SERIAL, BAUD, 0, self.baud)
        self.board.processor.sleep(self.byte_ns)

    @property
    def byte_ns(self) -> int:
        return _bit_count(self.layout) * SECOND // self.baud + 1

    def write(self, data: bytes) -> None:
        """It returns when the last byte has left."""
        processor, wires, span = self.board.processor, self.board.wires, self.byte_ns
        if not self.is_wired:
            mend = f"its_serial = {self.number}" if wires.device.has_port else "serial"
            self.board.warn(f"UART {self.number} is wired to nothing. Give the device {mend}.")
        layout, bit_ns, pack = self.layout << 8, SECOND / self.baud, LETTER.pack
        for first in range(0, len(data), _BYTES_AT_ONCE):
            part = data[first : first + _BYTES_AT_ONCE]
            if self.is_wired and self.is_open:
                timed = zip(range(processor.now, 2**62, span), part, strict=False)
                wires.post(b"".join([pack(t, SERIAL, FRAME, layout | x, bit_ns) for t, x in timed]))
            processor.sleep(len(part) * span)

    def available(self) -> int:
        if self.is_wired:
            self._take_frames()
        self._overflows += self._has_overflowed
        if self._has_overflowed and self._overflows == _HARMLESS_OVERFLOWS:
            self.board.warn(
                f"UART {self.number} keeps overflowing, so the script gets old and torn messages. "
                "Read all that has come in each turn of the loop, or raise read_buf_len."
            )
        self._has_overflowed = False
        return len(self.received)

    def read(self, most: int, until: int | None = None) -> bytes:
        processor, data, timeout = self.board.processor, bytearray(), self.timeout
        while len(data) != most and processor.wait_for(self.available, timeout):
            count = most - len(data) if most > 0 else len(self.received)
            if until is not None:
                count = min(count, self.received.find(until) + 1 or count)
            data += self.received[:count]
            del self.received[:count]
            processor.note_progress()
            if data[-1] == until:
                break
            timeout = max(self.timeout_char, 13_000 // self.baud + 2)  # MicroPython's least
        return bytes(data)

    def _take_frames(self) -> None:
        frames, last_start = self.board.wires.frames, self.board.processor.now - self.byte_ns
        while frames and frames[0].start <= last_start:
            frame = frames.popleft()
            if not self.is_open or frame.start < self._opened_at:
                continue
            if len(self.received) < self.capacity:
                self.received.append(self._sampled(frame))
            else:
                self._has_overflowed = True

    def _sampled(self, frame: Frame) -> int:
        """A receiver takes one sample in the middle of each of its own bits."""
        ratio = SECOND / self.baud / frame.bit_ns
        if (
            abs(ratio - 1) * (_bit_count(self.layout) - 0.5) >= 0.5
            or (frame.layout ^ self.layout) & _SAMPLED
        ):
            self.board.warn(
                f"UART {self.number} listens at {_describe(self.baud, self.layout)}, but the board "
                f"sends at {_describe(round(SECOND / frame.bit_ns), frame.layout)}. So the script "
                "gets garbage. Give both the same."
            )
        count = _data_bits(frame.layout)
        data = frame.data & ~(-1 << count)
        if frame.layout & _PARITY:
            data |= (data.bit_count() & 1 ^ bool(frame.layout & _ODD)) << count
            count += 1
        line = (data | -1 << count) << 1  # the start bit is low, and the idle line high
        return sum(
            (line >> int((i + 1.5) * ratio) & 1) << i for i in range(_data_bits(self.layout))
        )


class UART(Peripheral):
    """That of `pyb` and of `machine`."""

    UART1, UART2, UART3, UARTHS = range(1, 5)  # a Maix's
    PARITY_ODD, PARITY_EVEN = 1, 2
    RTS, CTS = 256, 512

    def __init__(self, number: object, *given: Any, **named: Any) -> None:
        self._port: _Port = self._board.states.setdefault(
            ("UART", number), _Port(self._board, number)
        )
        if given or named:
            self.init(*given, **named)

    def init(
        self,
        baudrate: int = 9600,
        bits: int = 8,
        parity: int | None = None,
        stop: float | None = 1,
        timeout: float = 0,
        timeout_char: float = 0,
        read_buf_len: int = 64,
        rxbuf: int = 0,
        **_: object,
    ) -> None:
        if not _SLOWEST <= baudrate <= _FASTEST or bits not in range(5, 9):
            raise ValueError(f"a UART cannot have {bits} bits at {baudrate} baud")
        has_parity = bool(parity) if self._board.is_maix else parity is not None
        port = self._port
        port.layout = (bits - 5) << 1 | _TWO_STOP_BITS * (stop == 2)
        port.layout |= (_PARITY | _ODD * (parity == 1)) * has_parity
        port.baud, port.capacity = int(baudrate), max(rxbuf or read_buf_len, 1)
        port.timeout, port.timeout_char = timeout, timeout_char
        port.open()

    def deinit(self) -> None:
        self._port.is_open = False

    def write(self, data: Any, most: int | None = None) -> int:
        self._port.write(data := buffer_of(data)[:most])
        return len(data)

    def writechar(self, value: int) -> None:
        self._port.write(bytes((index(value) & 0xFF,)))

    def sendbreak(self) -> None:
        """A board takes the long low level for a byte of 0."""
        self.writechar(0)

    def any(self) -> int:
        self._board.processor.look()
        return self._port.available()

    def read(self, count: int = -1) -> bytes | None:
        return self._port.read(index(count)) or (None if count else b"")

    def readchar(self) -> int:
        return (self._port.read(1) or [-1])[0]

    def readline(self) -> bytes | None:
        return self._port.read(-1, until=ord("\n")) or None

    def readinto(self, buffer: Any, count: int | None = None) -> int | None:
        room = memoryview(buffer).cast("B")[:count]
        data = self._port.read(len(room))
        room[: len(data)] = data
        return len(data) or None

    def flush(self) -> None:
        self._board.processor.poll()

    def txdone(self) -> bool:
        return True


class USB_VCP(Peripheral):  # noqa: N801
    """It leads to the serial monitor, where nobody types."""

    def __init__(self, *_: object) -> None:
        pass

    def isconnected(self) -> bool:
        self._board.processor.poll()
        return self._board.has_computer

    debug_mode_enabled = isconnected

    def write(self, data: Any, **_: object) -> int:
        self._board.print(data := buffer_of(data))
        return len(data)

    send = write

    def any(self) -> bool:
        self._board.processor.poll()
        return False

    def read(self, *_: object) -> None:
        self._board.processor.poll()

    readline = setinterrupt = read

    def recv(self, count: int, timeout: float = 5000) -> bytes:
        self._board.processor.sleep(timeout * MILLISECOND)
        return b""


def _data_bits(layout: int) -> int:
    return 5 + (layout >> 1 & 3)


def _bit_count(layout: int) -> int:
    return 2 + _data_bits(layout) + bool(layout & _PARITY) + bool(layout & _TWO_STOP_BITS)


def _describe(baud: int, layout: int) -> str:
    parity, stop = "NNEO"[layout >> 4 & 3], 1 + bool(layout & _TWO_STOP_BITS)
    return f"{baud} baud, {_data_bits(layout)}{parity}{stop}"
