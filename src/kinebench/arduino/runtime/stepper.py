"""Python's side of turns.py: it sets the kernel up for a robot, and serves its requests."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kinebench.arduino.runtime.board import Handlers, RunningBoard
from kinebench.arduino.runtime.link import address_of
from kinebench.arduino.runtime.monitor import Monitor
from kinebench.arduino.runtime.peers import mailboxes
from kinebench.arduino.runtime.sandbox import poll_address
from kinebench.arduino.runtime.turns import Turns, Wire, compiled_run_boards
from kinebench.core.jit.structs import allocate, as_bytes, record
from kinebench.soccer.programs.language import Act, Loop
from kinebench.soccer.programs.robot_io import RobotIO
from kinebench.soccer.programs.traffic import traffic_note
from kinebench.soccer.spec.board.helpers import RobotBoard
from kinebench.soccer.world.trace import first_reading

_SEEDS_APART = 1_000_003  # no board draws the numbers of another trial's or another robot's


class Stepper:
    def __init__(self, boards: Sequence[RunningBoard], wirings: Sequence[RobotBoard]) -> None:
        self._boards, self._peers = boards, _peers(wirings)
        self._memory = allocate(Turns)
        self._turns = record(Turns, self._memory)
        self._handlers: list[Handlers] = []
        self._notes: list[tuple[Wire, Callable[[], None]]] = []  # each tells the page of a use

    @property
    def current(self) -> RunningBoard:
        """The board that is running, or that has failed."""
        return self._boards[self._turns.current]

    @property
    def has_moved(self) -> bool:
        return self._turns.has_moved

    def start(self, robot_io: RobotIO, seed: int, monitor: Monitor) -> Act:
        self._robot_io, turns = robot_io, self._turns
        turns.poll, turns.count = poll_address(), len(self._boards)
        turns.robot, turns.first_reading = robot_io.index, first_reading(robot_io.index)
        turns.wheel_count = len(robot_io.commands)
        for n, board in enumerate(self._boards):
            turns.current = turns.order[n] = n
            own_seed = seed + n * _SEEDS_APART
            self._handlers.append(board.start(robot_io, own_seed, monitor, turns.boards[n]))
            self._connect(n)
        turns.current = 0
        return self.loop(np.empty(0))

    def loop(self, buffer: NDArray[Any]) -> Loop:
        """With an empty buffer, it runs the boards for one step, and leaves the world as it is."""
        robot_io, turns, handlers, notes = self._robot_io, self._turns, self._handlers, self._notes
        memories = (self._memory, robot_io.world.memory, buffer)
        run_boards = partial(compiled_run_boards(), *map(as_bytes, memories))

        def run() -> int:
            while (status := run_boards()) < 0:
                handlers[turns.current][status]()
            for wire, note_traffic in notes if robot_io.reports else ():
                if wire.has_carried:
                    wire.has_carried = False
                    note_traffic()
            return status

        return run

    def _connect(self, n: int) -> None:
        """Wire a board to its peers."""
        boards, peers, turn = self._boards, self._peers, self._turns.boards[n]
        turn.wire_count = len(peers[n])
        for place, peer in enumerate(peers[n]):
            wire = turn.wires[place]
            wire.peer = peer
            wire.outbox = address_of(mailboxes(boards[n].mail, place)[0])
            wire.inbox = address_of(mailboxes(boards[peer].mail, peers[peer].index(n))[1])
            helper = boards[max(n, peer)]  # it comes after its host
            note = traffic_note(self._robot_io, helper.name, is_inward=n > peer)
            self._notes.append((wire, note))


def _peers(wirings: Sequence[RobotBoard]) -> list[list[int]]:
    """For each board, the boards that it is wired to: its helpers, and then its host."""
    numbered = list(enumerate(wirings))
    return [
        [n for n, each in numbered if each.host is own]
        + [n for n, each in numbered if each is own.host]
        for own in wirings
    ]
