"""A refusal, a failure or a warning as data, which the page words and shows at its control."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from kinebench.core.config.document import parse_document
from kinebench.core.errors import InputError, place
from kinebench.web.open_files import OpenFiles

# As compilers and Python write it. Warnings and workers' errors arrive as text with this in front.
_PLACE = re.compile(r"(?P<source>.+?\.\w+)(?::(?P<line>\d+))?: ")
_OPTION = re.compile(r"([a-z]+): ")
# A form names a constant by itself, and has no table of params.
_IN_PARAMS = re.compile(r"^params has (\w+)(?:, which is| =) ")
_BEFORE_A_PLACE = re.compile(r"\n(?=\S.*:\d+: )")


@dataclass(frozen=True)
class Refusal:
    text: str
    kind: str = ""  # the page adds its own advice for it
    option: str = ""  # the part of a form that gave the input
    key: str = ""  # the setting, or the row of that part
    file: str | None = None  # one of the open files
    line: int | None = None
    others: tuple["Refusal", ...] = ()  # a compiler gives several


def refusal_of(error: InputError | str, files: OpenFiles) -> Refusal:
    if isinstance(error, str):
        error = InputError(error)
    if not error.source and (found := _OPTION.match(error.text)):
        return Refusal(files.shortened(error.text[found.end() :]), error.kind, found[1], error.key)
    if error.source.isidentifier():
        text = _IN_PARAMS.sub(r"\1 is ", error.text)
        return Refusal(files.shortened(text), error.kind, error.source, error.key)
    lead = f"{place(error.source, error.line)}: " if error.source else ""
    first, *others = (_placed(x, files) for x in _BEFORE_A_PLACE.split(lead + error.text))
    return replace(first, kind=error.kind, key=error.key or first.key, others=tuple(others))


def _placed(message: str, files: OpenFiles) -> Refusal:
    found, name = _PLACE.match(message), None
    with suppress(InputError):
        name = found and files.name_of(files.admit(files.folder / found["source"]))
    if not found or not name or not (file := files.by_name.get(name)):
        return Refusal(files.shortened(message))
    line, key = int(found["line"]) if found["line"] else None, ""
    if line and name.endswith(".toml"):
        with suppress(InputError):
            key = ".".join(parse_document(file.text, Path(name)).key_at(line))
    return Refusal(files.shortened(message[found.end() :]), key=key, file=name, line=line)
