"""A sketch's variables and their types, from the notes that Clang writes for a debugger.

The notes are read in the intermediate text, where they have an AVR's own sizes and offsets. They
come from a pass of their own, so the code that runs is the same whether anyone looks or not.
"""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from kinebench.arduino.compiler.intermediate import VARIABLE, Intermediate

FLAGS = ("-g", "-fstandalone-debug")

Kind = Literal[
    "signed", "unsigned", "float", "bool", "array", "struct", "pointer", "reference", "other"
]
_FOLDED = re.compile(r"var: (!\d+), expr: !DIExpression\(DW_OP_const[us], (\d+), DW_OP_stack_value")
_ENCODINGS: dict[str, Kind] = {
    "boolean": "bool",
    "float": "float",
    "signed": "signed",
    "signed_char": "signed",
}
_POINTERS: dict[str, Kind] = {"pointer_type": "pointer", "reference_type": "reference"}


@dataclass(eq=False, repr=False)
class Type:
    """Types may refer to each other in a circle."""

    kind: Kind
    name: str
    bits: int
    inner: "Type | None" = None  # an array's element, or what a pointer leads to
    count: int = 0  # of an array's elements
    members: dict[str, "Member"] = field(default_factory=dict)
    names: dict[int, str] = field(default_factory=dict)  # an enum's
    is_letter: bool = False
    is_ours: bool = False  # a class of the core or of a stand-in

    def number(self, bits: int, width: int = 0) -> float:
        """What these bits mean. `width` is a bit-field's."""
        bits &= (1 << (width := width or self.bits)) - 1
        if self.kind == "float":
            layout = "<f" if width == 32 else "<d"
            return float(*struct.unpack(layout, bits.to_bytes(width // 8, "little")))
        if self.kind == "bool":
            return bool(bits)
        return bits - (bits >> (width - 1) << width) * (self.kind == "signed")


@dataclass(frozen=True)
class Member:
    type: Type
    offset: int  # in bits
    width: int = 0  # a bit-field's
    is_constant: bool = False
    is_hidden: bool = False  # a private one of ours, which the real library does not have


@dataclass(frozen=True)
class Variable:
    path: tuple[str, ...]  # its namespaces, classes and function, and then its own name
    type: Type
    is_constant: bool
    symbol: str = ""
    is_private: bool = False  # to its file, so another file may have the same symbol
    folded: float | None = None  # the value of a constant that has no place in memory
    address: int | None = None  # None if the linker has dropped it


def with_statics_kept(code: str) -> str:
    """The optimiser would drop, split or shrink a static variable whose address nobody takes."""
    statics = [
        f"ptr {each['name']}"
        for each in VARIABLE.finditer(code)
        if each["kind"] == "global" and each["linkage"] == "internal "
    ]
    # Nothing refers to this table, so the linker drops it.
    return f"{code}\n@kb.statics = weak constant [{len(statics)} x ptr] [{', '.join(statics)}]\n"


def variables_of(unit: Intermediate) -> list[Variable]:
    """Those in the user's files, in the order in which they are written."""
    return [variable for _, variable in sorted(_Notes(unit).variables(), key=lambda x: x[0])]


class _Notes:
    def __init__(self, unit: Intermediate) -> None:
        self._unit, self._fields = unit, unit.fields
        self._types: dict[str, Type] = {}

    def variables(self) -> Iterator[tuple[tuple[int, int], Variable]]:
        stored = {}
        for each in VARIABLE.finditer(self._unit.code):
            if attached := re.search(r"!dbg (!\d+)", each["options"]):
                stored[self._fields(attached[1])["var"]] = each
        folded = dict(_FOLDED.findall(self._unit.code))
        for note in (*stored, *folded):
            fields = self._fields(note)
            if self._name(fields) in ("", "_vtable$") or not self._is_users(fields):
                continue
            variable = Variable(self._path(fields), *self._qualified(fields.get("type", "")))
            if match := stored.get(note):
                symbol = self._text(match["name"][1:])
                variable = replace(variable, symbol=symbol, is_private=fields["isLocal"] == "true")
            elif variable.type.kind in ("signed", "unsigned", "float", "bool"):
                variable = replace(variable, folded=variable.type.number(int(folded[note])))
            yield (int(fields["file"][1:]), int(fields.get("line", 0))), variable

    def _list(self, note: str) -> Iterator[dict[str, str]]:
        return map(self._fields, re.findall(r"!\d+", self._unit.notes.get(note, "")))

    def _text(self, masked: str) -> str:
        escaped = self._unit.unmasked(masked).strip('"').encode()
        data = re.sub(rb"\\([0-9A-F]{2})", lambda x: bytes.fromhex(x[1].decode()), escaped)
        return data.decode(errors="replace")

    def _name(self, fields: dict[str, str]) -> str:
        return self._text(fields.get("name", ""))

    def _is_users(self, fields: dict[str, str]) -> bool:
        return bool(self._unit.file_of(fields))

    def _path(self, fields: dict[str, str]) -> tuple[str, ...]:
        scope = self._fields(fields.get("declaration", "")).get("scope") or fields.get("scope")
        outer = self._path(self._fields(scope)) if scope else ()
        return (*outer, name) if (name := self._name(fields).partition("<")[0]) else outer

    def _qualified(self, note: str) -> tuple[Type, bool]:
        """The type, and whether it is constant."""
        is_constant, fields = False, self._fields(note)
        while (tag := _tag(fields)) not in _POINTERS and "baseType" in fields:
            is_constant |= tag == "const_type"
            fields = self._fields(fields["baseType"])
        return self._type(note), is_constant

    def _type(self, note: str) -> Type:
        if note in self._types:
            return self._types[note]
        fields = self._fields(note)
        tag, base = _tag(fields), fields.get("baseType", "")
        if tag in ("typedef", "const_type", "volatile_type", "atomic_type", "restrict_type"):
            return self._type(base)
        made = self._types[note] = Type("other", self._name(fields), int(fields.get("size", 0)))
        if "encoding" in fields and made.bits <= 64:
            made.kind = _ENCODINGS.get(fields["encoding"].removeprefix("DW_ATE_"), "unsigned")
            made.is_letter = made.name == "char"
        elif tag in _POINTERS:
            made.kind, made.inner = _POINTERS[tag], self._type(base)
            made.name = f"{made.inner.name or 'void'}{'*' if made.kind == 'pointer' else '&'}"
        elif tag == "enumeration_type":
            made.kind = self._type(base).kind if base else "signed"
            for each in self._list(fields.get("elements", "")):
                made.names.setdefault(int(each["value"]), self._name(each))
        elif tag == "array_type":
            vars(made).update(vars(self._array(self._type(base), fields)))
        elif tag in ("structure_type", "class_type", "union_type"):
            made.kind, made.is_ours = "struct", not self._is_users(fields)
            made.members = dict(self._members(fields, is_ours=made.is_ours))
            if elements := made.members.get("__elems_"):  # it is a std::array
                vars(made).update(vars(elements.type))
        return made

    def _array(self, element: Type, fields: dict[str, str]) -> Type:
        name, sizes = element.name, ""
        for each in reversed([*self._list(fields.get("elements", ""))]):
            count = int(each["count"]) if each.get("count", "").isdigit() else 0
            sizes = f"[{count}]{sizes}"
            element = Type("array", name + sizes, count * element.bits, element, count)
        return element

    def _members(self, fields: dict[str, str], *, is_ours: bool) -> Iterator[tuple[str, Member]]:
        """Those of a base class and of a nameless union stand among its own."""
        usual = "Private" if _tag(fields) == "class_type" else "Public"
        for each in self._list(fields.get("elements", "")):
            flags, name = each.get("flags", ""), self._name(each)
            if _tag(each) not in ("member", "inheritance") or re.search("Stat|Artif|Virt", flags):
                continue
            kind, is_constant = self._qualified(each["baseType"])
            offset, width = int(each.get("offset", 0)), int(each["size"]) if "Bit" in flags else 0
            access = re.search(r"Public|Protected|Private", flags)
            is_hidden = is_ours and (access[0] if access else usual) != "Public"
            if name:
                yield name, Member(kind, offset, width, is_constant, is_hidden)
            else:
                inner = kind.members.items()
                yield from ((key, replace(x, offset=offset + x.offset)) for key, x in inner)


def _tag(fields: dict[str, str]) -> str:
    return fields.get("tag", "").removeprefix("DW_TAG_")
