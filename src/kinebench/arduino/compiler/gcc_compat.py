"""Code that the boards' compiler lets pass and Clang refuses, patched in the expanded text.

That compiler is GCC, mostly with -fpermissive. Each patch answers one of Clang's errors.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from kinebench.arduino.compiler.diagnostics import Diagnostic
from kinebench.arduino.compiler.preprocessed import Edit, Expanded
from kinebench.arduino.compiler.syntax import enclosing, parse, text_of
from kinebench.soccer.programs.edits import edited

_TYPE = r"'([^']+)'(?: \(aka '[^']+'\))?"
_NUMBER = re.compile(
    r"(?:(?:const|volatile|u?n?signed|int|long|short|char|byte|u?int\d+_t|bool) ?)+"
)


def patched(unit: Expanded, errors: list[Diagnostic]) -> Expanded:
    patcher = _Patcher(unit)
    edits = [
        edit
        for error in errors
        for pattern, patch in _PATCHES
        if (match := re.match(pattern, error.message))
        for edit in patch(patcher, error, match)
    ]
    return Expanded(edited(unit.text, dict.fromkeys(edits)))


def with_returns(unit: Expanded) -> Expanded:
    """Clang lets a function end with no return only if its type is a plain one, unlike String."""
    text = unit.users_text()
    if not (starts := [x.start() for x in re.finditer(rb"\bString\s+[\w:]+\s*\([^;{]*\{", text)]):
        return unit
    tree = parse(text)
    functions = [x for at in starts if (x := enclosing(tree, at, "function_definition"))]
    kinds = [(x, x.child_by_field_name("type")) for x in functions]
    ends = {
        x.end_byte - 1
        for x, kind in kinds
        if kind and kind.start_byte in starts and not x.has_error
    }
    return Expanded(edited(unit.text, [(end, end, b"return {};") for end in ends]))


@dataclass
class _Patcher:
    unit: Expanded

    @cached_property
    def tree(self) -> Node:
        return parse(self.unit.users_text())

    def extra_qualification(self, error: Diagnostic, _: re.Match[str]) -> Iterator[Edit]:
        start = max(error.offset - 200, 0)
        if match := re.search(rb"\w+ *:: *\Z", self.unit.text[start : error.offset]):
            yield start + match.start(), error.offset, b""

    def repeated_default(self, error: Diagnostic, _: re.Match[str]) -> Iterator[Edit]:
        for start, end in error.ranges[:1]:
            yield self.unit.text.rindex(b"=", 0, start), end, b""

    def missing_type(self, error: Diagnostic, _: re.Match[str]) -> Iterator[Edit]:
        # A call outside any function gets the same error, and is a real mistake.
        after = self.unit.text[error.offset : error.offset + 500]
        if error.ranges or re.match(rb"\w+\s*\([^;{}]*\)\s*\{", after):
            yield error.offset, error.offset, b"int "

    def late_static(self, error: Diagnostic, _: re.Match[str]) -> Iterator[Edit]:
        yield from self._keyword(error.offset, b"static", b"")

    def not_constant(self, error: Diagnostic, _: re.Match[str]) -> Iterator[Edit]:
        """GCC works out sqrt(2) and its like while it compiles."""
        if any(
            re.search(r"non-constexpr function|read of non-constexpr", x.message)
            for x in error.notes
        ):
            node = enclosing(self.tree, error.offset, "declaration", "field_declaration")
            is_member = node and node.type == "field_declaration"
            yield from self._keyword(
                error.offset, b"constexpr", b"inline const" if is_member else b"const"
            )

    def sized_at_run_time(self, error: Diagnostic, _: re.Match[str]) -> Iterator[Edit]:
        node = enclosing(self.tree, error.offset, "init_declarator")
        if not node or not (values := node.child_by_field_name("value")):
            return
        name = re.split(rb"\W", text_of(node))[0]
        stores = [
            b"%s[%d] = %s" % (name, i, text_of(x)) for i, x in enumerate(values.named_children)
        ]
        if values.type == "initializer_list" and self.unit.text.startswith(b";", values.end_byte):
            lines = b"\n" * text_of(values).count(b"\n")
            zeros = b"; __builtin_memset(%s, 0, sizeof %s)" % (name, name)
            yield node.children[0].end_byte, node.end_byte, b", ".join([zeros, *stores]) + lines

    def jump_past_variable(self, error: Diagnostic, _: re.Match[str]) -> Iterator[Edit]:
        """`case 1: int x = 5;` becomes `int x; x = 5;`, which a later case may jump past."""
        for note in error.notes:
            node = enclosing(self.tree, note.offset, "init_declarator")
            if not node or not node.parent or not (kind := node.parent.child_by_field_name("type")):
                continue
            parts = [
                re.fullmatch(rb"([*\s]*)(\w+)(\s*=.*)?", text_of(x), re.DOTALL)
                for x in node.parent.children_by_field_name("declarator")
            ]
            if not all(parts) or text_of(kind) in (b"auto", b"String"):
                continue
            is_pointer = any(x and b"*" in x[1] for x in parts)
            prefix = (
                self.unit.text[node.parent.start_byte : kind.end_byte]
                if is_pointer
                else text_of(kind)
            )
            statements = [
                b"%s %s%s; " % (prefix, x[1], x[2]) + (x[2] + x[3] + b";" if x[3] else b"")
                for x in parts
                if x
            ]
            lines = text_of(node.parent).count(b"\n") - b"".join(statements).count(b"\n")
            yield node.parent.start_byte, node.parent.end_byte, b"".join(statements) + b"\n" * lines

    def conversion(self, error: Diagnostic, match: re.Match[str]) -> Iterator[Edit]:
        for start, end in error.ranges[-1:]:
            yield from self._cast(start, end, match[1], match[2])

    def argument(self, error: Diagnostic, _: re.Match[str]) -> Iterator[Edit]:
        call = enclosing(self.tree, error.offset, "call_expression", "init_declarator")
        arguments = call.named_children[-1].named_children if call else []
        for note in error.notes:
            position = re.search(r"(\d+)\w\w argument", note.message)
            if not position or int(position[1]) > len(arguments):
                continue
            node = arguments[int(position[1]) - 1]
            types = re.search(rf"from {_TYPE} to {_TYPE}", note.message)
            if lost := re.search(r"\('([^']*(?:\*|\[\d*\]))'.*would lose", note.message):
                wanted = re.sub(r"const |volatile ", "", re.sub(r"\[\d*\]", "*", lost[1]))
                edits = [*self._cast(*node.byte_range, wanted, lost[1])]
            else:
                edits = [*self._cast(*node.byte_range, types[2], types[1])] if types else []
            if edits:
                yield from edits
                return

    def pointer_comparison(self, error: Diagnostic, _: re.Match[str]) -> Iterator[Edit]:
        for start, end in error.ranges:
            yield from [(start, start, b"(long)("), (end, end, b")")]

    def standard_name(self, error: Diagnostic, _: re.Match[str]) -> Iterator[Edit]:
        """`using namespace std` brings names, such as byte, that older compilers did not have."""
        found = {"::" in note.message for note in error.notes}
        if found == {True, False} and any("'std::" in note.message for note in error.notes):
            yield error.offset, error.offset, b" ::"

    def library_name(self, error: Diagnostic, match: re.Match[str]) -> Iterator[Edit]:
        """Our C library has names that the board's lacks, such as y1 and index. They give way."""
        if not any(x.place and "libc" in x.place.file for x in error.notes):
            return
        word = re.compile(rb"\b%s\b" % match[1].encode())
        for span in self.unit.spans:
            if not span.place.is_users and "libc" in span.place.file:
                for each in word.finditer(self.unit.text, span.start, span.end):
                    yield each.start(), each.start(), b"__hidden_"

    def _cast(self, start: int, end: int, wanted: str, given: str) -> Iterator[Edit]:
        """GCC casts between pointers and whole numbers, and from a whole number to an enum."""
        has_pointer = any(x in wanted + given for x in "*[")
        is_scalar = [bool(_NUMBER.fullmatch(x)) or "*" in x or "[" in x for x in (wanted, given)]
        enum = rb"\benum\s+%s\b|\benum\b[^;]*\}\s*%s\s*;" % (
            (re.escape(wanted.split("::")[-1].split()[-1]).encode(),) * 2
        )
        if (has_pointer and all(is_scalar)) or (
            _NUMBER.fullmatch(given) and re.search(enum, self.unit.text)
        ):
            yield from [(start, start, b"(%s)(long)(" % wanted.encode()), (end, end, b")")]

    def _keyword(self, offset: int, old: bytes, new: bytes) -> Iterator[Edit]:
        statement = max(self.unit.text.rfind(x, 0, offset) for x in (b";", b"}"))
        if (start := self.unit.text.rfind(old, statement + 1, offset)) >= 0:
            yield start, start + len(old), new


_PATCHES: list[tuple[str, Callable[[_Patcher, Diagnostic, re.Match[str]], Iterator[Edit]]]] = [
    ("extra qualification on member", _Patcher.extra_qualification),
    ("redefinition of default argument", _Patcher.repeated_default),
    ("cannot add a default template argument", _Patcher.repeated_default),
    ("a type specifier is required", _Patcher.missing_type),
    ("static declaration of .* follows non-static", _Patcher.late_static),
    ("constexpr variable .* must be initialized by a constant", _Patcher.not_constant),
    ("variable-sized object may not be initialized", _Patcher.sized_at_run_time),
    ("cannot jump from", _Patcher.jump_past_variable),
    (rf"cannot initialize .* of type {_TYPE} with an .value of type {_TYPE}", _Patcher.conversion),
    (rf".*assigning to {_TYPE} from (?:incompatible type )?{_TYPE}", _Patcher.conversion),
    ("no matching (member function|function|constructor)", _Patcher.argument),
    ("reference to .* is ambiguous", _Patcher.standard_name),
    ("comparison between pointer and integer", _Patcher.pointer_comparison),
    (r"redefinition of '(\w+)' as different kind of symbol", _Patcher.library_name),
]
