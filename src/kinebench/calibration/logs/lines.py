"""A log's file as lines of text, whether it is text, a serial monitor's output or a workbook."""

import datetime
import io
import re
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING

from kinebench.core.errors import InputError
from kinebench.core.files.text import (
    ENCODINGS,
    encoding_of,
    plain_lines,
    refuse_unreadable,
    require_file,
)

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

MAX_BYTES = 200_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 500
_MAX_LINE = 50_000
_SAMPLE = 300
_PIECE = 1_000_000  # letters that are decoded at a time, to save memory
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods; .xls

# The Arduino IDE writes `12:00:01.234 -> `, PlatformIO `12:00:01.234 > `, terminals `[…] `.
_STAMP = re.compile(r"\[?(?:[\d./-]{8,10}[ T])?(\d\d?:\d\d:\d\d(?:[.,]\d+)?)(?: -?> ?|\] ?)")
# What the Arduino's Serial Plotter takes: `t:120,angle:3.5`.
_LABELLED = re.compile(
    r"(?<!\w)([^\W\d]\w{0,60}(?: ?[(\[][^()\[\]]{1,20}[)\]])?) ?[:=] *([-+]?\d[\d.]*(?:e[-+]?\d+)?)"
)


def check_size(path: Path) -> None:
    require_file(path)
    if path.stat().st_size > MAX_BYTES:
        raise too_big(path, f"{MAX_BYTES // 1_000_000} MB")


def too_big(file: object, limit: str) -> InputError:
    return InputError(f"{file} is over the limit of {limit} for a log. Keep a part of it.")


def pages(path: Path) -> list[tuple[str, list[str]]]:
    """The title and lines of each sheet. A text file has one, with no title."""
    if path.suffix.lower() in (".numbers", ".fods", ".trk", ".trz"):
        raise InputError(f"{path} is in a format that is not read. Export it as .csv or .xlsx.")
    with refuse_unreadable(path):
        data = path.read_bytes()
    # The name does not tell: loggers save text as .xls, and people rename a workbook to .csv.
    if data.startswith(_WORKBOOK_STARTS):
        return _sheets(path, io.BytesIO(data))
    return [("", _text_lines(path, data))]


def sample(lines: list[str]) -> list[str]:
    """Lines from all over the file, with none blank."""
    filled = [line for line in lines if line]
    return filled[:: len(filled) // _SAMPLE | 1]


def take_stamps(lines: list[str]) -> list[str]:
    """Cut a serial monitor's time of day off each line, and give those. Empty if it has none."""
    if not any(map(_STAMP.match, sample(lines))):
        return []
    stamps = [""] * len(lines)
    for i, line in enumerate(lines):
        if stamp := _STAMP.match(line):
            stamps[i], lines[i] = stamp[1], line[stamp.end() :]
    return stamps


def take_labels(lines: list[str]) -> list[str]:
    """Turn lines of `name:value` into cells between tabs, and give the names, if it has such."""
    some_lines = sample(lines)
    labelled = [pairs for line in some_lines if len(pairs := _LABELLED.findall(line)) > 1]
    if 2 * len(labelled) <= len(some_lines):
        return []
    names = list(dict.fromkeys(name for pairs in labelled for name, _ in pairs))[:MAX_COLUMNS]
    for i, line in enumerate(lines):
        if len(values := dict(_LABELLED.findall(line))) > 1:
            lines[i] = "\t".join([values.get(name, "") for name in names])
    return names


def _text_lines(path: Path, data: bytes) -> list[str]:
    if (data.count(b"\n") or data.count(b"\r")) > MAX_ROWS + 1:
        raise too_big(path, f"{MAX_ROWS} rows")
    # The zeros that a board sends as it starts, or pads a card's file with, are no sign of UTF-16.
    encoding = encoding_of(data.rstrip(b"\0"), ENCODINGS)
    lines: list[str] = []
    with io.TextIOWrapper(io.BytesIO(data), encoding, "replace", "\n") as file:
        while piece := file.read(_PIECE) + file.readline():
            text = plain_lines(piece.replace("\0", "")).removesuffix("\n")
            lines += [line[:_MAX_LINE] for line in text.split("\n")]
    return lines


def _sheets(path: Path, file: io.BytesIO) -> list[tuple[str, list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        parts = zipfile.ZipFile(file).infolist() if zipfile.is_zipfile(file) else []
        if sum(part.file_size for part in parts) > MAX_BYTES:
            raise too_big(path, f"{MAX_BYTES // 1_000_000} MB, unpacked,")
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        shown = [x.name for x in book.sheets_metadata if x.visible == SheetVisibleEnum.Visible]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in shown)
        return [(sheet.name, _sheet_lines(sheet)) for sheet in sheets]
    except (CalamineError, zipfile.BadZipFile) as error:
        if "Cell limit" in str(error):
            mend = "Delete the cells that lie far from the table."
            raise InputError(f"{path} has a sheet that is too large. {mend}") from None
        mend = "Open it in a spreadsheet, and save it as .xlsx or .csv."
        raise InputError(f"{path} is damaged, locked or not a workbook. {mend}") from None


def _sheet_lines(sheet: "CalamineSheet") -> list[str]:
    """A line for each row from the first, so that messages give the spreadsheet's row numbers."""
    rows = sheet.iter_rows() if sheet.height else ()
    return ["\t".join(map(_text, row[:MAX_COLUMNS])) for row in rows]


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, bool):
        return str(int(cell))
    if type(cell) is datetime.date:  # which is how a moment at midnight comes
        return f"{cell} 00:00:00"
    if isinstance(cell, datetime.timedelta):
        return f"0:{cell.total_seconds():09.6f}"
    return " ".join(str(cell).split())
