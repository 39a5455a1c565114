"""An AVR's `int` has 16 bits, and WebAssembly's has 32.

Clang reads the sketch once as if for an AVR, and lists the type of every expression. Each one that
could leave 16 bits is then cut down to them, so sums wrap where they do on the board. An `int`
still takes four bytes of memory, and code that can tell gets a warning.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from kinebench.arduino.compiler.diagnostics import Diagnostic
from kinebench.arduino.compiler.preprocessed import Edit, Expanded, without_directives
from kinebench.soccer.programs.edits import edited

_SIXTEEN = "An int has 16 bits on this board"
_TICKS = {"millis": "ms", "micros": "µs"}
_WARNINGS = ("integer-overflow", "constant-conversion", "shift-count-overflow", "shift-overflow")
_NODE = re.compile(
    r"([|` ]*)[`|]-(\w+) \w+ (?:\w+ 0x\w+ )*<(?:col|\S*:1):(\d+)(?:, col:(\d+))?>"
    r"([^']*)(?:'([^']*)'(?::'([^']*)')?)?(.*)"
)
_DECLARATION = re.compile(rb"\n[|`]-")
_QUALIFIER = re.compile(r"\b(const|volatile) ")
_TOKEN = re.compile(
    rb"""\w*"(?:\\.|[^"\\])*"|\w*'(?:\\.|[^'\\])*'|\.?\d(?:[eE][-+]|[\w.'])*|[\w$\x80-\xff]+|\+\+|--|."""
)
_ARITHMETIC = re.compile(r"(?<!prefix) '(\+|-|\*|/|<<)'|prefix '[-~]'")
_CUT = {"int": b"(int)(short)(long)(", "unsigned int": b"(unsigned)(unsigned short)(long)("}
_FITS = {
    "int": {"bool", "char", "signed char", "unsigned char", "short", "int"},
    "unsigned int": {"bool", "unsigned char", "unsigned short", "unsigned int"},
}
_HELPERS = b"""
template <class T> constexpr T &__kinebench_cut(T &x) {
  x = T(-1) < 0 ? (int)(short)x : (int)(unsigned short)x;
  return x;
}
template <class T> constexpr auto __kinebench_step(T &x, int step) {
  auto before = x;
  __kinebench_cut(x += step);
  return before;
}
"""


@dataclass
class _Node:
    kind: str
    start: int = 0
    last: int = 0  # where its last token starts
    type: str = ""
    detail: str = ""
    children: list["_Node"] = field(default_factory=list)


def probe_of(unit: Expanded) -> tuple[bytes, list[str]]:
    """The text and flags for Clang to list the types. On one line, a column is an offset."""
    asked = ["-Wno-everything", *(f"-W{x}" for x in _WARNINGS), "-ferror-limit=0"]
    line = without_directives(unit.text).replace(b"\n", b" ") + b"\n"
    return line, ["-target", "avr", *asked, "-fsyntax-only", "-Xclang", "-ast-dump"]


def narrowed(unit: Expanded, dump: bytes, messages: str) -> tuple[Expanded, list[Diagnostic]]:
    """The patched text and its warnings, from what Clang made of the probe."""
    nodes = _tree(dump, unit).children
    warnings = [
        Diagnostic(f"{_SIXTEEN}: {_plain(match[2])}.", place)
        for match in re.finditer(r"(?m)^.*?:1:(\d+):\S* warning: (.*)", messages)
        if (place := unit.place(int(match[1]) - 1)).is_users
    ]
    edits = [edit for node in nodes for edit in _cuts(node, unit.text)]
    warnings += [
        Diagnostic(text, unit.place(at)) for x in nodes for at, text in _oddities(x, unit.text)
    ]
    first_line = unit.text.index(b"\n") + 1
    helpers = (first_line, first_line, _HELPERS)
    return Expanded(edited(unit.text, [helpers, *edits])), warnings


def _plain(message: str) -> str:
    return re.sub(r"(?<=\d)'(?=\d)", "", message)


