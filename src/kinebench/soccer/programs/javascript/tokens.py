"""Enough of JavaScript's grammar to find a program's constants, loops and returns."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"""
      (?P<skip>\s+|//.*|/\*[\s\S]*?\*/|\A\#!.*)
    | (?P<number>0[xXbBoO][\w]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d+)?n?)
    | (?P<name>[\w$#]+)
    | (?P<text>"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*')
    | (?P<sign>=>|\+\+|--|[=!]==?|\S)
    """,
    re.VERBOSE,
)
_PATTERN = re.compile(r"(?P<text>/(?:\\.|\[(?:\\.|[^]\\\n])*\]|[^/\\\n[])+/\w*)")
_TEMPLATE_PART = re.compile(r"(?P<text>[`}](?:\\[\s\S]|\$(?!\{)|[^`\\$])*(?:`|\$\{))")
_BEFORE_A_VALUE = {"return", "typeof", "case", "in", "of", "instanceof", "new", "void", "else"}
_HEADINGS = {"if", "for", "while", "switch", "catch"}
_BEFORE_A_BLOCK = {"else", "try", "catch", "finally", "do", ";", ":", "{", "}", ""}


class Token(NamedTuple):
    kind: str  # number, name, text or sign
    text: str
    start: int
    end: int
    line: int
    depth: int  # the brackets of any kind around it
    owner: int | None  # where the function that holds it opens; a class or an object may count
    ends_value: bool


class _Bracket(NamedTuple):
    sign: str
    head: str  # the token before it
    owner: int | None


def tokens_of(text: str) -> list[Token]:
    return list(_scan(text))


def _scan(text: str) -> Iterator[Token]:
    brackets: list[_Bracket] = []
    at, line, head, ends_value = 0, 1, "", False
    while match := _match(text, at, brackets, ends_value):
        kind, word, at = str(match.lastgroup), match[0], match.end()
        if kind != "skip":
            closed = brackets.pop() if word[0] in ")]}" and brackets else None
            owner = brackets[-1].owner if brackets else None
            opens_hole = word.endswith("${") and word[0] in "`}"
            # After `if (…)` comes a statement, as after `else`.
            is_heading = closed is not None and word == ")" and closed.head in _HEADINGS
            if kind == "sign":
                ends_value = word in (")", "]", "}", "++", "--") and not is_heading
            else:
                ends_value = not opens_hole and (head == "." or word not in _BEFORE_A_VALUE)
            yield Token(kind, word, match.start(), at, line, len(brackets), owner, ends_value)
            if word in ("(", "[", "{") or opens_hole:
                is_own = word == "{" and head not in _BEFORE_A_BLOCK
                brackets.append(_Bracket(word[-2:], head, match.start() if is_own else owner))
            head = "else" if is_heading else word
        line += word.count("\n")


def _match(text: str, at: int, brackets: list[_Bracket], after_value: bool) -> re.Match[str] | None:
    sign, match = text[at : at + 1], _TOKEN.match(text, at)
    if sign == "`" or (sign == "}" and brackets and brackets[-1].sign == "${"):
        return _TEMPLATE_PART.match(text, at) or match
    if match and match[0] == "/" and not after_value:
        return _PATTERN.match(text, at) or match
    return match


def end_of_value(tokens: list[Token], first: int) -> int:
    """The index after the expression that starts at `first`, with or without its semicolon."""
    depth = tokens[first].depth
    for i in range(first + 1, len(tokens)):
        before, token = tokens[i - 1], tokens[i]
        if token.depth < depth or (token.depth == depth and token.text in (",", ";")):
            return i
        goes_on = token.text in ("in", "instanceof") or token.text[0] in "`}"
        goes_on |= token.kind == "sign" and token.text not in ("{", "!", "~", "++", "--")
        if token.depth == depth and token.line > before.line and before.ends_value and not goes_on:
            return i
    return len(tokens)
