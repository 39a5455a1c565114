"""The steps of a robot's boards, as a kernel, which comes back to Python only with a request.

A board runs to the end of the step, or until it must know what a peer has done. Its memory is the
sketch's to spoil, so each number that is read there is checked.
"""

from collections.abc import Callable
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from kinebench.arduino.runtime.harness import SHARED_CELLS
from kinebench.arduino.runtime.link import Link
from kinebench.arduino.runtime.peers import LETTER_WORDS, MAX_LETTERS, MAX_PEERS, Mailbox
from kinebench.core.jit.addresses import call_predicate, struct_at
from kinebench.core.jit.kernels import compiled, kernel
from kinebench.core.jit.structs import Array, Struct
from kinebench.core.worker.row_buffer import RowBuffer
from kinebench.soccer.physics.state import RobotState
from kinebench.soccer.spec.board.helpers import MAX_HELPERS
from kinebench.soccer.world.world import WorldData, advance

# What Python is asked to do for the current board. After that, the kernel is called again.
# They are negative, to tell them from the world's status.
BEGIN_STEP, RESUME, READ_MESSAGES, RUN_SCRIPT, REPORT_CRASH, REPORT_OVERWRITE = range(-6, 0)
_DUE, _READY, _PAUSED, _DONE = range(4)


class Wire(Struct):
    peer: int  # the board at its other end
    outbox: int  # the address of this board's Mailbox for that one
    inbox: int  # the address of that board's from this one
    has_carried: bool


class Turn(Struct):
    """One board's part in the step."""

    stage: int
    link: int  # the address of its Link
    call: int  # the address of its suspended call; 0 if only Python can resume it
    has_python: bool  # whether Python has something to do as each step begins
    wheels: int  # a bit for each that it drives
    wire_count: int
    wires: Annotated[Array[Wire], MAX_PEERS]


class Turns(Struct):
    poll: int  # the address of the function that resumes a call, and is true if that has ended
    robot: int
    first_reading: int  # the robot's, among the world's cells
    wheel_count: int
    has_moved: bool
    current: int
    count: int
    done_count: int
    # The board that ended the last step first is likely to wait for no other in this one.
    order: Annotated[Array[int], MAX_HELPERS + 1]
    boards: Annotated[Array[Turn], MAX_HELPERS + 1]


link_at, mailbox_at = struct_at(Link), struct_at(Mailbox)


def compiled_run_boards() -> Callable[..., int]:
    """It lets go of the interpreter's lock, so that the watchdog can look at a slow sketch."""
    return compiled(run_boards, Turns, WorldData, RowBuffer, nogil=True, part="the board")


def run_boards(turns: Array[Turns], worlds: NDArray[Any], buffers: NDArray[Any]) -> int:
    """With no buffer, run the boards for one step. With one, advance the world after each step.

    The result is a request, or else the status that ended this.
    """
    while True:
        request = take_turns(turns[0], worlds[0], worlds.view(np.float64))
        if request or len(buffers) == 0:
            return request
        status = advance(worlds, buffers)
        if status:
            return status


@kernel
def take_turns(turns: Turns, world: WorldData, cells: NDArray[Any]) -> int:
    """Gives a request, or 0 once every board has ended the step."""
    while True:
        board = turns.boards[turns.current]
        link = link_at(board.link)
        if board.stage == _DUE:
            for i in range(SHARED_CELLS):
                link.readings[i] = cells[turns.first_reading + i]
            board.stage = _READY
            if board.has_python:
                return BEGIN_STEP
        if board.stage == _READY:
            board.stage = _PAUSED
            if not board.call:
                return RESUME
            if call_predicate(turns.poll, board.call):
                return REPORT_CRASH
        if link.out_length:
            return READ_MESSAGES
        board.stage = _READY
        if link.is_step_over:
            if not carry_mail(board):
                return REPORT_OVERWRITE
            pass_commands(turns, board, link, world.state.robots[turns.robot])
            if end_turn(turns):
                return 0
        elif 0 < link.awaited <= board.wire_count:
            if not carry_mail(board):
                return REPORT_OVERWRITE
            peer = board.wires[link.awaited - 1].peer
            if turns.boards[peer].stage != _DONE:
                turns.current = peer
        elif link.awaited:
            return RUN_SCRIPT


@kernel
def carry_mail(board: Turn) -> bool:
    """False if a count is one that the board's own code cannot have left."""
    for n in range(board.wire_count):
        wire = board.wires[n]
        outbox, inbox = mailbox_at(wire.outbox), mailbox_at(wire.inbox)
        inbox.clock, inbox.is_waiting = outbox.clock, outbox.is_waiting
        if inbox.count < 0 or not 0 <= outbox.count <= MAX_LETTERS - inbox.count:
            return False
        for i in range(outbox.count * LETTER_WORDS):
            inbox.letters[inbox.count * LETTER_WORDS + i] = outbox.letters[i]
        wire.has_carried |= outbox.count > 0
        inbox.count += outbox.count
        outbox.count = 0
    return True


@kernel
def pass_commands(turns: Turns, board: Turn, link: Link, robot: RobotState) -> None:
    for wheel in range(turns.wheel_count):
        if board.wheels >> wheel & 1:
            robot.commands[wheel] = link.commands[wheel]
        turns.has_moved |= robot.commands[wheel] != 0


@kernel
def end_turn(turns: Turns) -> bool:
    """Put the current board after those that are done, and choose the next. True if all were."""
    order, place = turns.order, turns.done_count
    while order[place] != turns.current:
        place += 1
    while place > turns.done_count:
        order[place], order[place - 1] = order[place - 1], order[place]
        place -= 1
    turns.boards[turns.current].stage = _DONE
    turns.done_count += 1
    are_all_done = turns.done_count == turns.count
    if are_all_done:
        turns.done_count = 0
        for n in range(turns.count):
            turns.boards[n].stage = _DUE
    turns.current = order[turns.done_count]
    return are_all_done
