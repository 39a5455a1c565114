"""From one of the user's files to its object code."""

import pickle
import zlib
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TypeVar

from kinebench.arduino.compiler import debug_info, diagnostics, file_guard, hazards, toolchain
from kinebench.arduino.compiler.arithmetic import with_boards_arithmetic
from kinebench.arduino.compiler.avr import hazards as avr_hazards
from kinebench.arduino.compiler.avr.overflow import with_checked_products
from kinebench.arduino.compiler.avr.ram import Symbols, symbols_of
from kinebench.arduino.compiler.bounds import with_checked_indices
from kinebench.arduino.compiler.build_folder import DEFINITIONS
from kinebench.arduino.compiler.debug_info import Variable
from kinebench.arduino.compiler.diagnostics import BuildError, Diagnostic, errors_of, warnings_of
from kinebench.arduino.compiler.includes import FIRMWARE
from kinebench.arduino.compiler.intermediate import Intermediate
from kinebench.arduino.compiler.line_marks import Marker, first_marks
from kinebench.arduino.compiler.own_code import own_digest
from kinebench.arduino.compiler.preprocessed import STAGED, Expanded, Place
from kinebench.arduino.compiler.process import Limits, ToolError, ToolResult
from kinebench.arduino.compiler.races import races
from kinebench.arduino.compiler.target import AS_WRITTEN, CODE, INTERMEDIATE, PRELUDE, Target, is_c
from kinebench.arduino.compiler.templates import without_explosion
from kinebench.arduino.compiler.timing import with_time_of_sums
from kinebench.arduino.compiler.toolchain import STORE
from kinebench.core.files.cache import digest

T = TypeVar("T")

_MAX_PATCH_ROUNDS = 8
_LINES = ("-gline-tables-only", "-fdebug-compilation-dir=.")
# Each block of the user's code calls the core, which charges it simulated time.
_METERED = [
    flag
    for option in ("type=2", "trace-pc", "no-prune")
    for flag in ("-Xclang", f"-fsanitize-coverage-{option}")
]


@dataclass(frozen=True)
class ObjectFile:
    code: bytes
    warnings: list[Diagnostic] = field(default_factory=list)
    symbols: Symbols = field(default_factory=dict)  # an AVR's, for the count of its RAM
    marks: dict[int, Place] = field(default_factory=dict)  # in a traced build


