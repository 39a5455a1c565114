"""A formula as it is written down: its parts in order, with no meaning attached."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Name:
    stem: str  # Greek letters are spelled out
    subscript: str = ""
    dots: int = 0


@dataclass(frozen=True)
class Number:
    digits: str


@dataclass(frozen=True)
class Mark:
    """An operator, a comma, or one half of a pair of brackets that is split over lines."""

    text: str
    is_prefix: bool = False


@dataclass(frozen=True)
class Row:
    """Neighbours with no mark between them are multiplied."""

    parts: tuple["Formula", ...]


@dataclass(frozen=True)
class Bracket:
    inside: "Formula"
    pair: str = "()"


@dataclass(frozen=True)
class Fraction:
    above: "Formula"
    below: "Formula"


@dataclass(frozen=True)
class Power:
    base: "Formula"
    exponent: "Formula"


@dataclass(frozen=True)
class Root:
    inside: "Formula"


@dataclass(frozen=True)
class Call:
    function: str
    argument: "Formula"
    power: str = ""  # as in sin²


@dataclass(frozen=True)
class TimeDerivative:
    of: Name


Formula = Name | Number | Mark | Row | Bracket | Fraction | Power | Root | Call | TimeDerivative
ONE = Number("1")
PLUS, MINUS, EQUALS, COMMA = Mark("+"), Mark("−"), Mark("="), Mark(",")
NEGATIVE = Mark("−", is_prefix=True)
AT_LEAST, AT_MOST, LABEL = Mark("≥"), Mark("≤"), Mark(":")


@dataclass(frozen=True)
class Line:
    left: Formula
    right: Formula
    relation: Mark = EQUALS


def row(*parts: Formula) -> Formula:
    flat = tuple(each for part in parts for each in parts_of(part))
    return flat[0] if len(flat) == 1 else Row(flat)


def parts_of(formula: Formula) -> tuple[Formula, ...]:
    return formula.parts if isinstance(formula, Row) else (formula,)


def listed(formulas: list[Formula]) -> Formula:
    return row(*[part for each in formulas for part in (COMMA, each)][1:])


def is_sum(formula: Formula) -> bool:
    return any(isinstance(each, Mark) for each in parts_of(formula))


def are_multiplied(left: Formula, right: Formula) -> bool:
    ends_a_factor = not isinstance(left, Mark) or left.text in ")]"
    return ends_a_factor and (not isinstance(right, Mark) or right.text in "([")


def width(formula: Formula) -> int:
    """Roughly, in letters."""
    match formula:
        case Name(stem, subscript):
            return 2 + len(subscript) // 2 + (len(stem) > 7) * 5
        case Number(digits):
            return len(digits)
        case Row(parts):
            return sum(map(width, parts))
        case Bracket(inside) | Root(inside):
            return 2 + width(inside)
        case Fraction(one, other) | Power(one, other):
            return width(one) + width(other)
        case Call(function, argument):
            return 1 + len(function) + width(argument)
    return 2
