"""A JavaScript program's text, read and checked without running any of it."""

from functools import lru_cache
from pathlib import Path

from kinebench.core.errors import InputError, place
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.javascript.engine import (
    ScriptError,
    as_function,
    new_context,
    read_error,
)
from kinebench.soccer.programs.javascript.outline import Outline, outline_of
from kinebench.soccer.programs.source import MAX_BYTES, Source, shown_path, source_line

_PARSE_LIMIT_S = 1.0


def read_script(main: Path, files: Files) -> Source:
    text = files.text(shown_path(main), MAX_BYTES)
    if fault := _syntax_fault(text):
        message, line = fault
        code = source_line(text, line)
        raise InputError(f"{place(shown_path(main), line)}: {message}\n    {code}".rstrip())
    names = (each.name for each in outline_of(text).constants)
    return Source(main, {main: text}, tuple(dict.fromkeys(names)))


@lru_cache(maxsize=64)
def _syntax_fault(text: str) -> tuple[str, int | None] | None:
    outline = outline_of(text)
    if line := _import_line(outline):
        return "a .js program is one file, and cannot import. Paste that code into it.", line
    if fault := _bracket_fault(outline):
        return fault
    try:
        code = as_function(outline.runnable({}), defines_control=outline.defines_control)
        new_context(_PARSE_LIMIT_S).eval(code)
    except ScriptError as error:
        thrown = read_error(error)
        return thrown.text, thrown.line and min(thrown.line, text.rstrip().count("\n") + 1)
    return None


def _import_line(outline: Outline) -> int | None:
    pairs = zip(outline.tokens, outline.tokens[1:], strict=False)
    starts = (a for a, b in pairs if a.text == "import" and a.depth == 0 and b.text != "(")
    return next((token.line for token in starts), None)


def _bracket_fault(outline: Outline) -> tuple[str, int] | None:
    """The engine would blame the end of the function that is put around the text."""
    opened = []
    for token in outline.tokens:
        if token.text == "{":
            opened.append(token)
        elif token.text == "}" and not opened:
            return "SyntaxError: this } closes nothing.", token.line
        elif token.text == "}":
            opened.pop()
    return ("SyntaxError: this { is never closed.", opened[-1].line) if opened else None
