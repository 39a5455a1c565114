"""From a sketch's texts to one WebAssembly module."""

import re
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from kinebench.arduino.compiler.avr.ram import ram_of
from kinebench.arduino.compiler.build_folder import JOINED_TABS, staged_names, staged_texts
from kinebench.arduino.compiler.constants import definitions_in
from kinebench.arduino.compiler.debug_info import Variable
from kinebench.arduino.compiler.diagnostics import BuildError, Diagnostic
from kinebench.arduino.compiler.linker import Linked, link
from kinebench.arduino.compiler.memory import Memory
from kinebench.arduino.compiler.messages import Explainer
from kinebench.arduino.compiler.objects import Compiler, kept, own_digest
from kinebench.arduino.compiler.preprocessed import STAGED, Expanded, Place
from kinebench.arduino.compiler.process import ToolError
from kinebench.arduino.compiler.source import Component, SketchSource
from kinebench.arduino.compiler.target import Target
from kinebench.arduino.compiler.templates import TOO_DEEP
from kinebench.arduino.compiler.text import defines
from kinebench.arduino.compiler.toolchain import STORE, scratch
from kinebench.core.errors import InputError, place, reason
from kinebench.core.files.cache import digest
from kinebench.core.inspection import Call, Line
from kinebench.core.processors import core_count
from kinebench.soccer.programs.source import shown_path
from kinebench.soccer.spec.board.board import Board
from kinebench.soccer.spec.board.models import board_model

_MAX_WARNINGS = 10
_FRAME = re.compile(rf"- (.+?)(?:\([^(\n]*\).*)?\n +at \S*?({STAGED.pattern}):([1-9]\d*)")
_NO_AVR = (
    "This sketch does not build for an Uno ({}), so an int has 32 bits in it. "
    "Name its board in board.model."
)
_SWITCHED_OFF = (
    "An #if switches this file's setup() off, so it would not run. "
    "Check the -D flags in platformio.ini, or choose another board.environment."
)


@dataclass(frozen=True)
class Firmware:
    wasm: bytes
    warnings: tuple[str, ...]
    paths: dict[str, Path]  # the user's files, by their names in the module's debug lines
    memory: Memory
    variables: list[Variable]  # only if they were asked for
    marks: dict[int, Line]  # in a traced build, the line of each

    def locate(self, backtrace: str) -> Line | None:
        """The innermost line of the user's in a backtrace from wasmtime."""
        return next((call.line for call in self.calls(backtrace)), None)

    def calls(self, backtrace: str) -> list[Call]:
        """Those of the user's functions, the innermost first."""
        found = (each for each in _FRAME.findall(backtrace) if each[1] in self.paths)
        return [Call(name, Line(self.paths[file], int(line))) for name, file, line in found]

    def locate_site(self, site: int) -> Line | None:
        line = site % 2**32
        names = (name for name in self.paths if Place(name, line).site == site)
        return next((Line(self.paths[name], line) for name in names), None)


def build(
    source: SketchSource,
    board: Board,
    params: Mapping[str, float],
    *,
    is_described: bool = False,
    is_traced: bool = False,
) -> Firmware:
    model = board_model(board.model)
    job = _Job(
        source,
        staged_names(source),
        Target(model, is_narrow=model.is_avr),
        params,
        is_described,
        is_traced,
    )
    explainer = Explainer(source, board.model)
    try:
        module = kept(f"{job.key()}.module", lambda: _fitted(job, explainer))
    except BuildError as error:
        raise explainer.refusal(error.errors) from None
    except ToolError as error:
        raise explainer.tool_refusal(error) from None
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        fault = f"cannot be built: {reason(error)}{where}"
        raise InputError(f"{shown_path(source.main)} {fault}. Check the disk.") from None
    if excess := module.memory.refusal(model):
        raise explainer.refusal([excess])
    found = [*module.memory.warnings(model), *module.warnings]
    warnings = dict.fromkeys([*_roundings(source, params), *map(explainer.warning, found)])
    marks = {n: Line(explainer.paths[x.file], x.line) for n, x in module.marks.items()}
    return Firmware(
        module.code,
        tuple(warnings)[:_MAX_WARNINGS],
        explainer.paths,
        module.memory,
        module.variables,
        marks,
    )


@dataclass(frozen=True)
class _Module:
    code: bytes
    warnings: list[Diagnostic]
    memory: Memory
    variables: list[Variable]
    marks: dict[int, Place]


