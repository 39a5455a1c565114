"""Keys as people name them, and what a program's text says of its constants."""

import re
import tomllib
from typing import Any

from kinebench.core.config.settings import Setting, declarations, walk
from kinebench.core.config.toml_writer import to_toml
from kinebench.core.errors import nearest
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.languages import read_program
from kinebench.soccer.spec.scenario import Scenario
from kinebench.studies.choices import PARAMS
from kinebench.targets import Spec

_FLOATING = re.compile(r"\b(float|double)\b")


def full_key(spec: Spec, key: object, files: Files) -> str:
    """`KP` is short for `params.KP`, which also stands for a mechanism's parameter."""
    name = str(key).strip()
    if name.startswith("parameters.") and spec.rig == "mechanics":
        return PARAMS + name.removeprefix("parameters.")
    if "." in name:
        return name
    if spec.rig == "mechanics":
        from kinebench.mechanics.model.expressions import spelled

        if spelled(name) in spec.parameters:
            return PARAMS + name
        settings = [*declarations(type(spec.solver)), "gravity", "potential", "dissipation"]
        settings += ["lagrangian", "constraints", "stop_when"]
    elif (source := read_program(spec, files)) and name in source.constants:
        return PARAMS + name
    else:
        settings = list(declarations(type(spec)))
    return name if name.islower() and nearest(name, settings) else PARAMS + name


def takes_whole_numbers(spec: Spec, key: str, files: Files) -> bool:
    """A count among the settings, or a constant that the program writes with no decimal point."""
    if spec.rig == "mechanics":
        return False
    if not key.startswith(PARAMS):
        declared = dict(walk(type(spec))).get(tuple(key.split(".")))
        return isinstance(declared, Setting) and getattr(declared.type, "whole", False)
    line = _declaration(spec, key, files)
    return bool(line and line["number"].lstrip("+-").isdigit() and not _FLOATING.search(line[0]))


def present_value(spec: Spec, key: str, files: Files) -> float | None:
    """Of a program's constant, if it is overridden or written as a plain number."""
    if spec.rig == "mechanics" or not key.startswith(PARAMS):
        return None
    line = _declaration(spec, key, files)
    return spec.params.get(key.removeprefix(PARAMS), float(line["number"]) if line else None)


def old_value(spec: Spec, key: str, files: Files) -> object:
    """A value that changes nothing if it is set. None where only running would tell it."""
    name = key.removeprefix(PARAMS)
    if spec.rig == "mechanics":
        from kinebench.mechanics.model.expressions import spelled

        return spec.parameters.get(spelled(name)) if name != key else None
    if name == key:
        value: Any = tomllib.loads(to_toml(spec, spec.rig))
        for part in key.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        return value
    if name in spec.params:
        return spec.params[name]
    number, word, source = (
        present_value(spec, key, files),
        re.escape(name),
        read_program(spec, files),
    )
    assignment = rf"^[^#/\n]*?(#\s*define\s+{word}\b|\b{word}\s*(:\s*\w+\s*|[-+*/])?=(?!=))"
    text = "\n".join(source.files.values() if source else ())
    if number is None or len(re.findall(assignment, text, re.MULTILINE)) != 1:
        return None
    return int(number) if takes_whole_numbers(spec, key, files) else number


def _declaration(scenario: Scenario, key: str, files: Files) -> re.Match[str] | None:
    """Where a constant is given a plain number, in any of the languages."""
    name = re.escape(key.removeprefix(PARAMS))
    pattern = re.compile(
        rf"^[^#/\n]*?(#[ \t]*define[ \t]+{name}[ \t]|\b{name}[ \t]*(:[ \t]*\w+[ \t]*)?=)[ \t(]*"
        r"(?P<number>[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)[fFuUlL]*[ \t)]*([;,#]|//|/\*|$)",
        re.MULTILINE,
    )
    texts = source.files.values() if (source := read_program(scenario, files)) else ()
    return next(filter(None, map(pattern.search, texts)), None)
