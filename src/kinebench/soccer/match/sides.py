"""From the names of two sides and options to a checked game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kinebench.core.config import catalog
from kinebench.core.config.document import Document, read_document
from kinebench.core.config.values import shown
from kinebench.core.errors import BadValueError, InputError, suggest
from kinebench.core.files.inputs import Files
from kinebench.soccer.loader import load_scenario, load_settings
from kinebench.soccer.match.game import BLUE, OWN_KEYS, YELLOW, Game, Side
from kinebench.soccer.physics.model import MAX_ROBOTS
from kinebench.soccer.programs.languages import own_program
from kinebench.soccer.spec.controller import ControlFunction
from kinebench.soccer.spec.scenario import Scenario

_TEAM_KEYS = ("format", "rig", "about", "notes", "robots")


@dataclass(frozen=True)
class Entrant:
    """One robot as it was named: a scenario, or only a program."""

    given: Path | Scenario | ControlFunction

    @property
    def scenario(self) -> Path | Scenario | None:
        is_file = isinstance(self.given, Path) and self.given.suffix.lower() == ".toml"
        return self.given if is_file or isinstance(self.given, Scenario) else None  # type: ignore[return-value]

    def load(self, stock: Scenario, options: Sequence[Document], files: Files) -> Scenario:
        """A program alone drives the `stock` robot."""
        if self.scenario:
            return load_scenario(self.scenario, options, files)
        return load_scenario(stock, [Document("", {"controller": self.given}), *options], files)


def load_game(
    blue: object,
    yellow: object,
    on: Path | Scenario | None,
    options: Sequence[Document],
    files: Files,
) -> Game:
    """A key of `options` that starts with `blue.` or `yellow.` is for that side alone."""
    entrants = {
        BLUE: entrants_of(blue, "The blue side", files),
        YELLOW: entrants_of(yellow, "The yellow side", files),
    }
    venue = on or entrants[BLUE][0].scenario or catalog.entries("scenarios")["entry"]
    pitch = load_pitch(venue, options, files)
    stock = load_settings(on, [], files)[0] if on else stock_of(pitch)
    sides = (
        tuple(each.load(stock, own_options(options, colour), files) for each in entrants[colour])
        for colour in (BLUE, YELLOW)
    )
    return Game(pitch, *sides).checked()  # type: ignore[arg-type]


def load_pitch(venue: Path | Scenario, options: Sequence[Document], files: Files) -> Scenario:
    """A game lasts `rules.game_time`, unless an option gives a duration."""
    shared = [_without(each, (*OWN_KEYS, BLUE, YELLOW)) for each in options]
    pitch = load_settings(venue, shared, files, has_start=False)[0]
    if any(each.has(("duration",)) for each in shared):
        return pitch
    return replace(pitch, duration=pitch.rules.game_time)


def load_side(name: object, stock: Scenario, options: Sequence[Document], files: Files) -> Side:
    return tuple(
        each.load(stock, options, files) for each in entrants_of(name, "The opponent", files)
    )


def catalogue_sides() -> dict[str, Path]:
    """A program with a scenario of its own name brings that scenario's robot."""
    return catalog.entries("teams") | catalog.entries("programs") | catalog.entries("scenarios")


def stock_of(pitch: Scenario) -> Scenario:
    """The catalogue's robot for the pitch's league."""
    return load_settings(catalog.entries("scenarios")[pitch.rules.league], [], Files())[0]


def own_options(options: Sequence[Document], colour: str | None = None) -> list[Document]:
    """With no `colour`, for sides that change theirs from game to game."""
    found = []
    coloured = [(*table, side) for table in ((), ("params",)) for side in (BLUE, YELLOW)]
    for document in options:
        if not colour and any(map(document.has, coloured)):
            mend = "Put it in that side's own scenario."
            raise InputError(f"{document.name}: in a round robin no side stays one colour. {mend}")
        table = {key: value for key, value in document.table.items() if key in OWN_KEYS}
        own = document.table.get(colour or "", {})
        if not isinstance(own, Mapping) or not set(own) <= set(OWN_KEYS):
            keys = ", ".join(f"{colour}.{key}" for key in OWN_KEYS)
            raise InputError(f"{document.name}: a side has only {keys}.")
        if isinstance(params := table.get("params"), Mapping):
            table["params"] = _params_for(colour, params)
        found += [replace(document, table=table), replace(document, table=own)]
    return found


def entrants_of(raw: object, label: str, files: Files) -> list[Entrant]:
    try:
        if isinstance(raw, list | tuple):
            return _line_up(raw, Document("", {}), files)
        given = _located(raw, Document("", {}), files)
    except BadValueError as error:
        raise InputError(f"{label} {error}") from None
    return read_team(given, files) or [Entrant(given)]


def read_team(given: object, files: Files) -> list[Entrant]:
    """A team file's robots, and none for anything else."""
    if not isinstance(given, Path) or given.suffix.lower() != ".toml":
        return []
    document = read_document(given, files)
    for key, value in document.table.items():
        # A scenario has no list at its top, and its `robot` is a table.
        is_line_up = isinstance(value, list) or (key == "robot" and isinstance(value, str))
        if key != "robots" and is_line_up:
            mend = 'For a team, write robots = ["a.toml"].'
            raise document.refusal((key,), f"is {shown(value)}. {mend}")
    if "robots" not in document.table:
        return []
    for key in document.table:
        if key not in _TEAM_KEYS:
            mend = "Put a robot's settings in its own scenario."
            raise document.refusal((key,), f"cannot stand in a team file. {mend}")
    try:
        return _line_up(document.table["robots"], document, files)
    except BadValueError as error:
        raise document.refusal(("robots",), error) from None


def _line_up(names: object, document: Document, files: Files) -> list[Entrant]:
    if not isinstance(names, list | tuple) or not 0 < len(names) <= MAX_ROBOTS // 2:
        example = '["striker.toml", "keeper.toml"]'
        most = MAX_ROBOTS // 2
        raise BadValueError(f"is {shown(names)}. List 1 to {most} robots, such as {example}.")
    try:
        entrants = [Entrant(_located(name, document, files)) for name in names]
    except BadValueError as error:
        raise BadValueError(f"has a robot that {error}") from None
    for each in entrants:
        if (
            isinstance(each.scenario, Path)
            and "robots" in read_document(each.scenario, files).table
        ):
            raise BadValueError(f"names the team {each.scenario}. Name its robots instead.")
    return entrants


def _located(raw: object, document: Document, files: Files) -> Path | Scenario | ControlFunction:
    if isinstance(raw, Scenario) or callable(raw):
        return raw
    if own := own_program(raw, document.folder, files):
        return own
    known = catalogue_sides()
    if isinstance(raw, str) and raw.strip().lower() in known:
        return known[raw.strip().lower()]
    try:
        return catalog.locate(raw, "programs", document)
    except BadValueError:
        alike = [x.name for x in document.folder.glob("*") if x.stem == raw]
        mend = suggest(str(raw), alike or known)
        raise BadValueError(
            f"is {shown(raw)}, which is no file and no catalogue name. {mend}"
        ) from None


def _without(document: Document, keys: Sequence[str]) -> Document:
    return replace(document, table={k: v for k, v in document.table.items() if k not in keys})


def _params_for(colour: str | None, params: Mapping[str, object]) -> dict[str, object]:
    own = params.get(colour or "")
    shared = {name: value for name, value in params.items() if name not in (BLUE, YELLOW)}
    return shared | (dict(own) if isinstance(own, Mapping) else {})
