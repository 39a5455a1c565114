"""CSV that any spreadsheet reads as meant."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

import orjson

from kinebench.core.recording import Trace, row_blocks


def number_sheet(columns: Trace) -> Iterator[bytes]:
    """The file, a piece at a time. A cell is empty where there is no value."""
    yield text_row(columns).encode()
    has_counts = any(each.dtype.kind == "i" for each in columns.values())
    for block in row_blocks(columns):
        # The csv module takes ten times as long to write a float as orjson does.
        rows = orjson.dumps(block, option=orjson.OPT_SERIALIZE_NUMPY)[2:-2]
        text = rows.replace(b"],[", b"\n").replace(b"null", b"") + b"\n"
        yield re.sub(rb"\.0\b", b"", text) if has_counts else text


def text_row(cells: Iterable[object]) -> str:
    """One line, in which no text can be taken for a formula by a spreadsheet."""
    line = io.StringIO()
    cells = [_inert(cell) if isinstance(cell, str) else cell for cell in cells]
    csv.writer(line, lineterminator="\n").writerow(cells)
    return line.getvalue()


def _inert(text: str) -> str:
    # In many countries a semicolon starts a new cell too.
    return re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[-+=@])", r"\1'", text)
