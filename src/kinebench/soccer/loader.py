"""From a target and options to a checked scenario."""

import dataclasses
from collections.abc import Sequence
from functools import cache, partial, reduce
from pathlib import Path

from kinebench.core.config import catalog
from kinebench.core.config.document import Document
from kinebench.core.config.layers import Remark, apply, read_chain
from kinebench.core.config.values import shown
from kinebench.core.errors import InputError, suggest
from kinebench.core.files.inputs import Files
from kinebench.soccer.programs.languages import own_program, read_program
from kinebench.soccer.programs.source import Source, shown_path
from kinebench.soccer.spec.checks import faults, warnings_of
from kinebench.soccer.spec.scenario import Scenario

RIG = "soccer"


def load_scenario(target: Path | Scenario, options: Sequence[Document], files: Files) -> Scenario:
    scenario, documents = load_settings(target, options, files)
    load_program(scenario, documents, files)
    return scenario


def load_settings(
    target: Path | Scenario, options: Sequence[Document], files: Files, *, has_start: bool = True
) -> tuple[Scenario, list[Document]]:
    """The scenario without a look at its program, and the documents that it came from.

    A pitch has no start: the referee places robots and ball.
    """
    empty = []
    if isinstance(target, Scenario):
        scenario, documents = target, list(options)
    elif target.is_relative_to(catalog.ROOT):
        scenario, documents = _from_catalog(target), list(options)
    else:
        # The declared defaults are `entry`'s values. Its file adds where they came from.
        entry = _from_catalog(catalog.entries("scenarios")["entry"])
        scenario = dataclasses.replace(entry, name=target.name)
        documents = [*read_chain(target, files), *options]
        if not documents[0].text.strip():  # as a command that failed leaves it behind its `>`
            empty = [f"{documents[0].name} is empty. What it should set is left as in entry."]
    for document in documents:
        scenario = _apply(scenario, document, files)
    for fault in faults(scenario, files, has_start=has_start):
        raise fault.located(documents)
    warnings = (*empty, *(str(warning.located(documents)) for warning in warnings_of(scenario)))
    return dataclasses.replace(scenario, warnings=warnings), documents


@cache
def _from_catalog(path: Path) -> Scenario:
    files = Files()
    return reduce(partial(_apply, files=files), read_chain(path, files), Scenario(name=path.stem))


def _apply(scenario: Scenario, document: Document, files: Files) -> Scenario:
    if (rig := document.table.get("rig", RIG)) != RIG:
        raise document.refusal(("rig",), f'is {shown(rig)}. Write rig = "{RIG}".')
    if "robots" in document.table:
        mend = "Play it with kinebench match."
        raise document.refusal(("robots",), "makes this a team file.", mend=mend)
    if "notes" in document.table:
        scenario = dataclasses.replace(scenario, notes=str(document.table["notes"]))
    if own := own_program(document.table.get("controller"), document.folder, files):
        table = {**document.table, "controller": own.absolute()}
        document = dataclasses.replace(document, table=table)
    changed = apply(scenario, document, files)
    if changed.rules.league != scenario.rules.league and not document.has(("rules", "preset")):
        changed = _under_its_leagues_edition(changed, document)
    if (scenario.params or scenario.watch) and not _is_same_program(changed, scenario):
        # The inherited names were meant for the other program.
        return apply(dataclasses.replace(scenario, params={}, watch=()), document, files)
    return changed


def league_scenario(pitch: Scenario) -> Scenario:
    """The catalogue's scenario for the pitch's league, which has that league's usual robot."""
    return _from_catalog(catalog.entries("scenarios")[pitch.rules.league])


def _under_its_leagues_edition(scenario: Scenario, document: Document) -> Scenario:
    """A file may spell a league's rules out with no year. It takes only the name and the test."""
    own, usual = scenario.rules, league_scenario(scenario).rules
    limit = (own if document.has(("rules", "kicker_limit")) else usual).kicker_limit
    rules = dataclasses.replace(own, preset=usual.preset, kicker_limit=limit)
    return dataclasses.replace(scenario, rules=rules)


def _is_same_program(one: Scenario, other: Scenario) -> bool:
    if isinstance(one.controller, Path) and isinstance(other.controller, Path):
        return one.controller.resolve() == other.controller.resolve()
    return one.controller is other.controller


def load_program(scenario: Scenario, documents: Sequence[Document], files: Files) -> Source | None:
    """Read the program, and check that it has the scenario's `params`."""
    try:
        source = read_program(scenario, files)
    except InputError as error:
        if error.kind != "missing" or Path(str(scenario.controller)).exists():
            raise
        raise Remark(("controller",), f"controller: {error}").located(documents) from None
    for name in scenario.params:
        if source is None:
            raise InputError("params reach a program's file only. A function keeps its globals.")
        if name not in source.constants:
            raise _unknown_constant(name, source).located(documents)
    return source


def _unknown_constant(name: str, source: Source) -> Remark:
    example = "It has none: write one at its top, such as KP = 0.05."
    mend = suggest(name, source.constants) if source.constants else example
    return Remark((f"params.{name}",), f"{shown_path(source.main)} has no constant {name}. {mend}")
