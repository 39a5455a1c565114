"""What a JavaScript program is made of: its form, its constants, and its text ready to run."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from kinebench.soccer.programs.edits import edited
from kinebench.soccer.programs.javascript.tokens import Token, end_of_value, tokens_of
from kinebench.soccer.programs.typography import PLAIN, straightened

_DECLARATIONS = ("const", "let", "var")

Edit = tuple[int, int, str]  # from, to, and what goes there


@dataclass(frozen=True)
class Constant:
    name: str
    keyword: Token
    value: list[Token]

    @property
    def span(self) -> tuple[int, int]:
        return self.value[0].start, self.value[-1].end

    @property
    def number(self) -> float | None:
        """None unless its value is written as a plain number."""
        written = "".join(token.text for token in self.value)
        if self.value[-1].kind == "number" and not re.match(r"[-+]?0\d", written):
            with suppress(ValueError):
                return int(written, 0)
            with suppress(ValueError):
                return float(written)
        return None


class Outline:
    def __init__(self, text: str) -> None:
        self.text, self.tokens = text, tokens_of(text)
        # Only where it cannot run as it is, since a regular expression may hold any sign.
        if text.startswith("```") or any(token.text in PLAIN for token in self.tokens):
            self.text = straightened(text)
            self.tokens = tokens_of(self.text)
        self.constants = list(self._constants())
        self._control = self._opening_of_control()
        returns = any(token.text == "return" and token.owner is None for token in self.tokens)
        self.defines_control = self._control is not None and not returns

    def runnable(self, params: Mapping[str, float]) -> str:
        """With every line in its place.

        QuickJS cannot say which loop it stopped, nor which `return` gave nonsense, so they note it.
        """
        edits = list(self._notes())
        for each in self.constants:
            start, end = each.span
            if each.name in params:
                breaks = "\n" * self.text.count("\n", start, end)
                edits.append((start, end, f"{breaks} {written(params[each.name])}"))
            if self.defines_control and each.keyword.text == "const":  # for a slider to change
                edits.append((each.keyword.start, each.keyword.end, "let"))
        return edited(self.text, dict.fromkeys(edits))

    def retuning(self, changed: Mapping[str, float], params: Mapping[str, float]) -> str:
        """Statements that set the changed constants, and work out again those derived from them."""
        names, statements = set(changed), []
        for each in self.constants:
            if each.name in changed:
                statements.append(f"{each.name} = {written(changed[each.name])};")
            elif each.name not in params and names & {token.text for token in each.value}:
                names.add(each.name)
                statements.append(f"{each.name} = {self.text[slice(*each.span)]};")
        return "".join(statements)

    def line_of(self, name: str) -> int | None:
        """Where the name stands, if that is in one place only."""
        lines = {token.line for token in self.tokens if token.text == name}
        return lines.pop() if len(lines) == 1 else None

    def _word(self, i: int) -> str:
        return self.tokens[i].text if 0 <= i < len(self.tokens) else ""

    def _constants(self) -> Iterator[Constant]:
        tokens = self.tokens
        for i, keyword in enumerate(tokens):
            at, goes_on = i + 1, keyword.depth == 0 and keyword.text in _DECLARATIONS
            while goes_on and at + 2 < len(tokens):
                end = end_of_value(tokens, at)
                name, value = tokens[at].text, tokens[at + 2 : end]
                if name.isupper() and self._word(at + 1) == "=" and value and _may_be_number(value):
                    yield Constant(name, keyword, value)
                at, goes_on = end + 1, self._word(end) == ","

    def _opening_of_control(self) -> int | None:
        for i, token in enumerate(self.tokens):
            is_declared = self._word(i - 1) in ("function", *_DECLARATIONS)
            if token.text == "control" and token.depth == 0 and is_declared:
                braces = (x for x in self.tokens[i:] if x.text == "{" and x.depth == 0)
                return next(braces, token).start
        return None

    def _notes(self) -> Iterator[Edit]:
        owner = self._control if self.defines_control else None
        headings: dict[int, Token] = {}  # by depth, each `for (` whose test is still to come
        for i, token in enumerate(self.tokens[:-1]):
            before, after = self._word(i - 1), self.tokens[i + 1]
            is_keyword = self._word(i - 2) != "."
            if token.text == "(" and before == "while" and is_keyword and after.text != ")":
                yield token.end, token.end, f"(__loop = {token.line}), "
            elif token.text == "(" and before == "for" and is_keyword:
                headings[token.depth + 1] = token
            elif token.text == ")":
                headings.pop(token.depth + 1, None)
            elif token.text == ";" and (heading := headings.pop(token.depth, None)):
                test = "true" if after.text == ";" else ""
                yield token.end, token.end, f"__loop = {heading.line}, {test}"
            elif token.text == "return" and token.owner == owner and before != ".":
                if after.line == token.line and after.text not in (";", "}", ":"):
                    yield token.end, token.end, f" __return = {token.line}, "
            elif token.text == "export" and token.depth == 0 and before != ".":
                yield token.start, after.end if after.text == "default" else token.end, ""


@lru_cache(maxsize=64)
def outline_of(text: str) -> Outline:
    return Outline(text)


def written(value: float) -> str:
    return repr(value).lower()  # True is `true`


def _may_be_number(value: list[Token]) -> bool:
    is_function = any(token.text == "=>" and token.depth == 0 for token in value)
    is_other = value[0].text in ("[", "{", "new", "function", "class", "null")
    return not (is_function or is_other or value[0].kind == "text")
