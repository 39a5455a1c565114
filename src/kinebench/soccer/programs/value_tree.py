"""A program's values at one moment, as a tree of bounded size."""

from kinebench.core.inspection import Node
from kinebench.core.terminal import printable
from kinebench.soccer.programs.variables import (
    KeyPath,
    Value,
    Variables,
    describe_unknown,
    name_of,
    path_of,
)

_DEEPEST = 4
_MOST_CHILDREN = 1000
_MOST_ELEMENTS = 32  # of an array that was not asked for by name
_MOST_INNER = 3000  # nodes below the top ones, in all


def value_tree(variables: Variables) -> list[Node]:
    root = variables.look(())
    return _Builder(variables).node((), root or Value(), 0).children


def named_node(variables: Variables, name: str) -> Node | str:
    """The branch of this name, or why there is none."""
    if not (path := path_of(name)):
        return f"{name} is not a name."
    value = variables.look(path)
    return _Builder(variables).node(path, value, 0) if value else describe_unknown(variables, path)


class _Builder:
    def __init__(self, variables: Variables) -> None:
        self._variables, self._room = variables, _MOST_INNER

    def node(self, path: KeyPath, value: Value, depth: int) -> Node:
        keys = value.keys or ()
        most = _MOST_CHILDREN
        if depth:
            most = _MOST_ELEMENTS if isinstance(keys, range) else most
            most = min(most, len(keys), self._room) if depth < _DEEPEST else 0
            self._room -= most
        inner = ((x, self._variables.look(x)) for x in ((*path, key) for key in keys[:most]))
        children = [self.node(x, found, depth + 1) for x, found in inner if found]
        text = "removed by the compiler" if value.fault else value.shown
        number = None if isinstance(value.plain, str) else value.plain
        name, left_out = printable(name_of(path)), max(len(keys) - most, 0)
        can_watch = not (value.fault or value.is_opaque)
        return Node(name, value.type, text, number, children, left_out, can_watch)
