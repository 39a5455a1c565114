"""What can be asked about the inside of a program after its run, and the answers."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kinebench.core.errors import Failure

SAME_S = 1e-9  # times that differ by less are one


class Line(NamedTuple):
    file: Path
    number: int


class Call(NamedTuple):
    function: str
    line: Line


@dataclass(frozen=True)
class Question:
    """A replay goes on to the time `at`, unless `stop_when` stops it sooner."""

    at: float = math.inf
    stop_when: Line | str | None = None  # a line, or a condition on variables
    after: float = 0.0  # the time before which it does not stop
    names: tuple[str, ...] = ()  # to give in depth, as for a branch that is opened
    history_of: tuple[str, ...] = ()  # names, as for `watch`
    times_of: Line | None = None
    wires_s: float = 0.0  # for how long before the moment the wires are listened to
    stepped_at: float | None = None  # the step to go through line by line, once that is known


@dataclass(frozen=True)
class Node:
    """A variable, a member or an element."""

    name: str  # whole, as `watch` takes it
    type: str
    text: str  # its value for a person; empty for a group
    number: float | None = None
    children: list["Node"] = field(default_factory=list)
    left_out: int = 0  # how many more children it has
    can_watch: bool = True


@dataclass(frozen=True)
class Watched:
    """Says that a column follows a variable, and what its numbers stand for."""

    name: str
    column: str
    names: dict[int, str]


@dataclass(frozen=True)
class Transfer:
    """Bytes that follow one another on a wire, as one board sees them."""

    time_s: float
    end_s: float
    board: str
    link: str  # such as Serial1, Wire 0x28, SPI or CAN1 0x141
    is_outgoing: bool
    data: bytes | None  # None if nothing has answered


@dataclass(frozen=True)
class LoopTime:
    """The turns of a sketch's loop() that have ended so far."""

    turns: int
    mean_s: float
    longest_s: float
    longest_at_s: float
    spent_s: dict[str, float]  # in a mean turn, by what it goes to


@dataclass(frozen=True)
class Moment:
    time_s: float
    values: list[Node] = field(default_factory=list)
    named: dict[str, Node | str] = field(default_factory=dict)  # each of `names`, or why not
    ran: list[Line] = field(default_factory=list)  # in the control step that ends here
    never_ran: list[Line] = field(default_factory=list)  # so far
    calls: dict[str, list[Call]] = field(default_factory=dict)  # by board, innermost first
    loops: dict[str, LoopTime] = field(default_factory=dict)  # by board
    transfers: list[Transfer] = field(default_factory=list)
    times: list[tuple[float, float]] = field(default_factory=list)  # spans in which `times_of` ran
    history: dict[str, NDArray[np.float64]] = field(default_factory=dict)
    watched: dict[str, Watched] = field(default_factory=dict)  # by each name of `history_of`
    has_stopped: bool = False  # for `stop_when`
    cause: Line | None = None  # the line that has just made its condition true
    warnings: list[str] = field(default_factory=list)
    failure: Failure | None = None
