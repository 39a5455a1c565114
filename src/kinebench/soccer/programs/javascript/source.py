"""A JavaScript program's text, read and checked without running any of it."""

from functools import lru_cache
from pathlib import Path

from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.javascript import engine
from kinebench.soccer.programs.javascript.outline import Outline, line_of, outline_of
from kinebench.soccer.programs.source import Source, merge_constants, read_code, syntax_error
from kinebench.soccer.programs.syntax import descendants

_PARSE_LIMIT_S = 1.0


def read_script(main: Path, files: Files) -> Source:
    text = read_code(main, files)
    if fault := _syntax_fault(text):
        message, line = fault
        raise syntax_error(message, main, text, line)
    return Source(main, {main: text}, merge_constants(outline_of(text).constants()))


@lru_cache(maxsize=64)
def _syntax_fault(text: str) -> tuple[str, int | None] | None:
    outline = outline_of(text)
    if imports := [line_of(x) for x in outline.root.children if x.type == "import_statement"]:
        return "a .js program is one file, and cannot import. Paste that code into it.", imports[0]
    if outline.root.has_error and (fault := _brace_fault(outline)):
        return fault
    try:
        code = engine.as_function(outline.runnable({}), defines_control=outline.defines_control)
        engine.new_context(_PARSE_LIMIT_S).eval(code)
    except engine.ScriptError as error:
        thrown = engine.read_error(error)
        return thrown.text, thrown.line and min(thrown.line, text.rstrip().count("\n") + 1)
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
