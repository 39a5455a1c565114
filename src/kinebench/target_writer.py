"""A target as a new file with some values changed, and the user's comments and layout kept."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, MutableMapping, MutableSequence, Sequence
from pathlib import Path
from typing import Any, SupportsFloat

import tomlkit

from kinebench.core.config import catalog
from kinebench.core.config.document import Document, Key, parse_document, read_document
from kinebench.core.config.toml_editor import with_key
from kinebench.core.config.typography import as_toml
from kinebench.core.files.inputs import Files
from kinebench.core.files.paths import seen_from
from kinebench.core.rig import Rig, Spec, rig_named
from kinebench.targets import rig_of

# Here a bare word may be a folder. Elsewhere a path shows itself by a dot or a slash.
_NAMING_KEYS = ("extends", "controller", "preset", "libraries")
_PROSE_KEYS = ("about", "notes")


def rewritten(
    target: Path | Spec,
    options: Sequence[Document],
    values: Mapping[str, tuple[object, str]],
    heading: str,
    out: Path,
    files: Files,
) -> str:
    """The text for `out`: the target, its options, and for each dotted key a value and its mark.

    A mark takes the place of an earlier one that begins with the same word.
    """
    rig = rig_named(rig_of(target, files))
    base, *layers = (*_documents_of(rig, target, files), *options)
    document = tomlkit.parse(as_toml(base.text))
    _move_paths(document, base, out, "")
    text = tomlkit.dumps(document)
    for layer in layers:
        for key, value in sorted(_leaves(layer.table, ()), key=lambda x: x[0][-1] != "preset"):
            key = (rig.constants_table, *key[1:]) if key[0] == "params" else key
            if key[-1] == "preset":  # as an option it replaces the whole section
                text = with_key(text, key[:-1], None)
            elif key == ("controller",) and "params" in base.table:
                text = _without_stale_params(text, base, layer)
            holder = [_plain(value)]
            _move_paths(holder, layer, out, key[-1])
            text = with_key(text, key, holder[0])
    for dotted, (value, _) in values.items():
        text = with_key(text, tuple(dotted.split(".")), value)
    text = _marked(text, {dotted: mark for dotted, (_, mark) in values.items()})
    return "".join(f"# {_one_line(line)}\n" for line in heading.splitlines()) + text


def _documents_of(rig: Rig[Any], target: Path | Spec, files: Files) -> list[Document]:
    if not isinstance(target, Path):
        return rig.documents(target)
    if target.is_relative_to(catalog.ROOT):
        return [parse_document(rig.starter_text(target), Path())]
    return [read_document(target, files)]


def _without_stale_params(text: str, base: Document, layer: Document) -> str:
    """Constants that were meant for another program do not follow a new one."""
    old, new = (
        catalog.locate(each.table.get("controller", "orbit"), "programs", each).resolve()
        for each in (base, layer)
    )
    return text if old == new else with_key(text, ("params",), None)


def _leaves(table: Mapping[str, object], at: Key) -> Iterator[tuple[Key, object]]:
    for name, value in table.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, (*at, name))
        elif not callable(value):
            yield (*at, name), value


def _plain(value: object) -> object:
    """A caller may have passed a Path, a tuple or NumPy's numbers."""
    if isinstance(value, Mapping):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    if type(value) in (bool, int):
        return value
    return float(value) if isinstance(value, SupportsFloat) else str(value)


def _move_paths(
    holder: MutableMapping[str, Any] | MutableSequence[Any], old: Document, out: Path, key: str
) -> None:
    entries: Iterable[tuple[Any, Any]] = (
        holder.items() if isinstance(holder, Mapping) else enumerate(holder)
    )
    for place, value in list(entries):
        name = place if isinstance(place, str) else key
        if isinstance(value, MutableMapping | MutableSequence):
            _move_paths(value, old, out, name)
        elif isinstance(value, str) and _is_relative_path(name, value.strip(), old):
            moved = seen_from(out.parent, old.path(value.strip()))
            holder[place] = f"./{moved}" if _is_in_catalog(moved) else moved


def _is_relative_path(key: str, text: str, document: Document) -> bool:
    if key in _PROSE_KEYS or not text or text.startswith("~") or Path(text).is_absolute():
        return False
    if key in _NAMING_KEYS:
        return key == "libraries" or not _is_in_catalog(text)
    return bool(re.search(r"[./\\]", text)) and os.path.exists(document.path(text))  # noqa: PTH110


def _is_in_catalog(name: str) -> bool:
    shelves = (each.name for each in catalog.ROOT.iterdir() if each.is_dir())
    return any(name.lower() in catalog.entries(shelf) for shelf in shelves)


def _marked(text: str, marks: Mapping[str, str]) -> str:
    lines, document = text.split("\n"), Document("", {}, text=text)
    by_line: dict[int, list[str]] = {}
    for dotted, mark in marks.items():
        number = document.line_of(tuple(dotted.split("."))) or 1
        by_line.setdefault(number - 1, []).append(_one_line(mark))
    for number, line_marks in by_line.items():
        earlier = rf"\s*# {re.escape(re.split(r'[ :,]', line_marks[0])[0])}\b[^\"']*$"
        lines[number] = f"{re.sub(earlier, '', lines[number])}  # {'; '.join(line_marks)}"
    return "\n".join(lines)


def _one_line(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)
