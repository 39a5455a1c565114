"""A program's constants as the page's sliders see them, in each language."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from kinebench.soccer.programs.javascript.outline import outline_of
from kinebench.web import editing
from kinebench.web.editing import Constant

_PIN_CALL = r"pinMode|pulseIn|(?:digital|analog)(?:Read|Write)(?:Fast)?"
_PIN = re.compile(rf"\b(?:{_PIN_CALL})\s*\(\s*(\w+)\s*[,)]")


@dataclass(frozen=True)
class Dialect:
    constants_in: Callable[[str], list[Constant]]
    logic_of: Callable[[str], str]  # what a running program cannot take in
    with_constant: Callable[[str, str, float], str] | None  # None: the files stay as they are
    pins_in: Callable[[str], list[str]] = lambda _: []  # constants that nobody would tune


def _script_numbers(text: str) -> dict[str, tuple[float, int, int]]:
    """Each plain number's value, start and end."""
    return {
        each.name: (each.number, *each.span)
        for each in outline_of(text).constants
        if each.number is not None and abs(each.number) < 1e15
    }


def _script_constants(text: str) -> list[Constant]:
    return [
        Constant(name, value, isinstance(value, int), _comment_after(text, end))
        for name, (value, _, end) in _script_numbers(text).items()
    ]


def _comment_after(text: str, at: int) -> str:
    return text[at:].partition("\n")[0].partition("//")[2].strip()


def _script_logic(text: str) -> str:
    spans = [range(start, end) for _, start, end in _script_numbers(text).values()]
    tokens = [x for x in outline_of(text).tokens if not any(x.start in span for span in spans)]
    return " ".join(token.text for token in tokens)


def _script_with(text: str, name: str, value: float) -> str:
    if name not in (numbers := _script_numbers(text)):
        return text
    _, start, end = numbers[name]
    return f"{text[:start]}{value!r}{text[end:]}"


def _sketch_constants(text: str) -> list[Constant]:
    from kinebench.arduino.compiler.constants import find_constants

    found = (each for each in find_constants(text) if abs(each.value) < 1e15)
    return [Constant(x.name, x.value, x.is_whole, x.comment) for x in found]


DIALECTS = {
    "python": Dialect(editing.constants_in, editing.logic_of, editing.with_constant),
    "javascript": Dialect(_script_constants, _script_logic, _script_with),
    "sketch": Dialect(_sketch_constants, lambda text: text, None, _PIN.findall),
}
