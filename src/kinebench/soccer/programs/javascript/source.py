"""A JavaScript program's text, read and checked without running any of it."""

from functools import lru_cache
from pathlib import Path

from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.javascript.engine import (
    ScriptError,
    as_function,
    new_context,
    read_error,
)
from kinebench.soccer.programs.javascript.outline import Outline, line_of, outline_of
from kinebench.soccer.programs.source import (
    MAX_BYTES,
    Source,
    merge_constants,
    shown_path,
    syntax_error,
)
from kinebench.soccer.programs.syntax import descendants

_PARSE_LIMIT_S = 1.0


def read_script(main: Path, files: Files) -> Source:
    text = files.text(shown_path(main), MAX_BYTES)
    if fault := _syntax_fault(text):
        message, line = fault
        raise syntax_error(message, main, text, line)
    return Source(main, {main: text}, merge_constants(outline_of(text).constants()))


@lru_cache(maxsize=64)
def _syntax_fault(text: str) -> tuple[str, int | None] | None:
    outline = outline_of(text)
    if imports := [line_of(x) for x in outline.root.children if x.type == "import_statement"]:
        return "a .js program is one file, and cannot import. Paste that code into it.", imports[0]
    try:
        code = as_function(outline.runnable({}), defines_control=outline.defines_control)
        new_context(_PARSE_LIMIT_S).eval(code)
    except ScriptError as error:
        thrown = read_error(error)
        line = thrown.line and min(thrown.line, text.rstrip().count("\n") + 1)
        return _brace_fault(outline) or (thrown.text, line)
    return None


def _brace_fault(outline: Outline) -> tuple[str, int] | None:
    """The engine would point at the end of the function that is put around the text."""
    opened = []
    for node in descendants(outline.root):
        if node.type in ("{", "${"):
            opened.append(line_of(node))
        elif node.type == "}" and not node.is_missing:
            if not opened:
                return "SyntaxError: this } closes nothing.", line_of(node)
            opened.pop()
    return ("SyntaxError: this { is never closed.", opened[-1]) if opened else None
