"""One board with its sketch and its Python devices, and what it tells the host."""

import re
import struct
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

from kinebench.arduino.compiler.firmware import build
from kinebench.arduino.compiler.source import SketchSource
from kinebench.arduino.helpers import on_board
from kinebench.arduino.runtime import link, turns
from kinebench.arduino.runtime.buffers import SerialBuffers
from kinebench.arduino.runtime.devices import Device, DeviceError
from kinebench.arduino.runtime.harness import harness
from kinebench.arduino.runtime.keyboard import Keyboard
from kinebench.arduino.runtime.link import FLOAT, SITE, BoardLink, Message
from kinebench.arduino.runtime.monitor import Monitor
from kinebench.arduino.runtime.peers import MAIL_SIZE
from kinebench.arduino.runtime.pin_warnings import pin_warnings
from kinebench.arduino.runtime.radio import BoardRadio
from kinebench.arduino.runtime.sandbox import CrashError, Sandbox
from kinebench.arduino.runtime.scripts import start_script
from kinebench.arduino.runtime.stated_model import model_warnings
from kinebench.arduino.runtime.tap import Tap
from kinebench.arduino.runtime.usage import Usage, describe_waits, waiting_for, wiring_warnings
from kinebench.arduino.runtime.usb import usb_warnings
from kinebench.arduino.runtime.variables import SketchVariables
from kinebench.core.errors import Failure, place
from kinebench.core.files.inputs import Files
from kinebench.core.inspection import Line
from kinebench.soccer.programs.failures import explain_error
from kinebench.soccer.programs.robot_io import RobotIO
from kinebench.soccer.programs.source import shown_path, source_line
from kinebench.soccer.spec.board.helpers import RobotBoard
from kinebench.soccer.spec.board.models import board_model
from kinebench.soccer.spec.scenario import Scenario

if TYPE_CHECKING:
    from kinebench.camera.script import RunningScript

Handlers = dict[int, Callable[[], None]]  # of the requests in turns.py

_MOST_PAUSES = 50
_OVERWRITTEN = "the sketch wrote over the board's own memory. Check its array indices and pointers."
_HOW_TO_STOP = "To stop on purpose, write: while (true) delay(1000);"
_STACK = "the sketch overflowed its stack. Look for endless recursion, or a huge local array."
_POINTER = "the sketch called a function through a null or broken pointer."
_CRASHES = {
    "STACK_OVERFLOW": _STACK,
    "MEMORY_OUT_OF_BOUNDS": "the sketch reached outside its memory. "
    "Look for a bad index or pointer, or a stack overflow by recursion or a huge local array.",
    "INTEGER_DIVISION_BY_ZERO": "the sketch had a library divide a whole number by zero.",
    "INDIRECT_CALL_TO_NULL": _POINTER,
    "BAD_SIGNATURE": _POINTER,
    "TABLE_OUT_OF_BOUNDS": _POINTER,
    "UNREACHABLE": "the sketch crashed: it called abort, used a null pointer, "
    "or did something else that C++ leaves undefined.",
}


