"""From a sketch's texts to one WebAssembly module."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from kinebench.arduino.compiler.constants import definitions_in
from kinebench.arduino.compiler.debug_info import Variable
from kinebench.arduino.compiler.diagnostics import BuildError, Diagnostic
from kinebench.arduino.compiler.job import Job, Module
from kinebench.arduino.compiler.memory import Memory
from kinebench.arduino.compiler.messages import Explainer
from kinebench.arduino.compiler.objects import kept
from kinebench.arduino.compiler.preprocessed import STAGED, Place
from kinebench.arduino.compiler.process import ToolError
from kinebench.arduino.compiler.source import Component, SketchSource
from kinebench.arduino.compiler.target import Target
from kinebench.arduino.compiler.templates import TOO_DEEP
from kinebench.arduino.compiler.toolchain import STORE
from kinebench.core.errors import InputError, place, reason
from kinebench.core.inspection import Call, Line
from kinebench.core.progress import compiling
from kinebench.soccer.programs.source import shown_path
from kinebench.soccer.spec.board.board import Board
from kinebench.soccer.spec.board.models import board_model

_MAX_WARNINGS = 10
_FRAME = re.compile(rf"- (.+?)(?:\([^(\n]*\).*)?\n +at \S*?({STAGED.pattern}):([1-9]\d*)")
_NO_AVR = (
    "This sketch does not build for an Uno ({}), so an int has 32 bits in it. "
    "Name its board in board.model."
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
    job = Job(source, Target(model, is_narrow=model.is_avr), params, is_described, is_traced)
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


@compiling("the sketch")
def _fitted(job: Job, explainer: Explainer) -> Module:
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


def _build(job: Job, explainer: Explainer) -> Module:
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
