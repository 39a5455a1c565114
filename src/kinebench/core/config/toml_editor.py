"""Changing one value in a user's file, and leaving the rest as they wrote it."""

import re
import tomllib
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from kinebench.core.config.document import Key, toml_value
from kinebench.core.config.typography import as_toml
from kinebench.core.errors import InputError

_NOTE = re.compile(r"\s*# (fitted[:,]|tuned within)[^\"']*$")


def without_outdated_notes(before: str, text: str) -> str:
    """A note of a fit or a tune is untrue once the value on its line has been changed."""

    def value_of(line: str) -> str:
        return "".join(_NOTE.sub("", line).split())

    old = before.split("\n")
    notes, values = {x[0].strip() for x in map(_NOTE.search, old) if x}, set(map(value_of, old))
    return "\n".join(
        line[: note.start()]
        if (note := _NOTE.search(line))
        and note[0].strip() in notes
        and value_of(line) not in values
        else line
        for line in text.split("\n")
    )


def with_key(text: str, key: Key, value: object) -> str:
    """A scenario's text with `key` set, or taken out if `value` is None."""
    for edited in _attempts(as_toml(text), key, value):
        with suppress(ValueError):
            if _pruned(tomllib.loads(edited)) == _pruned(_expected(text, key, value)):
                return edited
    raise InputError(f"{'.'.join(key)} cannot be set in the file as it is written. Edit its text.")


def _attempts(text: str, key: Key, value: object) -> Iterator[str]:
    """tomlkit's edit is the neatest, but it can go astray among dotted keys and scattered tables.

    So after it, the old value is taken out and the new one tried in each place that TOML allows.
    """
    with suppress(ValueError, TOMLKitError):
        yield _by_tomlkit(text, key, value)
        text = _by_tomlkit(text, key, None)
    lines = text.rstrip("\n").split("\n")
    if isinstance(value, dict):
        [(name, value)] = value.items()
        key = (*key, name)
    for depth in reversed(range(len(key))):
        header = f"[{'.'.join(key[:depth])}]"
        line = f"{'.'.join(key[depth:])} = {toml_value(value)}"
        starts = [each.replace(" ", "").startswith(header) for each in lines]
        at = starts.index(True) + 1 if any(starts) else 0
        if depth == 0 or at:
            yield "\n".join([*lines[:at], line, *lines[at:], ""])
        else:
            yield "\n".join([*lines, "", header, line, ""])


def _by_tomlkit(text: str, key: Key, value: object) -> str:
    document = tomlkit.parse(text)
    table: MutableMapping[str, Any] = document
    for depth, name in enumerate(key[:-1], start=1):
        if not isinstance(table.get(name), MutableMapping):
            if value is None:
                return text
            table.pop(name, None)
            table[name] = tomlkit.table(is_super_table=True) if depth < len(key) - 1 else {}
        table = table[name]
    # A table and a plain value stand in different places, so one cannot just replace the other.
    if value is None or isinstance(value, dict) or isinstance(table.get(key[-1]), MutableMapping):
        table.pop(key[-1], None)
    if value is not None:
        table[key[-1]] = value
    return tomlkit.dumps(document)


def _expected(text: str, key: Key, value: object) -> dict[str, Any]:
    """What the edit should come to. Dotted keys and inline tables can lead it astray."""
    table = root = tomllib.loads(as_toml(text))
    for name in key[:-1]:
        if not isinstance(table.get(name), dict):
            table[name] = {}
        table = table[name]
    table[key[-1]] = {} if value is None else value
    return root


def _pruned(table: dict[str, Any]) -> dict[str, Any]:
    values = {key: _pruned(x) if isinstance(x, dict) else x for key, x in table.items()}
    return {key: value for key, value in values.items() if value != {}}
