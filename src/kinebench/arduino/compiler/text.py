"""What C++ text shows without a compiler."""

import re
from functools import lru_cache

from kinebench.soccer.programs.typography import COMMENT_OR_TEXT, straightened

_NOT_CODE = re.compile(COMMENT_OR_TEXT, re.VERBOSE | re.DOTALL)
_FUNCTION = re.compile(r"\w[ \t\n*&]+(\w+)\s*\([^;{}()]*\)\s*\{")
_CONDITIONAL = re.compile(r"^[ \t]*#[ \t]*(if|endif)", re.MULTILINE)


def _blank(match: re.Match[str]) -> str:
    return "\n".join([" " * len(line) for line in match[0].split("\n")])


@lru_cache(maxsize=512)
def code_of(text: str) -> str:
    """The text with its comments and quotes blanked out, and everything else in its place."""
    return _NOT_CODE.sub(_blank, straightened(text))


def defines(text: str, function: str) -> bool:
    return function in text and function in functions_in(text)


def has_own_main(text: str) -> bool:
    """Whether it is a sketch with main() in place of setup() and loop()."""
    return "Arduino.h" in text and defines(text, "main") and not defines(text, "setup")


def is_sketch(text: str) -> bool:
    return defines(text, "setup") or has_own_main(text)


@lru_cache(maxsize=512)
def functions_in(text: str) -> dict[str, bool]:
    """The names of the functions that it seems to define, and whether each is outside any #if."""
    code = code_of(text)
    marks = [(x.start(), 1 if x[1] == "if" else -1) for x in _CONDITIONAL.finditer(code)]
    starts = {match[1]: match.start() for match in _FUNCTION.finditer(code)}
    return {
        name: not sum(step for at, step in marks if at < start)
        for name, start in starts.items()
        if name not in ("if", "for", "while", "switch")
    }
