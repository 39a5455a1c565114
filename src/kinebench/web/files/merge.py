"""A three-way merge of two people's changes to one text."""

from difflib import SequenceMatcher

Change = tuple[int, int, tuple[str, ...]]  # the base's lines from, to, and what replaces them


def merge(base: str, mine: str, theirs: str) -> str | None:
    """Both sets of changes, or None if they fall on the same lines."""
    if mine in (base, theirs):
        return theirs
    if theirs == base:
        return mine
    lines = base.split("\n")
    merged: list[str] = []
    done, last_start = 0, -1
    for start, end, replacement in sorted(_changes(lines, mine) | _changes(lines, theirs)):
        # Two changes that start at one place have no order that is sure to be right.
        if start < done or start == last_start:
            return None
        merged += [*lines[done:start], *replacement]
        done, last_start = end, start
    return "\n".join(merged + lines[done:])


def _changes(base: list[str], text: str) -> set[Change]:
    lines = text.split("\n")
    steps = SequenceMatcher(None, base, lines).get_opcodes()
    return {(i, j, tuple(lines[a:b])) for action, i, j, a, b in steps if action != "equal"}
