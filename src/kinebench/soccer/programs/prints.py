"""What a robot's program prints, as lines with their times."""

import re
import sys
from collections.abc import Callable, Sequence

from kinebench.core.errors import shorten
from kinebench.core.recording import Print
from kinebench.core.terminal import plain_lines
from kinebench.soccer.programs.plots import MAX_NAME_LENGTH, HeldColumns

MAX_LINES = 50_000
MAX_LETTERS = 300  # in a line
MAX_SERIES = 16
_LONGEST_WAIT_S = 1.0  # of simulated time, so that a game that is played again sends the same
_FLOOD = (
    f"The program has printed {MAX_LINES:,} lines. The recording keeps no more, "
    "so print less often, or watch the values."
)
_LABEL = re.compile(rf"[^:\d][^:]{{0,{MAX_NAME_LENGTH}}}")

Values = Sequence[tuple[str | int, float]]  # each with its label, or else its place in the line


class Prints:
    """It keeps nothing until `keep` is called, as for a rival in a game."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self.clock = clock
        self._begun: dict[str, tuple[float, str]] = {}  # each board's unfinished line
        self._series: dict[str, dict[str | int, int]] = {}  # by board, the cell of each
        self._count = 0
        self._unshown: list[str] = []
        self._unlogged: list[Print] = []
        self._next_showing = 0.0
        self._is_kept = self._is_showing = False

    def keep(
        self, log: Callable[[list[Print]], None], warn: Callable[[str], None], held: HeldColumns
    ) -> None:
        self._log, self._warn, self._held, self._is_kept = log, warn, held, True

    def overhear(self, text: str) -> None:
        """Take what is written to standard output."""
        if not self._is_showing:
            self.add("", text)
            self.flush()

    def show(self, text: str, *, may_wait: bool) -> None:
        """Write to standard output what has been added already.

        Each write wakes the parent, so a text that follows closely on another may wait for more.
        """
        self._unshown.append(text)
        if not (may_wait and self._is_kept) or self.clock() >= self._next_showing:
            self.flush()

    def flush(self) -> None:
        if self._unlogged:
            lines, self._unlogged = self._unlogged, []
            self._log(lines)
        if not self._unshown:
            return
        text, self._unshown = "".join(self._unshown), []
        self._is_showing, self._next_showing = True, self.clock() + _LONGEST_WAIT_S
        try:
            sys.stdout.write(text)
        finally:
            self._is_showing = False

    def add(self, board: str, text: str, *, is_plotted: bool = False) -> None:
        if not self._is_kept or not text:
            return
        now = self.clock()
        time, begun = self._begun.pop(board, (now, ""))
        *lines, rest = (begun + text).split("\n")
        for line in lines:
            self._keep(time, board, line)
            if is_plotted and len(line) <= MAX_LETTERS and (values := _plotted(line)):
                self._plot(board, values)
            time = now
        if rest:
            self._begun[board] = time, rest[: MAX_LETTERS + 1]

    def close(self) -> None:
        while self._begun:
            board, (time, line) = self._begun.popitem()
            self._keep(time, board, line)
        self.flush()

    def _keep(self, time: float, board: str, line: str) -> None:
        self._count += 1
        if self._count <= MAX_LINES:
            if not line.isprintable():
                line = plain_lines(line).replace("\n", " ")
            self._unlogged.append(Print(round(time, 9), board, shorten(line, MAX_LETTERS)))
        elif self._count == MAX_LINES + 1:
            self._warn(_FLOOD)

    def _plot(self, board: str, values: Values) -> None:
        cells, series = self._held.cells, self._series.setdefault(board, {})
        for key, number in values:
            if key not in series:
                if self._held.is_full:
                    continue
                series[key] = sum(map(len, self._series.values()))
                self._held.add(f"{board}.serial_{key}".removeprefix("."), "serial_")
            cells[series[key]] = number


def _plotted(line: str) -> Values | None:
    """As Arduino's Serial Plotter reads it: numbers, each perhaps after a label and a colon."""
    try:
        if ":" not in line:
            return [*enumerate(map(float, line.replace(",", " ").split()), start=1)]
        words = [x.rpartition(":") for x in re.sub(": +", ":", line).replace(",", " ").split()]
        values = [
            (x or place, float(number)) for place, (x, _, number) in enumerate(words, start=1)
        ]
    except ValueError:
        return None
    return values if all(_LABEL.fullmatch(x) for x, colon, _ in words if colon) else None
