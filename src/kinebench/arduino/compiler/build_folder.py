"""Copying a sketch's texts to where the compiler reads them. Its own folder is never touched."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from kinebench.arduino.compiler.constants import with_constants
from kinebench.arduino.compiler.includes import Include, includes_in, our_header
from kinebench.arduino.compiler.source import SketchSource
from kinebench.arduino.compiler.text import code_of, has_own_main
from kinebench.core.files.cache import digest
from kinebench.soccer.programs.edits import edited
from kinebench.soccer.programs.typography import straightened

JOINED_TABS = "tabs.cpp"
DEFINITIONS = "definitions.h"
# The IDE leaves #line in its own copies. After one, the code would not count as the user's.
_RENUMBERING = re.compile(r"(?m)^[ \t]*#[ \t]*line\b.*")
_NAMES_STD = re.compile(r"\bstd::|\bnamespace std\b")
# Clang stops at the first header that it cannot find, but it goes on after an #error.
_IF_THERE = "#if __has_include(<{0}>)\n#include <{0}>\n#else\n#error '{0}' file not found\n#endif\n"
# Nothing is drawn, so one of Adafruit's fonts needs only its name.
_FONT = re.compile(r"Fonts/(\w+)\.h")
_NO_FONT = "#pragma once\n#include <Adafruit_GFX.h>\nconst GFXfont \\1 = {};\n"
# The board is set up before a sketch starts, so the core's init() has nothing left to do.
_BEFORE_OWN_MAIN = "#define main kb_own_main\nstatic inline void init(void) {}\n"


def staged_names(source: SketchSource) -> dict[Path, str]:
    """The files' names in the build folder. A copy of the sketch has the same, so it is cached."""
    names: dict[Path, str] = {}
    for path in source.code:
        suffix = ".c" if path.suffix == ".c" else ".cpp"
        name = f"user-{digest(source.name_of(path))[:12]}{suffix}"
        names[path] = f"user-{digest(path)[:12]}{suffix}" if name in names.values() else name
    return names


def staged_texts(
    source: SketchSource, params: Mapping[str, float], replaced: Collection[Path] = ()
) -> dict[str, str]:
    """The texts to compile. An include names its staged file, or else our version of that."""
    names, texts = staged_names(source), {}
    definitions = "".join(f"#define {name} {value}\n" for name, value in source.defines.items())
    for path, name in names.items():
        text = with_constants(
            straightened(source.code[path]), params if path in source.files else {}
        )
        edits = [(*match.span(), "") for match in _RENUMBERING.finditer(code_of(text))]
        for include in includes_in(text):
            target = source.links.get((path, include.written))
            ours = _ours(include, may_be_anywhere=include.is_far or target in replaced)
            if target and not (ours and target in replaced):
                new = f'"{names[target]}"'
            elif ours or include.is_test:
                new = f"<{ours or include.name}>"
            else:
                go_between = f"other-{digest(include.name)[:12]}.h"
                font = _FONT.fullmatch(include.name)
                new = f'"{go_between}"'
                texts[go_between] = (
                    font.expand(_NO_FONT) if font else _IF_THERE.format(include.name)
                )
            edits.append((include.start, include.start + len(include.written), new))
        texts[name] = edited(text, edits) + "\n"
    if has_own_main(source.code[source.main]):
        definitions += _BEFORE_OWN_MAIN
        texts[names[source.main]] += "void setup() { main(); }\nvoid loop() {}\n"
    if any(_NAMES_STD.search(text) for text in texts.values()):
        definitions += "#define KB_NAMES_STD\n"  # for firmware/core/kb/standard.h
    tabs = "".join(f'#include "{names[tab]}"\n' for tab in source.tabs)
    texts[JOINED_TABS] = f"#include <Arduino.h>\n{tabs}"
    texts[DEFINITIONS] = with_constants(definitions, params)
    return texts


def _ours(include: Include, *, may_be_anywhere: bool) -> str | None:
    return our_header(include.name) or (our_header(include.last_name) if may_be_anywhere else None)
