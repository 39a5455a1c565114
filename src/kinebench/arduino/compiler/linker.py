"""From object code to a module."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from kinebench.arduino.compiler import toolchain
from kinebench.arduino.compiler.diagnostics import BuildError, link_errors
from kinebench.arduino.compiler.own_code import own_objects
from kinebench.arduino.compiler.products import Product, code_of
from kinebench.arduino.compiler.standard_library import archive_for, usual_archives
from kinebench.arduino.compiler.target import Target
from kinebench.arduino.compiler.tasks import flags_for_tasks

STACK_BYTES = 256 * 1024
# An AVR's pointers reach 64 kB. Its registers, its heap and the stack share the first part of that.
AVR_STACK_BYTES, AVR_HEAP_BYTES = 12 * 1024, 16 * 1024  # the heap's where no board is named
MEMORY_BYTES = 16 * 1024 * 1024
_FLAGS = (
    "--entry=_initialize",
    "--export-memory",
    "--stack-first",  # so that an overflow leaves the memory, and traps
    "-Map=map.txt",
    f"--max-memory={MEMORY_BYTES}",
    "--error-limit=0",
)
_UNDEFINED = re.compile(r"(\S*): undefined symbol: (.*)")
_DATUM = re.compile(r"(?m)^ *(\w+) +\w+ +(\w+) +(user|core)-\S*:\(\.(rodata|data|bss)(?!\.extmem)")
_USERS_DATA = re.compile(
    r"(?m)^ *(\w+) +\w+ +\w+ +(user-\S*)\.o:\(\.\w+\.?(.*)\)\n((?: *\w+ +\w+ +\w+ {16,}.*\n)*)"
)
_TAKEN = re.compile(r"symbol type mismatch: (\w{1,100})\n(?:>>>.*\n)*?>>>.*\.a\(")


@dataclass(frozen=True)
class Linked:
    code: bytes
    variable_bytes: int  # of the user's files
    data_end: int  # the address after the last datum on the sketch's side
    link_map: str

    def addresses(self) -> dict[tuple[str, str], int]:
        """By a user's file and a symbol. With no file, it is the symbol in whichever has it."""
        found: dict[tuple[str, str], int] = {}
        for start, file, section, symbols in _USERS_DATA.findall(self.link_map):
            named = [(start, section), *re.findall(r"(\w+) +\w+ +\w+ +(\S+)", symbols)]
            found |= {(x, symbol): int(at, 16) for at, symbol in named for x in (file, "")}
        return found


def link(users: Mapping[str, bytes], target: Target, folder: Path) -> Linked:
    """`users` has the code of each of the user's files, by its staged name."""
    flags = [*_FLAGS, f"-zstack-size={_stack_bytes(target)}"]
    flags += flags_for_tasks(users.values(), target.model, STACK_BYTES)
    archives, ours, renamed = usual_archives(), own_objects(target), set[str]()
    built = code_of([*archives, *ours.values()])
    while True:
        objects = {f"{name}.o": _renamed(code, renamed) for name, code in users.items()}
        objects |= {name: built[each] for name, each in ours.items()}
        # Zig's own parts come last, as a few of their functions only stand in for musl's.
        objects |= {each.name: built[each] for each in reversed(archives)}
        for name, code in objects.items():
            (folder / name).write_bytes(code)
        result = toolchain.run(["wasm-ld", *flags, *objects, "-o", "-"], folder)
        if result.succeeded:
            return _with_sizes(result.output, (folder / "map.txt").read_text("utf-8", "replace"))
        if taken := set(_TAKEN.findall(result.messages)) - renamed:
            renamed |= taken
        elif further := _further_archives(result.messages, archives):
            archives = [*archives, *further]
            built |= code_of(further)
        else:
            raise BuildError(link_errors(result.messages))


def _stack_bytes(target: Target) -> int:
    if target.is_narrow:
        return AVR_STACK_BYTES + (target.model.ram_bytes or AVR_HEAP_BYTES)
    return STACK_BYTES


def _further_archives(messages: str, tried: list[Product]) -> list[Product]:
    found = (
        archive_for(symbol, is_librarys=file.endswith(")"), tried=tried)
        for file, symbol in _UNDEFINED.findall(messages)
    )
    return [*dict.fromkeys(filter(None, found))]


def _with_sizes(code: bytes, link_map: str) -> Linked:
    data = [(int(x, 16), int(y, 16), side, kind) for x, y, side, kind in _DATUM.findall(link_map)]
    variables = [size for _, size, side, kind in data if side == "user" and kind != "rodata"]
    return Linked(
        code, sum(variables), max((at + size for at, size, *_ in data), default=0), link_map
    )


def _renamed(code: bytes, names: set[str]) -> bytes:
    """A global such as `index` clashes with a function that only our C library has.

    The object's table of symbols holds each name after its length, so one letter can change.
    """
    before, heading, table = code.rpartition(b"\x07linking")
    for name in map(str.encode, names):
        length = bytes([len(name)])
        table = table.replace(length + name, length + b"$" + name[1:])
    return before + heading + table
