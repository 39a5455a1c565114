"""A sketch's constants: finding them, and putting in other numbers.

They are its `#define`s, its `const`s, and the global variables that nothing assigns again.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from kinebench.arduino.compiler.pins import names_of_pins
from kinebench.arduino.compiler.text import code_of
from kinebench.core.constant import Constant
from kinebench.core.errors import InputError
from kinebench.soccer.programs.edits import edited
from kinebench.soccer.programs.source import merge_constants

_NUMBER = (
    r"(?P<number>(?:[-+][ \t]*)?(?:0[xX][\da-fA-F']+|0[bB][01']+"
    r"|(?:\d[\d']*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?))(?P<suffix>[uUlLfF]*)"
)
_DEFINE = re.compile(
    rf"^[ \t]*#[ \t]*define[ \t]+(?P<name>\w+)[ \t][ \t(]*{_NUMBER}[ \t)]*$", re.MULTILINE
)
_DECLARATION = re.compile(
    r"(?:^|(?<=[;{}:]))[ \t]*(?P<type>(?:[\w:]+[ \t]+){1,8})(?=\w+\s*[={])", re.MULTILINE
)
_DECLARATOR = re.compile(r"\s*\w+[^,;(){}]*(?:(?:\([^();]*\)|\{[^{};]*\})[^,;(){}]*)*([,;])")
_INITIALISED = re.compile(rf"\s*(?P<name>\w+)\s*[={{][\s({{]*{_NUMBER}[\s)}}]*[,;]")
_WHOLE_TYPE = re.compile(r"\b(?:u?int\w*|long|short|char|byte|word|unsigned|size_t|pin_size_t)\b")
_PLAIN_TYPE = re.compile(rf"(?:(?:static|signed|float|double|{_WHOLE_TYPE.pattern})\s+)+")
_WRITE = re.compile(
    r"\b(\w+)\s*(?:(?:[-+*/%&|^]|<<|>>)?=(?!=)|\+\+|--)"
    r"|(?:\+\+|--|(?:[(,={]|\*\s*\)|\breturn)\s*&(?!&)"
    r"|\bbit(?:Set|Clear|Write)\s*\(|\bEEPROM\.get\s*\([^,;]{0,80},)\s*(\w+)"
)
_COMMENT = re.compile(r"//+(.*)|/\*+(.*?)\*/")


@dataclass(frozen=True)
class Definition:
    """Where and how the text gives a constant its number."""

    constant: Constant
    start: int  # the number's span, with its sign and its suffix
    end: int
    suffix: str  # such as UL
    has_whole_type: bool  # `#define K 1` has no type, so it may become a fraction
    is_variable: bool  # another file may assign it

    def line_in(self, text: str) -> int:
        return text.count("\n", 0, self.start) + 1


@lru_cache(maxsize=512)
def definitions_in(text: str) -> list[Definition]:
    code = code_of(text)
    found = [*((match, "") for match in _DEFINE.finditer(code)), *_declared(code)]
    definitions = []
    for match, kind in sorted(found, key=lambda each: each[0].start()):
        if (value := _value(match["number"])) is None:
            continue
        start, end = match.start("number"), match.end("suffix")
        note = _COMMENT.search(text[end : end + 500].partition("\n")[0])
        comment = (note[1] or note[2] or "").strip() if note else ""
        has_whole_type = bool(_WHOLE_TYPE.search(kind))
        is_whole = has_whole_type or (type(value) is int and not re.search("float|double", kind))
        constant = Constant(match["name"], value if is_whole else float(value), is_whole, comment)
        details = match["suffix"], has_whole_type, bool(_PLAIN_TYPE.fullmatch(kind))
        definitions.append(Definition(constant, start, end, *details))
    return definitions


def constants_of(texts: Sequence[str]) -> dict[str, Constant]:
    """The constants of all the files of a sketch."""
    writes = Counter[str]()
    for text in texts:
        writes.update(_writes(code_of(text)))
    pins = names_of_pins(texts)
    return merge_constants(
        replace(each.constant, is_pin=True) if each.constant.name in pins else each.constant
        for text in texts
        for each in definitions_in(text)
        if not each.is_variable or writes[each.constant.name] == 1
    )


def with_constants(text: str, params: Mapping[str, float]) -> str:
    """The text with other numbers. Every line stays where it is."""
    changed = (each for each in definitions_in(text) if each.constant.name in params)
    return edited(text, ((x.start, x.end, _literal(x, params[x.constant.name])) for x in changed))


@lru_cache(maxsize=512)
def _writes(code: str) -> Counter[str]:
    """How often each name is given a value, or has its address taken."""
    return Counter(before or after for before, after in _WRITE.findall(code))


def _declared(code: str) -> Iterator[tuple[re.Match[str], str]]:
    depth = counted = 0
    for declaration in _DECLARATION.finditer(code):
        kind, at = declaration["type"], declaration.end()
        passed, counted = code[counted:at], at
        depth += sum(map(passed.count, "({")) - sum(map(passed.count, ")}"))
        is_const = bool({"const", "constexpr"} & set(kind.split()))
        if not is_const and (depth or not _PLAIN_TYPE.fullmatch(kind)):
            continue
        while declarator := _DECLARATOR.match(code, at):
            match = _INITIALISED.fullmatch(code, *declarator.span())
            if match and (is_const or ("=" in match[0] and _writes(code)[match["name"]] == 1)):
                yield match, kind
            if declarator[1] == ";":
                break
            at = declarator.end()


def _value(written: str) -> float | None:
    digits = re.sub(r"[' \t]", "", written)
    is_whole = re.fullmatch(r"[-+]?(0[xXbB]\w+|\d+)", digits)
    with suppress(ValueError):
        base = 8 if re.match(r"[-+]?0\d", digits) else 0
        value = int(digits, base) if is_whole else float(digits)
        return value if abs(value) < 1e300 else None
    return None


def _literal(old: Definition, value: float) -> str:
    """The value in the old number's type if that can hold it, so a division stays what it was."""
    if not abs(value) < 2**63:
        raise InputError(f"{old.constant.name} = {value} is too large for a sketch.")
    if old.has_whole_type or (type(old.constant.value) is int and value == round(value)):
        return f"{round(value)}{re.sub('[fF]' if value >= 0 else '[fFuU]', '', old.suffix)}"
    return f"{float(value)!r}{'f' if 'f' in old.suffix.lower() else ''}"
