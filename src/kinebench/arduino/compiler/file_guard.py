"""Keeping the compiler from reading this computer's files into a sketch.

A sketch can name a file in two ways: to the preprocessor, as with #include and #embed, and to the
assembler, as with .incbin.
"""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

from kinebench.arduino.compiler.diagnostics import NO_ASSEMBLY, BuildError, Diagnostic
from kinebench.arduino.compiler.preprocessed import Expanded

_OVERLAY = "visible.json"
FLAGS = ("-Xclang", "-ivfsoverlay", "-Xclang", _OVERLAY)

_INTERMEDIATE_ASSEMBLY = re.compile(r'(?m)^module asm "(.*)"|\basm(?: \w+)* (?="([^"\n]*)", ")')
_WRITTEN_ASSEMBLY = re.compile(rb'\b_*asm_*\b[\w\s]*\(((?:\s*"(?:\\.|[^"\\])*")*)')
# A pause, a barrier, and a Teensy's request for a printf with floats.
_HARMLESS = re.compile(r'(?:nop|\.globa?l \w++|[\s;"]|\\(?:0[9A]|[nt]))*+')


def show_only(folders: Iterable[Path], scratch: Path) -> None:
    """With FLAGS, Clang finds no file outside these folders and the one that it runs in."""
    names = [str(each) for each in (scratch, *folders)]
    roots = [{"type": "directory-remap", "name": x, "external-contents": x} for x in names]
    overlay = {
        "version": 0,
        "redirecting-with": "redirect-only",
        "use-external-names": False,
        "roots": roots,
    }
    (scratch / _OVERLAY).write_bytes(os.fsencode(json.dumps(overlay, ensure_ascii=False)))


def refuse_assembly(intermediate: str, unit: Expanded) -> None:
    """The intermediate text has all that would be assembled. The unit only supplies the line."""
    if all(_HARMLESS.fullmatch(a or b) for a, b in _INTERMEDIATE_ASSEMBLY.findall(intermediate)):
        return
    written = _WRITTEN_ASSEMBLY.finditer(unit.users_text())
    first = next((x for x in written if not _HARMLESS.fullmatch(x[1].decode("latin-1"))), None)
    raise BuildError([Diagnostic(NO_ASSEMBLY, unit.place(first.start()) if first else None)])
