"""Changing a constant in a Python program, and leaving the rest as it was written."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from kinebench.soccer.programs.source import constant_assignments, parse, source_line


@dataclass(frozen=True)
class Constant:
    name: str
    value: float
    is_whole: bool
    comment: str
    unit: str = ""
    formula: str = ""  # as it is written; then it has no slider


@lru_cache(maxsize=64)
def constants_in(text: str) -> list[Constant]:
    return [
        Constant(name, value, isinstance(value, int), _comment(source_line(text, node.lineno)))
        for name, (value, node) in dict(_literals(text)).items()
    ]


@lru_cache(maxsize=64)
def logic_of(text: str) -> str:
    """The same for two programs that differ only in layout, comments and constants' numbers."""
    numbers = {(node.lineno, node.col_offset) for _, (_, node) in _literals(text)}

    class Blanker(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            is_number = isinstance(node, ast.expr) and (node.lineno, node.col_offset) in numbers
            return ast.Constant(0) if is_number else self.generic_visit(node)

    return ast.dump(Blanker().visit(parse(text, Path("program"))))


def with_constant(text: str, name: str, value: float) -> str:
    """A program's text with a constant's number replaced."""
    if name not in (literals := dict(_literals(text))):
        return text
    _, node = literals[name]
    lines = text.replace("\u00a0", " ").split("\n")
    line = lines[node.lineno - 1].encode()  # the tree counts columns in bytes
    edited = line[: node.col_offset] + repr(value).encode() + line[node.end_col_offset :]
    lines[node.lineno - 1] = edited.decode()
    return "\n".join(lines)


def _literals(text: str) -> Iterator[tuple[str, tuple[float, ast.expr]]]:
    for name, node in constant_assignments(parse(text, Path("program"))):
        try:
            value = ast.literal_eval(node)
        except (ValueError, TypeError):
            continue
        if type(value) in (int, float) and abs(value) < 1e15 and node.lineno == node.end_lineno:
            yield name, (value, node)


def _comment(line: str) -> str:
    return re.sub(r"^[^#]*#?\s*", "", line)
