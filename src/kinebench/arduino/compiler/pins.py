"""Which of a sketch's names stand for pins, as far as its text shows."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from kinebench.arduino.compiler.text import code_of

_PIN_CALL = re.compile(
    r"\b(?:pinMode|(?:digital|analog)[RWP]\w+|pulseIn\w*|attach|tone)\s*\(\s*(\w+)"
)
_CALL = re.compile(r"\b(\w+)\s*\(([^();{}]*)(\)\s*\{)?")
_ARGUMENT = re.compile(r"\s*(?:\w+\s+)*([A-Za-z_]\w*)\s*(?:\[\w*\]\s*)?")
_KEYWORDS = ("if", "while", "switch")

Slot = tuple[str, int]  # a function, and the place of one of its arguments


class _Uses(NamedTuple):
    direct: set[str]
    pin_slots: set[Slot]
    arguments: list[tuple[Slot, str]]


def names_of_pins(texts: Iterable[str]) -> set[str]:
    """The names that reach a pin's call, also through a function of the sketch's own."""
    files = [*map(_uses, texts)]
    slots = {slot for each in files for slot in each.pin_slots}
    passed = {name for each in files for slot, name in each.arguments if slot in slots}
    return passed.union(*(each.direct for each in files))


@lru_cache(maxsize=512)
def _uses(text: str) -> _Uses:
    code = code_of(text)
    uses, end = _Uses(set(_PIN_CALL.findall(code)), set(), []), len(code)
    for call in reversed([x for x in _CALL.finditer(code) if x[1] not in _KEYWORDS]):
        words = enumerate(map(_ARGUMENT.fullmatch, call[2].split(",")))
        named = [((call[1], place), word[1]) for place, word in words if word]
        if call[3]:  # a definition, whose body reaches to the next one at most
            pins, end = set(_PIN_CALL.findall(code, call.end(), end)), call.start()
            uses.pin_slots.update(slot for slot, name in named if name in pins)
        else:
            uses.arguments.extend(named)
    return uses
