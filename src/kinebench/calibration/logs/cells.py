"""Numbers as they stand in a table: `0,25`, `−1 250.5`, `12°`, `0:01.25`."""

import datetime
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

_EMPTY = {"", "-", "--", "—", "?", "na", "n/a", "nan", "null", "none", "ovf"}
_SHEET_ERROR = re.compile(r"#(?:[^\W\d]/[^\W\d]|[\w/]+[!?])")  # #N/A or #DIV/0!, in any language
_FLAGS = {"true": 1.0, "false": 0.0, "истина": 1.0, "ложь": 0.0, "vrai": 1.0, "faux": 0.0}
_SIGNS = str.maketrans("−–－．\xa0\u202f\u2009’", "---.   '")
_NUMBER = re.compile(
    r"""'?([-+]?(?:\d{1,3}(?:[ ']\d{3})+(?!\d)[\d.,]*|[.,]?\d[\d.,]{0,60})(?:[eE][-+]?\d+)?)
    \ ?((?:[^\W\d_]|[°%])(?:[^\W\d_]|/){0,9})?""",
    re.VERBOSE,
)
_CLOCK = re.compile(
    r"(?:(\d{4}-\d\d-\d\d)[T ])?(?:(\d\d?):)?(\d\d?):(\d{2,9}(?:[.,]\d+)?)(?:Z|[-+]\d\d:?\d\d)?"
)
_GROUPED = {mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(?:[{mark}]\d{{3}})+") for mark in ".,"}
DAY = 86_400


@dataclass(frozen=True)
class Notation:
    """How a file writes numbers. `grouping` is the mark between thousands, if it has one."""

    grouping: str = ""
    ambiguous: str = ""  # a cell whose comma could be either

    def number(self, cell: str) -> tuple[float, str]:
        """The value, NaN for an empty cell, and the unit after it. ValueError for other text."""
        text = cell.strip()
        if text.lower() in _EMPTY or text.lower() in _FLAGS or _SHEET_ERROR.fullmatch(text):
            return _FLAGS.get(text.lower(), math.nan), ""
        if not (match := _NUMBER.fullmatch(text.translate(_SIGNS))):
            raise ValueError(cell)
        digits = match[1].replace(" ", "").replace("'", "")
        if self.grouping and _GROUPED[self.grouping].match(digits):
            digits = digits.replace(self.grouping, "")
        return float(digits.replace(",", ".")), match[2] or ""


def notation_of(cells: Iterable[str]) -> Notation:
    """`1,250` alone could mean either. `0,5` or `3.25` elsewhere in the file settles it."""
    decimal, unsure = set(), {}
    for cell in cells:
        if not (match := _NUMBER.fullmatch(cell.strip().translate(_SIGNS))):
            continue
        marks = re.findall("[.,]", match[1])
        if marks and not _GROUPED[marks[-1]].fullmatch(match[1]):
            decimal.add(marks[-1])
        if marks and (len(marks) > 1 or _GROUPED[marks[0]].fullmatch(match[1])):
            unsure[marks[0]] = cell
    if not decimal:
        return Notation(ambiguous=unsure.get(",", ""))
    return Notation(next((mark for mark in unsure if mark not in decimal), ""))


def is_value(cell: str) -> bool:
    text = cell.strip().translate(_SIGNS)
    return bool(_NUMBER.fullmatch(text) or _CLOCK.fullmatch(text))


def clock_seconds(cell: str) -> float | None:
    """For `1:02.5`, `12:01:02.5` or `2026-03-01 12:01:02.5`."""
    if not (clock := _CLOCK.fullmatch(cell.strip())):
        return None
    date, hours, minutes, seconds = clock.groups()
    # Within a week, so that a double keeps the microseconds.
    days = datetime.date.fromisoformat(date).weekday() if date else 0
    return (
        days * DAY + int(hours or 0) * 3600 + int(minutes) * 60 + float(seconds.replace(",", "."))
    )
