"""Cuts an equation into short pieces, between which a line may break."""

from collections.abc import Iterator

from kinebench.mechanics.printers.formula import (
    EQUALS,
    MINUS,
    PLUS,
    Bracket,
    Formula,
    Fraction,
    Line,
    Mark,
    parts_of,
    row,
    width,
)

_MAX_UNBROKEN = 44
_SLASH = Mark("/")


def pieces_of(line: Line) -> list[Formula]:
    """Each but the first begins with its +, −, = or /."""
    pieces: list[list[Formula]] = [[]]
    for part in _opened(row(line.left, line.relation, line.right)):
        if part in (PLUS, MINUS, EQUALS, line.relation, _SLASH):
            pieces.append([])
        pieces[-1].append(part)
    return [row(*each) for each in pieces]


def _opened(formula: Formula) -> Iterator[Formula]:
    for part in parts_of(formula):
        if isinstance(part, Bracket) and part.pair == "()" and width(part) > _MAX_UNBROKEN:
            yield from (Mark("("), *_opened(part.inside), Mark(")"))
        elif (
            isinstance(part, Fraction) and max(map(width, (part.above, part.below))) > _MAX_UNBROKEN
        ):
            yield from _opened(row(_as_one(part.above), _SLASH, _as_one(part.below)))
        else:
            yield part


def _as_one(formula: Formula) -> Formula:
    return Bracket(formula) if len(parts_of(formula)) > 1 else formula