def _tree(dump: bytes, unit: Expanded) -> _Node:
    """The dump as a tree, without templates, whose types vary from use to use."""
    root = _Node("")
    path, skipped_below = [(-1, root)], None
    for line in _users_lines(dump, unit):
        depth = line.find("-") - 1
        if depth < 0 or (skipped_below is not None and depth > skipped_below):
            continue
        match = _NODE.match(line)
        if not match or "Template" in match[2] or " implicit " in match[5]:
            skipped_below = depth
            continue
        kind = _QUALIFIER.sub("", match[7] or match[6] or "")
        start, last = int(match[3]) - 1, int(match[4] or match[3]) - 1
        node = _Node(match[2], start, last, kind, match[5] + match[8])
        while path[-1][0] >= depth:
            path.pop()
        path[-1][1].children.append(node)
        path.append((depth, node))
        skipped_below = None
    return root


def _users_lines(dump: bytes, unit: Expanded) -> Iterator[str]:
    """Most of a dump is of the headers, so that is passed over by whole declarations."""
    starts = [match.start() + 1 for match in _DECLARATION.finditer(dump)]
    for start, end in pairwise([*starts, len(dump)]):
        match = _NODE.match(dump[start : start + 500].decode(errors="replace").partition("\n")[0])
        if match and unit.place(int(match[3]) - 1).is_users:
            yield from dump[start:end].decode(errors="replace").splitlines()


def _cuts(root: _Node, text: bytes) -> Iterator[Edit]:
    """The edits come in the order of the text, so that their brackets nest."""
    waiting: list[_Node | Edit] = [root]
    while waiting:
        if not isinstance(node := waiting.pop(), _Node):
            yield node
            continue
        if node.kind in ("CXXDefaultArgExpr", "CXXDefaultInitExpr"):
            continue
        if (cut := _cut(node)) and (token := _TOKEN.match(text, node.last)) and token[0] != b":":
            yield node.start, node.start, cut[0]
            end = node.last if "postfix" in node.detail else token.end()
            waiting.append((end, token.end(), cut[1]))
        waiting += reversed(node.children)


def _cut(node: _Node) -> tuple[bytes, bytes] | None:
    """What to put before and after an expression, if it may leave 16 bits."""
    if not node.children or "contains-errors" in node.detail:
        return None
    operand = node.children[0]
    if "<IntegralCast>" in node.detail and (operand.type, node.type) == ("unsigned int", "long"):
        return b"(long)(", b")"  # here the two would add up to an unsigned long
    if node.type not in _CUT:
        return None
    if node.kind == "CompoundAssignOperator" or re.search(r"fix '(\+\+|--)'", node.detail):
        if "bitfield" in operand.detail:
            return None
        if "postfix" in node.detail:
            return b" __kinebench_step(", b", 1)" if "++" in node.detail else b", -1)"
        return b" __kinebench_cut(", b")"
    if re.search("<(IntegralCast|FloatingToIntegral)>", node.detail):
        may_leave = operand.type not in _FITS[node.type]
        if operand.kind == "IntegerLiteral":
            may_leave = int(operand.detail) > 32767
    else:
        may_leave = node.kind.endswith("aryOperator") and bool(_ARITHMETIC.search(node.detail))
    return (_CUT[node.type], b")") if may_leave else None


def _oddities(root: _Node, text: bytes) -> Iterator[tuple[int, str]]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        waiting += reversed(node.children)
        code = text[node.start : min(node.last + 1, node.start + 200)].decode(errors="replace")
        if "<IntegralCast>" in node.detail and node.type in _CUT:
            if clock := re.fullmatch(r"(millis|micros)\s*\(\s*\)", code):
                limit = f"{32767 if node.type == 'int' else 65535} {_TICKS[clock[1]]}"
                fault = f"so {clock[1]}() wraps in it after {limit}"
                yield node.start, f"{_SIXTEEN}, {fault}. Keep it in an unsigned long."
        elif _shows_size(node, code):
            yield node.start, "An int takes 2 bytes on this board, but 4 here. Write int16_t."


def _shows_size(node: _Node, code: str) -> bool:
    """The core's EEPROM knows the size of a plain int, but not of an array's."""
    if node.kind == "CXXMemberCallExpr" and re.match(r"EEPROM\s*\.\s*(get|put)\b", code):
        return bool(re.match(r"(unsigned )?int ?\[", node.children[-1].type))
    is_union = node.kind == "CXXRecordDecl" and " union " in node.detail
    shows_bytes = is_union or "<BitCast>" in node.detail
    return shows_bytes and any(re.match(r"(unsigned )?int\b", x.type) for x in node.children)
