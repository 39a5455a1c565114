"""One attempt at a build: which of a sketch's files take part, and their way to a module."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TypeVar

from kinebench.arduino.compiler.avr.ram import ram_of
from kinebench.arduino.compiler.build_folder import JOINED_TABS, staged_names, staged_texts
from kinebench.arduino.compiler.debug_info import Variable
from kinebench.arduino.compiler.diagnostics import BuildError, Diagnostic
from kinebench.arduino.compiler.linker import Linked, link
from kinebench.arduino.compiler.memory import Memory
from kinebench.arduino.compiler.objects import Compiler
from kinebench.arduino.compiler.own_code import own_digest
from kinebench.arduino.compiler.preprocessed import Expanded, Place
from kinebench.arduino.compiler.source import Component, SketchSource
from kinebench.arduino.compiler.target import Target
from kinebench.arduino.compiler.text import defines
from kinebench.core.files.cache import digest
from kinebench.core.files.scratch import scratch
from kinebench.core.processors import core_count

T = TypeVar("T")

_SWITCHED_OFF = (
    "An #if switches this file's setup() off, so it would not run. "
    "Check the -D flags in platformio.ini, or choose another board.environment."
)


@dataclass(frozen=True)
class Module:
    code: bytes
    warnings: list[Diagnostic]
    memory: Memory
    variables: list[Variable]
    marks: dict[int, Place]


@dataclass(frozen=True)
class Job:
    source: SketchSource
    target: Target
    params: Mapping[str, float]
    is_described: bool
    is_traced: bool

    @cached_property
    def names(self) -> dict[Path, str]:
        return staged_names(self.source)

    def key(self) -> str:
        groups = (self.source.units, *(part.units for part in self.source.parts))
        layout = [[self.names[path] for path in group] for group in groups]
        texts = staged_texts(self.source, self.params)
        choices = (self._named_main(), self.is_described, self.is_traced)
        return digest(own_digest(), self.target, texts, layout, choices)

    def run(self, replaced: list[Component]) -> Module:
        texts = staged_texts(self.source, self.params, {x for y in replaced for x in y.files})
        tabs = {self.names[tab] for tab in self.source.tabs}
        with scratch() as folder, ThreadPoolExecutor(core_count()) as pool:
            compiler = Compiler(folder, texts, self.target, is_traced=self.is_traced)
            units = self._expand(compiler, pool, replaced)
            self._require_named_main(units.values())
            objects = self._for_each(units, pool, partial(compiler.compile, tabs=tabs))
            linked = link({name: each.code for name, each in objects.items()}, self.target, folder)
            variables = []
            if self.is_described:
                described = self._for_each(units, pool, partial(compiler.describe, tabs=tabs))
                variables = _placed(described, linked)
        memory = Memory(linked.variable_bytes)
        if self.target.is_narrow:
            ram = ram_of([each.symbols for each in objects.values()])
            memory = Memory(ram.total, linked.data_end, ram)
        warnings = [warning for each in objects.values() for warning in each.warnings]
        marks = {n: place for each in objects.values() for n, place in each.marks.items()}
        return Module(linked.code, warnings, memory, variables, marks)

    def _for_each(
        self, units: Mapping[str, Expanded], pool: Executor, work: Callable[[str, Expanded], T]
    ) -> dict[str, T]:
        """The joined tabs go by the main file's name, so that the linker's errors name that."""
        names = (self.names[self.source.main] if x == JOINED_TABS else x for x in units)
        return dict(zip(names, pool.map(work, units, units.values()), strict=True))

    def _expand(
        self, compiler: Compiler, pool: Executor, replaced: list[Component]
    ) -> dict[str, Expanded]:
        """The sketch's own files, then those of each library that one of them really includes.

        Of a replaced library, the headers that we lack stay in use, each with its own code.
        """
        source, names = self.source, self.names
        parts = [x for part in source.parts for x in (part.apart() if part in replaced else [part])]
        waiting = [*([JOINED_TABS] if source.tabs else []), *(names[x] for x in source.units)]
        attempts: dict[str, Expanded | BuildError] = {}
        included: set[str] = set()

        def attempt(name: str) -> Expanded | BuildError:
            try:
                return compiler.expand(name)
            except BuildError as error:
                return error

        while waiting:
            for name, unit in zip(waiting, pool.map(attempt, waiting), strict=True):
                attempts[name] = unit
                text = unit if isinstance(unit, Expanded) else Expanded(unit.output)
                included |= {span.place.file for span in text.users_spans} - {name}
            used = [part for part in parts if any(names[x] in included for x in part.files)]
            waiting = [names[x] for part in used for x in part.units if names[x] not in attempts]
        # A .cpp that another file includes is not compiled again, and may not even stand alone.
        units = {name: unit for name, unit in attempts.items() if name not in included}
        if errors := [x for y in units.values() if isinstance(y, BuildError) for x in y.errors]:
            raise BuildError([x for x in errors if x.missing_header] or errors)
        return {name: unit for name, unit in units.items() if isinstance(unit, Expanded)}

    def _named_main(self) -> str | None:
        return self.names[self.source.main] if self.source.is_main_named else None

    def _require_named_main(self, units: Iterable[Expanded]) -> None:
        if name := self._named_main():
            spans = [(unit, x) for unit in units for x in unit.users_spans if x.place.file == name]
            text = b"".join(unit.text[x.start : x.end] for unit, x in spans)
            if not defines(text.decode(errors="replace"), "setup"):
                raise BuildError([Diagnostic(_SWITCHED_OFF, Place(name, 0))])


def _placed(by_file: Mapping[str, list[Variable]], linked: Linked) -> list[Variable]:
    """Files that include one header each list its variables, and each has its own statics."""
    addresses, found = linked.addresses(), {}
    for file, variables in by_file.items():
        for each in variables:
            address = addresses.get((file if each.is_private else "", each.symbol))
            found[each.path, None if each.is_constant else address] = replace(each, address=address)
    in_use = {path for path, address in found if address}
    return [x for (path, address), x in found.items() if address or path not in in_use]
