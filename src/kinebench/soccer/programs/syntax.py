"""Walking a tree that tree-sitter has parsed."""

from collections.abc import Collection, Iterator

from tree_sitter import Node


def descendants(node: Node, without: Collection[str] = ()) -> Iterator[Node]:
    """The node and all under it in the order of the text, but for subtrees of some kinds."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += (child for child in reversed(node.children) if child.type not in without)
