"""CSV that any spreadsheet reads as meant."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

import numpy as np

from kinebench.core.recording import Trace

_ROWS_AT_A_TIME = 2000


def number_sheet(columns: Trace) -> Iterator[bytes]:
    """The file, a piece at a time. A cell is empty where there is no value."""
    yield text_row(columns).encode()
    for start in range(0, len(next(iter(columns.values()))), _ROWS_AT_A_TIME):
        pieces = (each[start : start + _ROWS_AT_A_TIME] for each in columns.values())
        cells = [np.ma.masked_invalid(each).tolist() for each in pieces]
        lines = io.StringIO()
        csv.writer(lines, lineterminator="\n").writerows(zip(*cells, strict=True))
        yield lines.getvalue().encode()


def text_row(cells: Iterable[object]) -> str:
    """One line, in which no text can be taken for a formula by a spreadsheet."""
    line = io.StringIO()
    cells = [_inert(cell) if isinstance(cell, str) else cell for cell in cells]
    csv.writer(line, lineterminator="\n").writerow(cells)
    return line.getvalue()


def _inert(text: str) -> str:
    # In many countries a semicolon starts a new cell too.
    return re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[-+=@])", r"\1'", text)
