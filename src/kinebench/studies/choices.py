"""What a study varies: lists of values, and ranges."""

import itertools
import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from kinebench.core.config.document import read_option, toml_value
from kinebench.core.config.values import number_and_unit, shown
from kinebench.core.errors import BadValueError, InputError, shorten

MAX_VALUES = 1000
_EVENLY = re.compile(r"(.+\.\..+):\s*(\d{1,9})\s*")
_PIECES = re.compile(r""""[^"]*"|'[^']*'|.""", re.DOTALL)


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    unit: str = ""
    is_whole: bool = False

    def at(self, share: float) -> float:
        """The number that lies this far along it, where `share` is under 1."""
        if self.is_whole:
            return int(self.low) + int(share * (self.high - self.low + 1))
        return self.rounded(self.low + share * (self.high - self.low), 6)

    def holds(self, number: float | None) -> bool:
        if number is None or (self.is_whole and number % 1):
            return False
        return self.low <= number <= self.high

    def rounded(self, number: float, digits: int) -> float:
        """The digits count from the range's width, or from the number where that is finer."""
        size = min(self.high - self.low, abs(number) or math.inf)
        short = round(number, digits - 1 - math.floor(math.log10(size))) + 0
        return min(max(short, self.low), self.high)

    def value(self, number: float) -> float | str:
        """The number with its unit, as a setting takes it."""
        return f"{number:.12g} {self.unit}" if self.unit else number

    def __str__(self) -> str:
        return f"{self.low:.12g}..{self.high:.12g} {self.unit}".rstrip()


def read_range(label: str, key: str, raw: object, example: str = "0.1..0.5") -> Range:
    """Reads `0.5..1.2 kg` or a pair. A range is whole if both ends are written as integers."""
    refusal = partial(InputError, source=label, key=key)
    ends = raw.split("..") if isinstance(raw, str) and "..." not in raw else raw
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        raise refusal(f"{key} is {shown(raw)}. Give a range, such as {example}.")
    try:
        (low, low_unit), (high, unit) = map(number_and_unit, ends)
    except BadValueError as error:
        raise refusal(f"an end of {key} {error}") from None
    if low_unit and unit and low_unit != unit:
        raise refusal(f"{key} has two units. Give both ends in {shorten(unit)}.")
    if not 0 < high - low < math.inf:
        typed = shown("..".join(map(str, ends)))
        raise refusal(f"{key} is {typed}. Give the lower end first, then a higher.")
    is_whole = all(re.fullmatch(r"\s*[-+−]?\d+\s*", str(end)) for end in ends)
    return Range(low, high, unit or low_unit, is_whole)


def read_values(label: str, key: str, raw: object) -> list[object]:
    """Reads a list, `A,B`, `0,5;0,8` or `LOW..HIGH:COUNT`."""
    refusal = partial(InputError, source=label, key=key)
    if not str(key).strip():
        raise refusal("The values have no key. Name the setting or the constant to vary.")
    if isinstance(raw, str) and (evenly := _EVENLY.fullmatch(raw)):
        span, count = read_range(label, key, evenly[1], "0.1..0.5:5"), int(evenly[2])
        if not 2 <= count <= MAX_VALUES:
            raise refusal(f"{key} has {count} values. Give 2 to {MAX_VALUES}.")
        numbers = (span.low + (span.high - span.low) * i / (count - 1) for i in range(count))
        return [span.value(_plain(span.rounded(each, 10))) for each in numbers]
    if isinstance(raw, str):
        if re.fullmatch(r"[-+\d.e ]+\.\.[-+\d][^,;/]*", raw):
            raise refusal(f"{key} is a range. Add how many values, as in {raw}:5.")
        values = [read_option(label, f"value={each}")[1] for each in _split(raw)]
    elif isinstance(raw, Iterable):
        first = itertools.islice(raw, MAX_VALUES + 1)
        values = [each.item() if hasattr(each, "dtype") else each for each in first]
    else:
        values = [raw]
    if len(values) > MAX_VALUES:
        raise refusal(f"{key} has over {MAX_VALUES} values. Give fewer.")
    if not values or "" in values:
        raise refusal(f"{key} lacks a value.", mend=f"Write {key}=A,B.")
    if len(values) != len(set(map(repr, values))):
        mend = "Give each once. With decimal commas, part the values with semicolons."
        raise refusal(f"{key} has a value twice. {mend}")
    return values


def as_text(value: object) -> str:
    """The value as it is typed after `KEY=`."""
    if isinstance(value, str) and read_option("", f"value={value}")[1] == value:
        return value
    try:
        return toml_value(value)
    except TypeError:
        return str(value)


def _split(text: str) -> list[str]:
    """Splits at each comma outside brackets and quotes, or at each semicolon if there is one."""
    pieces = _PIECES.findall(text)
    mark, parts, depth = ";" if ";" in pieces else ",", [""], 0
    for piece in pieces:
        depth += (piece in "[{(") - (piece in "]})")
        if piece == mark and depth == 0:
            parts.append("")
        else:
            parts[-1] += piece
    return parts


def _plain(number: float) -> float:
    return int(number) if float(number).is_integer() else number
