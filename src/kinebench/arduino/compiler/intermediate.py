"""LLVM's intermediate text, as Clang writes it before it optimises anything."""

import re
from collections.abc import Callable, Mapping
from functools import cached_property

from kinebench.arduino.compiler.preprocessed import STAGED, Place

_FUNCTION = re.compile(r"(?m)^define [^@\n]*(@[^(\n]+)\(.*\n(?:[^}\n].*\n|\n)*\}$")
VARIABLE = re.compile(
    r"(?m)^(?P<name>@(?!llvm\.)\S+) = (?P<linkage>(?:[\w()]+ )*?)(?P<kind>global|constant) "
    r"(?P<body>.*?)(?P<options>(?:, (?:section \S+|comdat\S*|align \d+|!\w+ !\d+))*)$"
)

_QUOTED = re.compile(r'"[^"\n]*"')
_NOTE = re.compile(r"(?m)^(!\d+) = (?:distinct )?!(.*)")
_FIELD = re.compile(r'(\w+): ("[^"]*"|[^,()]*)')
_BRACKET = re.compile(r"[(\[{<]|[)\]}>]|, ?| ")


class Intermediate:
    """One file's text. In `code` each quoted text is a number, so no pattern can match in it."""

    def __init__(self, output: bytes) -> None:
        numbers: dict[str, str] = {}
        text = output.decode().replace("\r\n", "\n")
        self.code = _QUOTED.sub(lambda x: numbers.setdefault(x[0], f'"{len(numbers)}"'), text)
        self._quoted = {number: quoted for quoted, number in numbers.items()}

    def unmasked(self, code: str) -> str:
        return _QUOTED.sub(lambda match: self._quoted.get(match[0], match[0]), code)

    @cached_property
    def variables(self) -> dict[str, re.Match[str]]:
        return {match["name"]: match for match in VARIABLE.finditer(self.code)}

    @cached_property
    def functions(self) -> dict[str, str]:
        return {match[1]: match[0] for match in _FUNCTION.finditer(self.code)}

    def is_in_flash(self, variable: str) -> bool:
        return ".progmem" in self.unmasked(self.variables[variable]["options"])

    def place(self, line: str) -> Place:
        """Where an instruction or the head of a function was written."""
        fields = self.fields(match[1] if (match := re.search(r"!dbg (!\d+)", line)) else "")
        owner = fields if "file" in fields else self.fields(fields.get("scope", ""))
        return Place(self.file_of(owner), int(fields.get("line", 0)))

    def file_of(self, fields: Mapping[str, str]) -> str:
        """The staged name of a note's file. It is empty for a file of ours."""
        path = self.fields(fields.get("file", "")).get("filename", "")
        return name[0] if (name := STAGED.search(self.unmasked(path))) else ""

    def fields(self, note: str) -> dict[str, str]:
        """Those of one of the notes that Clang writes for a debugger, by a number such as !12."""
        return dict(_FIELD.findall(self.notes.get(note, "")))

    @cached_property
    def notes(self) -> dict[str, str]:
        return dict(_NOTE.findall(self.code))


def with_functions(code: str, rewrite: Callable[[str], str]) -> str:
    """Values are numbered anew in each function, so each is rewritten by itself."""
    return _FUNCTION.sub(lambda match: rewrite(match[0]), code)


def split(text: str, separator: str = ", ") -> list[str]:
    """Split a text at each separator that is outside all brackets."""
    pieces, depth, start = [], 0, 0
    for match in _BRACKET.finditer(text):
        depth += (match[0] in "([{<") - (match[0] in ")]}>")
        if not depth and match[0] == separator:
            pieces.append(text[start : match.start()])
            start = match.end()
    return [*pieces, text[start:]]
