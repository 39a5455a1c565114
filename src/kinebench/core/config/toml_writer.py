"""Write a spec as TOML that reads back as the same spec."""

from collections.abc import Collection, Iterator

from kinebench.core.config import catalog
from kinebench.core.config.document import FORMAT, Key, toml_value
from kinebench.core.config.settings import (
    PresetSection,
    Profile,
    Section,
    Setting,
    Subsection,
    Tables,
    declarations,
)
from kinebench.core.config.values import Quantity

_COMMENT_COLUMN = 34


def to_toml(
    spec: Section, rig: str, *, commented: bool = False, without: Collection[str] = ()
) -> str:
    """With `commented`, each key has its help, and unset keys and parts stand as comments."""
    lines = [
        f"format = {FORMAT}",
        f"rig = {toml_value(rig)}",
        *_lines(spec, (), commented, without),
    ]
    return "\n".join(lines) + "\n"


def _lines(
    section: Section, at: Key, commented: bool, without: Collection[str] = ()
) -> Iterator[str]:
    members = {name: x for name, x in declarations(type(section)).items() if name not in without}
    preset = _catalogue_preset(section)
    if preset:
        help = "See `kinebench list`. Uncomment a line below to override it."
        yield _line("preset", preset.name, help if commented else "")
    for name, declared in members.items():
        if not isinstance(declared, Setting):
            continue
        value, help = getattr(section, name), declared.help if commented else ""
        if value is None:
            if commented and isinstance(declared.type, Quantity):
                yield _line(f"# {name}", declared.type.example, help)
        elif commented and preset and preset.values.get(name) == value:
            # A live line would silently override the next preset that the user picks.
            mark = "" if preset.is_confirmed(name) else " (unconfirmed)"
            yield _line(f"# {name}", declared.type.write(value), help + mark)
        else:
            yield _line(name, declared.type.write(value), help)
    for name, declared in members.items():
        if isinstance(declared, Subsection):
            yield from _table(getattr(section, name), declared, (*at, name), commented)
        elif isinstance(declared, Tables):
            for each in getattr(section, name):
                yield from ("", f"[[{'.'.join((*at, name))}]]")
                yield from _lines(each, (*at, name), commented)


def _catalogue_preset(section: Section) -> Profile | None:
    """One from the user's own file is not named, since that file may be gone."""
    if not isinstance(section, PresetSection) or section.preset is None:
        return None
    return section.preset if section.preset.name in catalog.entries(section.shelf) else None


def _table(section: Section | None, declared: Subsection, at: Key, commented: bool) -> list[str]:
    heading = ["", f"# {declared.help}"] if commented else [""]
    lines = [f"[{'.'.join(at)}]", *_lines(section or declared.type(), at, commented)]
    if section is not None:
        return heading + lines
    if not commented:
        return []
    return [*heading, "# Not fitted. To fit it, uncomment these lines.", *(f"# {x}" for x in lines)]


def _line(name: str, value: object, help: str) -> str:
    if isinstance(value, dict):
        pairs = ", ".join(f"{toml_value(key)} = {toml_value(each)}" for key, each in value.items())
        text = f"{name} = {{{pairs}}}"
    else:
        text = f"{name} = {toml_value(value)}"
    return f"{text:<{_COMMENT_COLUMN}} # {help}" if help else text
