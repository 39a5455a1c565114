"""Reads the wanted cells of every row, and leaves out the lines that are not rows."""

import math
import warnings
from array import array
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from kinebench.calibration.logs.cells import clock_seconds, is_value
from kinebench.calibration.logs.headers import is_unit
from kinebench.calibration.logs.layout import TableLayout, filled_width, split
from kinebench.calibration.logs.model import Skipped, Values

_ABSURD = 1e100
_BLOCK = 500  # lines
CLOCK = "h:min:s"
TEXT = "of text"
UNREADABLE = "with text in place of a number"


@dataclass
class Rows:
    values: dict[int, Values]  # by the column's position
    lines: NDArray[np.int64]  # from 1
    units: dict[int, set[str]] = field(default_factory=dict)  # those written in the cells


class _FaultyRowError(Exception):
    """Its text is the reason, which completes a remark such as `Skipped 3 rows …`."""


def read_rows(lines: list[str], layout: TableLayout, wanted: list[int], skipped: Skipped) -> Rows:
    values, numbers = array("d"), array("q")
    cell_units: dict[int, set[str]] = {}
    start = layout.header_lines.stop
    above = enumerate(lines[: layout.header_lines.start], 1)
    skipped.add("above the header", *(number for number, line in above if line.strip()))
    end = len(lines)
    while end > start and not lines[end - 1].strip():
        end -= 1
    for first in range(start, end, _BLOCK):
        block = lines[first : min(first + _BLOCK, end)]
        if (clean := _clean_block(block, layout)) is not None:
            values.frombytes(clean[:, wanted].tobytes())
            numbers.extend(range(first + 1, first + 1 + len(block)))
            continue
        for number, line in enumerate(block, first + 1):
            try:
                values.extend(_read_row(split(line, layout.delimiter), layout, wanted, cell_units))
                numbers.append(number)
            except _FaultyRowError as fault:
                skipped.add(str(fault), number)
    table = np.frombuffer(values).reshape(len(numbers), len(wanted))
    table[(table > _ABSURD) | (table < -_ABSURD)] = math.nan
    return Rows(dict(zip(wanted, table.T, strict=True)), np.array(numbers), cell_units)


def _clean_block(lines: list[str], layout: TableLayout) -> Values | None:
    """The quickest way, for lines that hold nothing but plain numbers."""
    if layout.notation.grouping:
        return None
    if layout.delimiter != ",":
        lines = [line.replace(",", ".") for line in lines]
    with suppress(ValueError), warnings.catch_warnings(action="ignore"):  # of blank lines
        table = np.loadtxt(lines, delimiter=layout.delimiter, comments=None, ndmin=2)
        return table if table.shape == (len(lines), len(layout.headers)) else None
    return None


def _read_row(
    cells: list[str], layout: TableLayout, wanted: list[int], cell_units: dict[int, set[str]]
) -> list[float]:
    width = len(layout.headers)
    if len(cells) == width and cells[wanted[0]] and not layout.notation.grouping:
        try:
            return [float(cells[i].replace(",", ".") or "nan") for i in wanted]
        except ValueError:
            pass
    if not filled_width(cells):
        raise _FaultyRowError("with no cells filled")
    # Past an empty cell stand notes beside the table. With none, two lines have run together.
    if len(cells) < width or any(map(is_value, takewhile(str.strip, cells[width:]))):
        has_values = any(map(is_value, cells))
        raise _FaultyRowError("with too few or too many cells" if has_values else TEXT)
    row, found = [], {}
    for i in wanted:
        try:
            seconds = clock_seconds(cells[i]) if ":" in cells[i] else None
            value, unit = layout.notation.number(cells[i]) if seconds is None else (seconds, CLOCK)
        except ValueError:
            value, unit = math.nan, "?"
        if unit not in ("", CLOCK) and not is_unit(unit):
            has_values = any(map(is_value, cells))
            raise _FaultyRowError(UNREADABLE if has_values else TEXT)
        row.append(value)
        if unit:
            found[i] = unit
    for i, unit in found.items():
        cell_units.setdefault(i, set()).add(unit)
    return row
