"""Walking a tree that tree-sitter has parsed."""

from collections.abc import Iterator

from tree_sitter import Node


def descendants(node: Node) -> Iterator[Node]:
    """The node and all under it, in the order of the text. No depth overflows the stack."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children)


def enclosing(root: Node, offset: int, *kinds: str) -> Node | None:
    """The innermost node of one of these kinds around a byte."""
    node = root.descendant_for_byte_range(offset, offset + 1)
    while node and node.type not in kinds:
        node = node.parent
    return node
