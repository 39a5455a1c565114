"""C++ as a tree, from a parser that needs no headers and survives mistakes."""

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

_LANGUAGE = Language(tree_sitter_cpp.language())


def parse(text: bytes) -> Node:
    return Parser(_LANGUAGE).parse(text).root_node


def enclosing(root: Node, offset: int, *kinds: str) -> Node | None:
    node = root.descendant_for_byte_range(offset, offset + 1)
    while node and node.type not in kinds:
        node = node.parent
    return node


def text_of(node: Node) -> bytes:
    return node.text or b""
