"""From a target and options to a checked spec, and from that to a run, for either rig."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Union, cast

from kinebench.core.config import catalog
from kinebench.core.config.document import Document, options_document
from kinebench.core.config.layers import read_chain
from kinebench.core.config.values import checked_count, number_and_unit, shown
from kinebench.core.errors import BadValueError, InputError
from kinebench.core.files.inputs import Files
from kinebench.core.recording import Outcome
from kinebench.soccer.spec.controller import PROGRAM_SUFFIXES

if TYPE_CHECKING:
    from kinebench.mechanics.model.spec import Mechanism
    from kinebench.soccer.match.game import Game
    from kinebench.soccer.spec.scenario import Scenario

FileName = str | os.PathLike[str]
Spec = Union["Scenario", "Mechanism"]
MAX_SEED = 2**63 - 1
_ONLY_IN_MECHANISMS = {"coordinates", "lagrangian", "points"}


def prepare(target: FileName | Spec, options: Sequence[Document], files: Files) -> Spec:
    """Each rig is imported only when it is needed, as SymPy alone takes a third of a second."""
    source = _source_of(target)
    if rig_of(source, files) == "soccer":
        from kinebench.soccer.loader import load_scenario

        return load_scenario(source, options, files)  # type: ignore[arg-type]
    from kinebench.mechanics.model.loader import load_mechanism
    from kinebench.mechanics.motion.start import ready

    return ready(load_mechanism(source, options, files))  # type: ignore[arg-type]


def play(spec: "Spec | Game", seed: int, files: Files) -> Outcome:
    if spec.rig == "soccer":
        from kinebench.soccer.play.runner import run
        from kinebench.soccer.play.solo import Solo
        from kinebench.soccer.programs.languages import read_program
        from kinebench.soccer.spec.scenario import Scenario

        if isinstance(spec, Scenario):
            return run(Solo(spec, seed, read_program(spec, files)), files)
        from kinebench.soccer.match.fixture import Fixture

        return run(Fixture(spec, seed, files), files)
    from kinebench.mechanics.outcome import run_mechanism

    return run_mechanism(spec)


def later_warnings(spec: "Spec | Game", outcome: Outcome) -> list[str]:
    """Those that came up in the run, and not in reading its files."""
    return [text for text in outcome.summary["warnings"] if text not in spec.warnings]


def rig_of(source: Path | Spec, files: Files, if_unsaid: str = "soccer") -> str:
    if not isinstance(source, Path):
        return source.rig
    if source.is_relative_to(catalog.ROOT):
        return "mechanics" if source.parent.name == "mechanisms" else "soccer"
    for document in reversed(read_chain(source, files)):
        rig = document.table.get(
            "rig", "mechanics" if _ONLY_IN_MECHANISMS & set(document.table) else None
        )
        if rig in ("soccer", "mechanics"):
            return str(rig)
        if rig is not None:
            raise document.refusal(("rig",), f'is {shown(rig)}. Write "soccer" or "mechanics".')
    return if_unsaid


def load_as_mechanism(
    target: FileName | Spec, options: Sequence[Document], files: Files
) -> "Mechanism":
    spec = prepare(target, options, files)
    if spec.rig != "mechanics":
        raise InputError(
            f"{spec.name} is a soccer scenario. Name a mechanism, such as double-pendulum."
        )
    return spec


def locate_pitch(target: FileName | Spec, files: Files) -> "Path | Scenario":
    source = _source_of(target)
    if rig_of(source, files) != "soccer":
        raise InputError(f"{source.name} is a mechanism. Play on entry, infrared or a scenario.")
    return cast("Path | Scenario", source)


def locate_target(target: object) -> Path:
    try:
        name = Path(target) if isinstance(target, os.PathLike) else target
        path = catalog.locate(name, catalog.TARGETS, Document("", {}))
    except BadValueError as error:
        if str(target) in catalog.entries("programs"):
            raise InputError(f"{target} is a program. Run: entry --controller {target}") from None
        raise InputError(f"The target {error}") from None
    if path.suffix.lower() in PROGRAM_SUFFIXES or path.is_dir():
        raise InputError(f"{path} is a program, not a scenario. Run: entry --controller {path}")
    if path.suffix.lower() == ".mcap":
        raise InputError(f"{path} is a recording, not a scenario. Open it with kinebench export.")
    return path


def option_documents(
    labels: Mapping[str, str] | None = None,
    *,
    set: Mapping[str, object] | None = None,
    controller: object = None,
    seconds: object = None,
    params: Mapping[str, object] | None = None,
) -> list[Document]:
    """Options as layers. `labels` has their names in messages, where those differ."""
    if not isinstance(set or {}, Mapping):
        raise InputError(f'set is {shown(set)}. Give a dict, such as {{"carpet.grip": 0.5}}.')
    layers: dict[str, Mapping[str, object]] = {}
    if controller is not None:
        layers["controller"] = {"controller": controller}
    layers["set"] = set or {}
    if seconds is not None:
        layers["seconds"] = {"duration": _with_seconds(seconds)}
    if params:
        layers["params"] = {"params": params}
    names = labels or {}
    return [options_document(names.get(name, name), values) for name, values in layers.items()]


def checked_seed(label: str, seed: object) -> int:
    return checked_count(label, seed, 0, MAX_SEED)


def _source_of(target: FileName | Spec) -> Path | Spec:
    return cast(Spec, target) if hasattr(target, "rig") else locate_target(target)


def _with_seconds(value: object) -> object:
    try:
        number, unit = number_and_unit(value)
    except BadValueError:
        return value
    return value if unit else f"{number!r} s".replace(".0 s", " s")
