"""How large an expression is, and how large its derivatives would be, without writing them out."""

from functools import lru_cache
from typing import Any

Expr = Any  # as in `functions`, which would have the solver's compiler load SymPy

MAX_COORDINATES = 64
MAX_TERMS = 5000  # in one expression, with the points that it refers to written out
_MAX_DERIVED_TERMS = 10_000
_MAX_GROWTH = 100


@lru_cache(maxsize=65536)
def written_size(expression: Expr) -> int:
    return 1 + sum(map(written_size, expression.args))


def explodes(expression: Expr, variables: frozenset[Expr], *, is_place: bool = False) -> bool:
    """Whether it swells when differentiated twice, as deep nests and long products do.

    An energy may be a long sum. A point's place may not, since its derivative gets squared.
    """
    _, second = _derived_sizes(expression, variables)
    has_swollen = second > _MAX_GROWTH * written_size(expression)
    return second > _MAX_DERIVED_TERMS and (is_place or has_swollen)


@lru_cache(maxsize=65536)
def _derived_sizes(expression: Expr, variables: frozenset[Expr]) -> tuple[int, int]:
    """About how large its first and second derivatives are."""
    if not expression.args:
        return int(expression in variables), 0
    inner = [sizes for each in expression.args if (sizes := _derived_sizes(each, variables))[0]]
    first, second = sum(each[0] for each in inner), sum(each[1] for each in inner)
    if expression.is_Add:
        return first, second
    # The product and chain rules copy the whole once for each part that varies.
    copies = len(inner) * written_size(expression)
    return first + copies, second + len(inner) * (2 * first + copies)