class RunningBoard:
    def __init__(
        self,
        source: SketchSource,
        scenario: Scenario,
        wiring: RobotBoard,
        files: Files,
        scripts: Mapping[int, "RunningScript"],
    ) -> None:
        """`scenario` has this board's table and constants."""
        self.name, self._scenario, self._wiring = wiring.name, scenario, wiring
        self._source, self._board, self._files = source, scenario.board, files
        self._firmware = build(
            source,
            scenario.board,
            scenario.params,
            is_described=scenario.is_looked_into,
            is_traced=scenario.question is not None,
        )
        self._sandbox = Sandbox(self._firmware.wasm)
        self._link = BoardLink(self._sandbox.view("link_address", link.SIZE))
        self.tap = Tap(self.name, self._sandbox, self._firmware)
        self._scripts = scripts
        if wiring.peers or scripts:
            self.mail = self._sandbox.view("mail_address", MAIL_SIZE)
        self.usage = Usage()
        self._devices: dict[tuple[int, int], Device] = {}
        self._all_devices: list[Device] = []
        self._robot_io: RobotIO | None = None
        self._fault = ""

    def start(self, robot_io: RobotIO, seed: int, monitor: Monitor, turn: turns.Turn) -> Handlers:
        """Wire the board, and fill in its `turn`, but for the wires to its peers."""
        self._robot_io, shared = robot_io, self._link
        self._print = monitor.printer(self.name)
        model, memory = board_model(self._board.model), self._firmware.memory
        buffers = SerialBuffers(self._source, model, self._scenario.params)
        for text in (*self._firmware.warnings, *buffers.warnings(), *pin_warnings(self._board)):
            self._warn(robot_io, text)
        for part, values in buffers.parts():
            shared.wire(part, values)
        if ram := memory.report(model):
            robot_io.report_ram(on_board(self.name, ram))
        library: link.Values = {"heap_bytes": memory.heap_bytes(model), "is_real": model.is_real}
        self._link.wire("avr_library", library)
        for part, values in harness(self._scenario, self._wiring, robot_io.step, seed):
            shared.wire(part, values)
        devices, texts = self._all_devices, self._source.devices
        for n, wiring in enumerate(self._board.devices):
            if wiring.is_python:
                devices.append(
                    Device(wiring, texts, robot_io, shared, model, (seed, n), self._files)
                )
        self._devices = {
            (device.kind, device.channel): device
            for device in devices
            if not device.only_writes_to_serial
        }
        for number, script in self._scripts.items():
            start_script(script, number, self.mail, robot_io, seed, monitor)
        self._radio = BoardRadio(robot_io.radio, shared)
        self._keyboard = Keyboard(self._board.typed, shared)
        robot_io.keyboards[self.name] = self._keyboard.type
        resume = self._sandbox.begin("power_on")
        self._has_ended = self.tap.served(resume)
        self._turn, turn.link = turn, shared.address
        turn.call = self._sandbox.call_address if self._has_ended is resume else 0
        turn.has_python = True
        turn.wheels = sum(1 << wheel for wheel in self._wiring.driven_wheels())
        return {
            turns.BEGIN_STEP: partial(self._begin_step, robot_io.time),
            turns.RESUME: partial(self._resume, robot_io),
            turns.READ_MESSAGES: partial(self._read_messages, robot_io),
            turns.RUN_SCRIPT: self._run_script,
            turns.REPORT_CRASH: partial(self._report_crash, robot_io),
            turns.REPORT_OVERWRITE: _report_overwrite,
        }

    def variables(self) -> SketchVariables:
        return SketchVariables(self._firmware.variables, self._sandbox.memory, self.tap.clock_ns)

    def attach_probe(self, size: int, values: link.Values) -> memoryview:
        """Before `start`. Gives the memory of firmware/wired/probe.cpp."""
        self._link.wire("probe", values)
        return self._sandbox.view("probe_address", size)

    def waiting_for(self) -> list[str]:
        time = self._robot_io.time[0] if self._robot_io else 0.0
        return waiting_for(self.usage, self._board, time)

    def whereabouts(self) -> Line | None:
        """For the end of a run, since it may let the sketch go on until that is in its own code."""
        for _ in range(_MOST_PAUSES):
            if calls := self.tap.calls():
                return calls[0].line
            if self._has_ended():
                break
        return None

    def explain(self, error: BaseException, time: float) -> Failure:
        if isinstance(error, DeviceError) and error.__cause__:
            fallback = (str(error.source.main), error.line) if error.line else None
            return explain_error(error.__cause__, time, error.source, fallback)
        if isinstance(error, link.OverwrittenError):
            return Failure(f"at {time:g} s, {_OVERWRITTEN}", str(shown_path(self._source.main)))
        if not isinstance(error, CrashError):
            return explain_error(error, time, self._source, None)
        message = f"at {time:g} s, {self._fault or _describe(error)}"
        file, line = self._firmware.locate(str(error)) or (self._source.main, None)
        code = source_line(self._source.code.get(file, ""), line)
        return Failure(message, str(shown_path(file)), line, code)

    def close(self) -> None:
        for script in self._scripts.values():
            script.close()
        self._sandbox.close()
        for device in self._all_devices:
            device.close()
        if robot_io := self._robot_io:
            for text in self._warnings():
                self._warn(robot_io, text)

    def _warnings(self) -> Iterator[str]:
        yield from model_warnings(self._board, self._source)
        yield from wiring_warnings(self.usage, self._board)
        if (port := self.usage.ports.get(0)) and port.asked_for_computer:
            yield from usb_warnings(self._source, has_computer=self._board.usb)

    def _warn(self, robot_io: RobotIO, text: str) -> None:
        robot_io.warn(on_board(self.name, text))

    def _begin_step(self, time: "memoryview[float]") -> None:
        devices, keyboard, radio = self._all_devices, self._keyboard, self._radio
        for device in devices:
            device.step(time[0])
        if keyboard.waiting:
            keyboard.step(time[0])
        if radio.is_on:
            radio.step()
        for script in self._scripts.values():
            script.step()
        if not (devices or self._scripts or keyboard.waiting or radio.is_on):
            self._turn.has_python = False

    def _resume(self, robot_io: RobotIO) -> None:
        if self._has_ended():
            self._report_crash(robot_io)

    def _run_script(self) -> None:
        if not (script := self._scripts.get(self._link.head.awaited)):
            raise link.OverwrittenError
        script.take_turn()

    def _report_crash(self, robot_io: RobotIO) -> None:
        self.tap.crash = str(crash := self._sandbox.crash())
        self._read_messages(robot_io)
        raise crash

    def _read_messages(self, robot_io: RobotIO) -> None:
        for kind, channel, data in self._link.collect():
            try:
                self._deliver(robot_io, kind, channel, data)
            except (struct.error, LookupError, ValueError):
                raise link.OverwrittenError from None

    def _deliver(self, robot_io: RobotIO, kind: int, channel: int, data: bytes) -> None:
        if device := self._devices.get((kind, channel)):
            device.receive_from_board(data)
        elif kind == Message.SERIAL:
            self._print(data)
        elif kind == Message.REQUEST:
            self._devices[Message.I2C, channel].answer(data[0])
        elif kind == Message.USE:
            self.usage.note(channel, data, robot_io.time[0])
        elif kind == Message.KICK:
            robot_io.api.kick(channel)
        elif kind == Message.DRIBBLE:
            robot_io.api.dribble(*FLOAT.unpack(data))
        elif kind == Message.RADIO:
            self._radio.receive_from_board(channel, data)
            self._turn.has_python = True
        elif kind == Message.WARNING:
            backtrace, (site,) = self._sandbox.backtraces.take(channel), SITE.unpack_from(data)
            found = self._firmware.locate_site(site) or self._firmware.locate(backtrace)
            where = f"{place(shown_path(found[0]), found[1])}: " if found else ""
            self._warn(robot_io, where + data[SITE.size :].decode(errors="replace"))
        elif kind == Message.FAULT:
            self._fault = data.decode(errors="replace")
            if channel == link.ENDLESS_LOOP:
                # A loop that waits for an answer is no attempt to stop.
                self._fault += f" {describe_waits(self.waiting_for()) or _HOW_TO_STOP}"
        else:
            raise link.OverwrittenError


def _report_overwrite() -> None:
    raise link.OverwrittenError


def _describe(crash: CrashError) -> str:
    if called := re.search(r"unknown import: `\w+::(\w+)`", str(crash)):
        if called[1] == "proc_exit":
            return "the sketch called exit."
        return f"the sketch asked the system for {called[1]}. A board has no files and no network."
    return _CRASHES.get(crash.code, "the sketch crashed.")