class Compiler:
    def __init__(
        self, folder: Path, texts: Mapping[str, str], target: Target, *, is_traced: bool = False
    ) -> None:
        """The staged texts are written into `folder`, which takes the intermediate files too."""
        self._folder, self._texts, self._target = folder, texts, target
        self._first_marks = first_marks(texts) if is_traced else {}
        for name, text in texts.items():
            (folder / name).write_bytes(text.encode(errors="replace"))
        file_guard.show_only([PRELUDE.parent, FIRMWARE, toolchain.home()], folder)

    def expand(self, name: str) -> Expanded:
        """Preprocess a file. The result is cached by the texts of all that it could include."""

        def make() -> bytes:
            flags = [*self._target.preprocessor_flags(name), "-include", DEFINITIONS, "-E"]
            text = self._output(name, *flags, "-ferror-limit=0", limits=toolchain.EXPANDING)
            return zlib.compress(text.replace(b"\r\n", b"\n"), level=1)

        reached = [DEFINITIONS, name]
        for each in reached:
            reached += sorted({*STAGED.findall(self._texts.get(each, ""))} - {*reached})
        texts = [(each, self._texts.get(each)) for each in reached]
        key = digest(self._key(), texts)
        return Expanded(zlib.decompress(STORE.kept(f"{key}.expanded", make)))

    def compile(self, name: str, unit: Expanded, tabs: Collection[str]) -> ObjectFile:
        """The expanded text is the cache's key, so an edit costs only the files that it changes."""
        key = digest(self._key(), unit.text, self._first_marks)
        return kept(f"{key}.unit", partial(self._compile, name, unit, tabs))

    def describe(self, name: str, unit: Expanded, tabs: Collection[str]) -> list[Variable]:
        def make() -> list[Variable]:
            _, result = self._accepted(name, unit, tabs, *debug_info.FLAGS)
            return debug_info.variables_of(Intermediate(result.output))

        return kept(f"{digest(self._key(), unit.text)}.variables", make)

    def _key(self) -> str:
        return digest(own_digest(), self._target)

    def _compile(self, name: str, unit: Expanded, tabs: Collection[str]) -> ObjectFile:
        from kinebench.arduino.compiler.avr.arguments import with_boards_order

        model, is_narrow = self._target.model, self._target.is_narrow
        unit, warnings = with_boards_order(unit) if is_narrow and not is_c(name) else (unit, [])
        unit, result = self._accepted(name, unit, tabs)
        file_guard.refuse_assembly(result.output.decode(), unit)
        written = Intermediate(result.output)
        clangs = warnings_of(result.messages, unit)
        code = with_checked_indices(written.code, written)
        warnings += [*races(written, self._target), *hazards.hazards(clangs, model)]
        if is_narrow:
            code = with_checked_products(code)
            warnings += avr_hazards.hazards(written, unit.text, clangs)
        code = with_time_of_sums(code, written, model.slow_sums)
        code = with_boards_arithmetic(code, written, model)
        symbols = symbols_of(written, name) if is_narrow else {}
        marker = Marker(unit, written, self._first_marks)
        code = marker.marked(debug_info.with_statics_kept(self._target.for_webassembly(code)))
        file = self._written(f"{name}.ll", written.unmasked(code).encode())
        metered = self._output(file, *toolchain.WEBASSEMBLY, *CODE, *_LINES, *_METERED, "-c")
        return ObjectFile(metered, warnings, symbols, marker.places)

    def _accepted(
        self, name: str, unit: Expanded, tabs: Collection[str], *more: str
    ) -> tuple[Expanded, ToolResult]:
        """The text that Clang accepted, and what it made of it."""
        from kinebench.arduino.compiler.gcc_compat import patched, with_returns
        from kinebench.arduino.compiler.prototypes import with_prototypes

        if any(span.place.file in tabs for span in unit.users_spans):
            unit = with_prototypes(unit, tabs)
        unit = with_returns(unit)
        flags = [*self._target.language_flags(name), *CODE, *_LINES, *AS_WRITTEN, *INTERMEDIATE]
        flags += [*more, "-Wno-everything", *diagnostics.IN_EXPANDED_TEXT, "-ferror-limit=500"]
        flags += [*hazards.FLAGS, *(avr_hazards.FLAGS if self._target.is_narrow else ())]
        for _ in range(_MAX_PATCH_ROUNDS):
            file = self._written(f"{name}.i" if is_c(name) else f"{name}.ii", unit.text)
            result = without_explosion(partial(self._clang, file, *flags), len(unit.text))
            if result.succeeded:
                return unit, result
            errors = errors_of(result.messages, unit)
            if (better := patched(unit, errors)) == unit:
                break
            unit = better
        raise BuildError(errors)

    def _written(self, file: str, data: bytes) -> str:
        (self._folder / file).write_bytes(data)
        return file

    def _output(self, file: str, *flags: str, limits: Limits | None = None) -> bytes:
        result = self._clang(file, "-Wno-everything", *flags, limits=limits)
        if not result.succeeded:
            raise BuildError(errors_of(result.messages), result.output)
        return result.output

    def _clang(self, file: str, *flags: str, limits: Limits | None = None) -> ToolResult:
        always = [*file_guard.FLAGS, *diagnostics.FLAGS]
        try:
            return toolchain.run(["clang", *always, *flags, file, "-o", "-"], self._folder, limits)
        except ToolError as error:
            error.file = file
            raise


def kept(name: str, make: Callable[[], T]) -> T:
    """What the cache has under a name, or else what is made and put there."""
    made: T = pickle.loads(STORE.kept(name, lambda: pickle.dumps(make())))
    return made
