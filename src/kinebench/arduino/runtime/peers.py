"""The host's part in the links between boards: see firmware/board/peers.h.

The boards keep their own clocks in step. The host only carries their mail, and runs the board that
another waits for, in turns.py.
"""

from collections.abc import Iterator
from typing import Annotated

from kinebench.arduino.runtime.link import Values
from kinebench.arduino.runtime.usage import SOFTWARE_PORTS
from kinebench.core.jit.structs import Array, Struct, offset_of
from kinebench.soccer.spec.board.board import Board
from kinebench.soccer.spec.board.helpers import MAX_HELPERS, RobotBoard
from kinebench.soccer.spec.board.models import BoardModel, board_model
from kinebench.soccer.spec.board.parts import OwnDevice

MAX_PEERS = MAX_HELPERS + 1
MAX_LETTERS, LETTER_WORDS = 6656, 2
_CAMERA_VOLTS = 3.3


class Mailbox(Struct):
    clock: int
    is_waiting: int
    count: int
    letters: Annotated[Array[int], MAX_LETTERS * LETTER_WORDS]


_BOX = Mailbox.dtype.itemsize
MAIL_SIZE = 2 * _BOX * MAX_PEERS


def port_number(device: OwnDevice, model: BoardModel) -> int:
    """As the firmware numbers the port that a device is on."""
    return (device.serial or 0) if device.rx is None else SOFTWARE_PORTS + model.number(device.rx)


def peer_parts(own: RobotBoard) -> Iterator[tuple[str, Values]]:
    """The firmware's parts for a board's ends of its links. Each belongs to the peer before it."""
    model = board_model(own.board.model)
    for end in (*own.peers, *own.scripts):
        is_host = own.host is not None and end is own.board.devices[-1]
        other = own.host.board if own.host and is_host else end.board
        volts = board_model((other if isinstance(other, Board) else Board()).model).volts
        yield "peer", {"name": end.board_name, "volts": _CAMERA_VOLTS if end.is_script else volts}
        if end.has_port:
            yield "peer_port", {"port": port_number(end, model)}
        if end.address is not None:
            yield "peer_i2c", {"address": end.address, "bus": end.bus}
        if pins := [model.number(x) for x in (end.select, end.pin, *end.pins) if x is not None]:
            yield "peer_pins", {"pins": pins}
        if end.select is not None:
            yield "peer_spi", {"select": model.number(end.select), "is_slave": is_host}


def mailboxes(mail: memoryview, peer: int) -> tuple[memoryview, memoryview]:
    """A board's box for a peer, and its box from that peer."""
    return mail[2 * peer * _BOX :][:_BOX], mail[(2 * peer + 1) * _BOX :][:_BOX]


def fields_of(box: memoryview) -> tuple[memoryview, memoryview, memoryview]:
    """The clock, the count and the letters, for a peer that is written in Python."""
    count, letters = offset_of(Mailbox, "count"), offset_of(Mailbox, "letters")
    return box[:count], box[count:letters].cast("Q"), box[letters:]
