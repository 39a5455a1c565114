"""Keys as people name them, and what a program's text says of its constants."""

import re

from kinebench.core.errors import nearest
from kinebench.core.settings import Setting, declarations, walk
from kinebench.soccer.languages import read_program
from kinebench.soccer.spec import Scenario
from kinebench.studies.choices import PARAMS
from kinebench.targets import Spec

_FLOATING = re.compile(r"\b(float|double)\b")


def full_key(spec: Spec, key: object) -> str:
    """`KP` is short for `params.KP`, which also stands for a mechanism's parameter."""
    name = str(key).strip()
    if name.startswith("parameters.") and spec.rig == "mechanics":
        return PARAMS + name.removeprefix("parameters.")
    if "." in name:
        return name
    if spec.rig == "mechanics":
        from kinebench.mechanics.expressions import spelled

        if spelled(name) in spec.parameters:
            return PARAMS + name
        settings = [*declarations(type(spec.solving)), "gravity", "potential", "dissipation"]
        settings += ["lagrangian", "constraints", "stop_when"]
    elif (source := read_program(spec)) and name in source.constants:
        return PARAMS + name
    else:
        settings = list(declarations(type(spec)))
    return name if name.islower() and nearest(name, settings) else PARAMS + name


def takes_whole_numbers(spec: Spec, key: str) -> bool:
    """A count among the settings, or a constant that the program writes with no decimal point."""
    if spec.rig == "mechanics":
        return False
    if not key.startswith(PARAMS):
        declared = dict(walk(type(spec))).get(tuple(key.split(".")))
        return isinstance(declared, Setting) and getattr(declared.type, "whole", False)
    line = _declaration(spec, key)
    return bool(line and line["number"].lstrip("+-").isdigit() and not _FLOATING.search(line[0]))


def present_value(spec: Spec, key: str) -> float | None:
    """Of a program's constant, if it is overridden or written as a plain number."""
    if spec.rig == "mechanics" or not key.startswith(PARAMS):
        return None
    line = _declaration(spec, key)
    return spec.params.get(key.removeprefix(PARAMS), float(line["number"]) if line else None)


def _declaration(scenario: Scenario, key: str) -> re.Match[str] | None:
    """Where a constant is given a plain number, in any of the languages."""
    name = re.escape(key.removeprefix(PARAMS))
    pattern = re.compile(
        rf"^[^#/\n]*?(#[ \t]*define[ \t]+{name}[ \t]|\b{name}[ \t]*(:[ \t]*\w+[ \t]*)?=)[ \t(]*"
        r"(?P<number>[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)[fFuUlL]*[ \t)]*([;,#]|//|/\*|$)",
        re.MULTILINE,
    )
    texts = source.files.values() if (source := read_program(scenario)) else ()
    return next(filter(None, map(pattern.search, texts)), None)
