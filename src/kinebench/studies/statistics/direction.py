"""Whether a score is to be high or low, from the results that it rises and falls with."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from kinebench.core.rig import BAD, GOOD, Rig


def direction_of(tree: ast.expr, rig: Rig[Any]) -> tuple[int, str]:
    """1 if higher is better and -1 if lower is. For a score that could mean either, 1 and why."""
    slopes = defaultdict(set)
    for name, slope in _slopes(tree, 1):
        slopes[name].add(slope)
    steady = {name: max(found) for name, found in slopes.items() if len(found) == 1}
    votes = {slope * rig.measure(name).worth: name for name, slope in steady.items()}
    sizes = [x for x, slope in steady.items() if slope > 0 and x.startswith(("abs(", "rms_"))]
    if GOOD in votes and BAD in votes:
        ambiguity = f"With {votes[GOOD]} it would be high, and with {votes[BAD]} low"
    elif BAD in votes and _sign(tree) < 0:
        ambiguity = "Its minus sign turns a good result into a bad one"
    elif GOOD in votes or BAD in votes:
        return 1 if GOOD in votes else -1, ""
    elif sizes:
        ambiguity = f"It rises with {sizes[0]}, which may be an error or an aim"
    else:
        return 1, ""
    return 1, f"{ambiguity}."


def _slopes(node: ast.expr, sign: int) -> Iterator[tuple[str, int]]:
    """Each result and each abs(), with 1 if the score rises with it there and -1 if it falls."""
    match node:
        case ast.Name() | ast.Call():
            yield ast.unparse(node), sign
        case ast.UnaryOp(op, operand):
            yield from _slopes(operand, -sign if isinstance(op, ast.USub) else sign)
        case ast.BinOp(left, ast.Add() | ast.Sub() as op, right):
            yield from _slopes(left, sign)
            yield from _slopes(right, -sign if isinstance(op, ast.Sub) else sign)
        case ast.BinOp(left, op, right):
            yield from _slopes(left, sign * _sign(right))
            yield from _slopes(right, (-sign if isinstance(op, ast.Div) else sign) * _sign(left))


def _sign(node: ast.expr) -> int:
    """The sign of a factor, as it is written: results and sums count as positive."""
    match node:
        case ast.UnaryOp(op, operand):
            return -_sign(operand) if isinstance(op, ast.USub) else _sign(operand)
        case ast.BinOp(left, ast.Mult() | ast.Div(), right):
            return _sign(left) * _sign(right)
    return 1