@dataclass(frozen=True)
class _Job:
    source: SketchSource
    names: dict[Path, str]
    target: Target
    params: Mapping[str, float]
    is_described: bool
    is_traced: bool

    def key(self) -> str:
        groups = (self.source.units, *(part.units for part in self.source.parts))
        layout = [[self.names[path] for path in group] for group in groups]
        texts = staged_texts(self.source, self.params)
        choices = (self._named_main(), self.is_described, self.is_traced)
        return digest(own_digest(), self.target, texts, layout, choices)

    def run(self, replaced: list[Component]) -> _Module:
        texts = staged_texts(self.source, self.params, {x for y in replaced for x in y.files})
        tabs = {self.names[tab] for tab in self.source.tabs}
        with scratch() as folder, ThreadPoolExecutor(core_count()) as pool:
            compiler = Compiler(folder, texts, self.target, is_traced=self.is_traced)
            units = self._expand(compiler, pool, replaced)
            self._require_named_main(units.values())
            objects = [*pool.map(lambda name: compiler.compile(name, units[name], tabs), units)]
            described = pool.map(
                lambda x: compiler.describe(x, units[x], tabs), units if self.is_described else ()
            )
            ours = {paths[0]: compiler.own_unit(paths) for paths in self.target.own_units()}
            names = [self.names[self.source.main] if x == JOINED_TABS else x for x in units]
            users = {name: each.code for name, each in zip(names, objects, strict=True)}
            linked = link(users, ours, self.target, folder)
            variables = _placed(dict(zip(names, described, strict=False)), linked)
        memory = Memory(linked.variable_bytes)
        if self.target.is_narrow:
            ram = ram_of([each.symbols for each in objects])
            memory = Memory(ram.total, linked.data_end, ram)
        marks = {number: place for each in objects for number, place in each.marks.items()}
        return _Module(
            linked.code, [x for each in objects for x in each.warnings], memory, variables, marks
        )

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
    addresses, found = linked.addresses() if by_file else {}, {}
    for file, variables in by_file.items():
        for each in variables:
            address = addresses.get((file if each.is_private else "", each.symbol))
            found[each.path, None if each.is_constant else address] = replace(each, address=address)
    in_use = {path for path, address in found if address}
    return [x for (path, address), x in found.items() if address or path not in in_use]


def _fitted(job: _Job, explainer: Explainer) -> _Module:
    """A scenario that names no board has an Uno's numbers, unless its sketch cannot be an Uno's."""
    if job.target.model.is_real:
        return _build(job, explainer)
    try:
        if (module := _build(job, explainer)).memory.is_addressable:
            return module
        cause = Diagnostic("its variables are too large")
    except BuildError as error:
        if (cause := error.errors[0]).message.startswith(TOO_DEEP):
            raise
    module = _build(replace(job, target=replace(job.target, is_narrow=False)), explainer)
    note = Diagnostic(_NO_AVR.format(cause.message), cause.users_place)
    return replace(module, warnings=[note, *module.warnings])


def _build(job: _Job, explainer: Explainer) -> _Module:
    """A team's copy of a library wins over ours, unless it needs the real chip."""
    STORE.trim()
    replaced: list[Component] = []
    notes: list[Diagnostic] = []
    failures: list[BuildError] = []
    while True:
        try:
            module = job.run(replaced)
        except BuildError as error:
            failures.append(error)
        else:
            return replace(module, warnings=notes + module.warnings)
        replaceable = [x for x in job.source.parts if x.has_stand_in and x not in replaced]
        if not (blamed := _blamed(failures[-1].errors, replaceable, explainer)):
            raise _with_causes(failures, notes)
        part, cause = blamed
        replaced.append(part)
        text = f"{part.name} cannot be built here, so Kinebench's own version is used."
        said = f"{text} The compiler said: {cause.message}"
        notes.append(Diagnostic(said, cause.users_place, is_remark=True))


def _blamed(
    errors: list[Diagnostic], parts: list[Component], explainer: Explainer
) -> tuple[Component, Diagnostic] | None:
    """An error may follow from the one before it, but each missing header stands alone."""
    for error in [x for x in errors if x.missing_header] or errors[:1]:
        at_fault = {explainer.path_of(each) for each in [error, *error.notes]}
        if part := next((x for x in parts if at_fault & {*x.files, *x.units}), None):
            return part, error
    return None


def _with_causes(failures: list[BuildError], notes: list[Diagnostic]) -> BuildError:
    """The last errors may only follow from a library's replacement, so they name that too."""
    first, last = failures[0], failures[-1]
    # With a syntax error in the team's copy, the stand-in's errors would only mislead.
    if first.errors[0].message.startswith("expected"):
        return first
    return BuildError(last.errors + notes)


def _roundings(source: SketchSource, params: Mapping[str, float]) -> list[str]:
    return [
        f"{place(shown_path(path), each.line_in(text))}: {name} holds a whole number, "
        f"so {value:g} becomes {round(value)}."
        for name, value in params.items()
        if value != round(value)
        for path, text in source.files.items()
        for each in definitions_in(text)
        if each.constant.name == name and each.has_whole_type
    ]
