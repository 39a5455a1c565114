"""What a study can take from a column of a trace."""

from typing import NamedTuple


class Statistics(NamedTuple):
    """`mean` and `rms` are over the time in which the column has a value. None is no value."""

    final: float | None = None
    min: float | None = None
    max: float | None = None
    mean: float | None = None
    rms: float | None = None
