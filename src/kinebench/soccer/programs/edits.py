"""Many changes to a program's text at once, each placed by the text as it was."""

from collections.abc import Iterable
from typing import AnyStr


def edited(text: AnyStr, edits: Iterable[tuple[int, int, AnyStr]]) -> AnyStr:
    """Each edit replaces a span. Those at one place keep their order, and overlaps are dropped."""
    parts: list[AnyStr] = []
    done = 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        if start >= done:
            parts.extend((text[done:start], new))
            done = end
    parts.append(text[done:])
    return text[:0].join(parts)
