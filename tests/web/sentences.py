"""The sentences that the sources can put before a user, with {} for each value."""

import ast
import re
from pathlib import Path

import kinebench

PACKAGE = Path(kinebench.__file__).parent

_STRING = r'"(?:[^"\\\n]|\\.)*"'
# An #error, and what a library prints as the real one does, stay in English.
_NOT_WARNINGS = rf"\bprintln\((?:{_STRING}|[^;\"])*|#error.*"
_CPP_TOKEN = re.compile(
    rf"{_NOT_WARNINGS}|(?P<text>(?:{_STRING}\s*)+)|'(?:[^'\\\n]|\\.)*'|//.*|/\*[\s\S]*?\*/"
)
_PRINTF_PLACE = re.compile(r"%[-\d.]*l*[a-zA-Z]")


def _sentences_of(text):
    return re.split(r"(?<=[.?]) (?=[A-Z{])", text.removeprefix("{}: "))


def python_sentences(folder=PACKAGE):
    for path in folder.rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text("utf-8"))))
        docstrings = {x.value for x in nodes if isinstance(x, ast.Expr)}
        parts = {y for x in nodes if isinstance(x, ast.JoinedStr) for y in x.values}
        for node in set(nodes) - docstrings - parts:
            if isinstance(node, ast.JoinedStr):
                pieces = (x.value if isinstance(x, ast.Constant) else "{}" for x in node.values)
                yield from _sentences_of("".join(pieces))
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield from _sentences_of(node.value)


def firmware_sentences():
    for path in (PACKAGE / "arduino" / "firmware").rglob("*.[ch]*"):
        for token in _CPP_TOKEN.finditer(path.read_text("utf-8")):
            text = "".join(x[1:-1] for x in re.findall(_STRING, token["text"] or ""))
            yield from _sentences_of(_PRINTF_PLACE.sub("{}", text.replace('\\"', '"')))


def pattern_of(sentence):
    """It also matches a key that spells out a value, as grammar may need."""
    return re.compile(".*".join(map(re.escape, sentence.split("{}"))))
