"""`api.plot`: a program's own signals, as further columns of the trace."""

import math
from collections.abc import Callable, Sequence

from kinebench.core.worker.row_buffer import MAX_COLUMNS, Sink

MAX_SIGNALS = 32
MAX_NAME_LENGTH = 60


class Plots:
    """A signal has no value in the rows of calls that did not plot it."""

    def __init__(self, sink: Sink, columns: Sequence[str]) -> None:
        self._sink = sink
        self._columns = list(columns)
        self._first_signal = len(columns)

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

    def clear(self) -> None:
        """Forget the plotted values, once the buffer has been drained."""
        self._sink.buffer["values"][0, self._first_signal : len(self._columns)] = math.nan

    def _add(self, prefix: str, name: str, count: int) -> "memoryview[float]":
        if not isinstance(name, str) or not 0 < len(name) <= MAX_NAME_LENGTH:
            raise TypeError(f"api.plot takes a name of 1 to {MAX_NAME_LENGTH} letters, and a value")
        if count == MAX_SIGNALS or len(self._columns) == MAX_COLUMNS:
            raise ValueError(f"api.plot takes up to {count} names, and {name!r} is one more")
        column = prefix + "".join(letter if letter.isprintable() else " " for letter in name)
        while column in self._columns:
            column = f"plot_{column}"
        values = self._sink.buffer["values"][0, len(self._columns)]
        values[:] = math.nan
        self._columns.append(column)
        self._sink.add_columns([column])
        return values.data  # type: ignore[no-any-return]
