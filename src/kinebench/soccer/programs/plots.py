"""A program's own signals, such as those of `api.plot`, as further columns of the trace."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from numpy.typing import NDArray

from kinebench.core.worker.row_buffer import MAX_COLUMNS, Sink
from kinebench.soccer.programs.variables import Stored
from kinebench.soccer.world.trace import MAX_HELD, Held

MAX_SIGNALS = 32
MAX_NAME_LENGTH = 60


class Plots:
    """A signal has no value in the rows of calls that did not plot it."""

    def __init__(self, sink: Sink, columns: Sequence[str]) -> None:
        self._sink = sink
        self._columns = list(columns)
        self._first_signal = len(columns)
        self._announce: Callable[[list[str]], None] = sink.add_columns

    def plotter(self, prefix: str = "") -> Callable[[str, float], None]:
        """One robot's `api.plot`."""
        signals: dict[str, memoryview[float]] = {}
        rows, isfinite, nan = self._sink.buffer["rows"].data, math.isfinite, math.nan

        def plot(name: str, value: float | None) -> None:
            """Add a value to the signal of this name. None leaves a gap."""
            try:
                signal = signals[name]
            except KeyError:
                signal = signals[name] = self._add(prefix, name, len(signals))
            try:
                signal[rows[0]] = value if value is not None and isfinite(value) else nan
            except TypeError:
                raise TypeError(f"api.plot takes a number, but {name} is {value!r:.60}") from None

        return plot

    @property
    def buffer(self) -> NDArray[Any]:
        return self._sink.buffer

    @property
    def count(self) -> int:
        return len(self._columns)

    def add_column(self, name: str, if_taken: str) -> str:
        """A name that is taken gets `if_taken` before it."""
        column = (
            name if name.isprintable() else "".join(x if x.isprintable() else " " for x in name)
        )
        while column in self._columns:
            column = if_taken + column
        self._sink.buffer["values"][0, self.count] = math.nan
        self._columns.append(column)
        self._announce([column])
        return column

    @contextmanager
    def adding(self) -> Iterator[None]:
        """Columns that are added within this are announced together, to wake the parent once."""
        added: list[str] = []
        self._announce = added.extend
        try:
            yield
        finally:
            self._announce = self._sink.add_columns
            if added:
                self._sink.add_columns(added)

    def clear(self) -> None:
        """Forget the plotted values, once the buffer has been drained."""
        self._sink.buffer["values"][0, self._first_signal : len(self._columns)] = math.nan

    def _add(self, prefix: str, name: str, count: int) -> "memoryview[float]":
        if not isinstance(name, str) or not 0 < len(name) <= MAX_NAME_LENGTH:
            raise TypeError(f"api.plot takes a name of 1 to {MAX_NAME_LENGTH} letters, and a value")
        if count == MAX_SIGNALS or len(self._columns) == MAX_COLUMNS:
            raise ValueError(f"api.plot takes up to {count} names, and {name!r} is one more")
        self.add_column(prefix + name, "plot_")
        return self._sink.buffer["values"][0, self.count - 1].data  # type: ignore[no-any-return]


class HeldColumns:
    """Columns whose rows take the values in `cells` as they stand."""

    def __init__(self, plots: Plots, held: Held, room: int, prefix: str = "") -> None:
        self._plots, self._held, self._prefix = plots, held, prefix
        self.adding, self.count = plots.adding, 0
        self.room = max(0, min(room, MAX_HELD))
        self.cells = memoryview(held.values).cast("B").cast("d")  # type: ignore[arg-type]

    @property
    def is_full(self) -> bool:
        return self.count == self.room

    def follow(self, sources: Sequence[Stored]) -> None:
        """The first cells take these numbers for each row. Their memory must outlast that."""
        for n, source in enumerate(sources):
            own = self._held.sources[n]
            own.address, own.first_bit, own.width, own.encoding = source
        self._held.source_count = len(sources)

    def rewrite_last_row(self) -> None:
        buffer, count = self._plots.buffer, self.count
        columns = list(self._held.columns[:count])
        buffer["values"][0, columns, buffer["rows"][0] - 1] = self.cells[:count]

    def add(self, name: str, if_taken: str) -> str:
        """The column's value is in the first cell that was free."""
        self._held.columns[self.count], self.cells[self.count] = self._plots.count, math.nan
        self._held.count = self.count = self.count + 1
        return self._plots.add_column(self._prefix + name, if_taken)
