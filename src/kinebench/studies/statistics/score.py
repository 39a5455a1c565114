"""The one number by which a study judges its trials."""

import ast
import operator
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kinebench.core.config.values import shown
from kinebench.core.errors import InputError
from kinebench.core.rig import Rig
from kinebench.studies.statistics.direction import direction_of

Column = NDArray[np.float64]
MAX_LENGTH = 300
_DIRECTIONS = {"highest": 1, "lowest": -1}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


class Score:
    """Arithmetic on results, such as `goals - 0.1*wall_hits`. It is parsed, never run.

    Its terms are its largest parts that divide by no result. Each is worked out trial by trial,
    and the score is worked out from their means. So `goals/own_goals` is a ratio of totals.
    """

    def __init__(self, label: str, text: object, rig: Rig[Any], is_exact: bool = False) -> None:
        self.rig, example = rig, rig.usual_score or "-abs(final_x)"
        mend = f'Use results, numbers, + - * / and abs(), as in "{example}".'
        refuse = partial(InputError, key=label)
        refusal = refuse(f"{label} is {shown(text)}. {mend}")
        if not isinstance(text, str):
            raise refusal
        if len(text) > MAX_LENGTH:
            raise refuse(f"{label} is over the limit of {MAX_LENGTH} characters. Shorten it.")
        self.text = text.replace("−", "-").strip()
        word, _, rest = self.text.partition(" ")
        stated = _DIRECTIONS.get(word.lower())
        self.formula = rest.strip() if stated else self.text
        try:
            self._tree = ast.parse(self.formula, mode="eval").body
            names = (node.id for node in ast.walk(self._tree) if isinstance(node, ast.Name))
            self.names = tuple(name for name in dict.fromkeys(names) if name != "abs")
            self._terms = list(_terms(self._tree))
            unrelated = np.random.default_rng(0).random((len(self.names), 1))
            values = self.of_means(self.terms(dict(zip(self.names, unrelated, strict=True))))
        except (SyntaxError, ValueError, KeyError, OverflowError, MemoryError):
            raise refusal from None
        if not np.isfinite(values).all():
            raise refuse(f"{label} divides by 0 or overflows, whatever the results. {mend}")
        self.is_ratio = _has_ratio(self._tree)
        if not is_exact and any(
            isinstance(x, ast.Call) and _has_ratio(x) for x in ast.walk(self._tree)
        ):
            raise refuse(
                f"{label} has a ratio inside abs(). A ratio is one of totals, in which the trials' "
                "errors would cancel. Divide outside it, as in abs(a - b)/b."
            )
        self.sign, self.ambiguity = (stated, "") if stated else direction_of(self._tree, rig)

    @property
    def how_to_say_the_way(self) -> str:
        return f'Write "lowest {self.formula}" for the least, or "highest {self.formula}".'

    @property
    def is_lower_better(self) -> bool:
        return self.sign < 0

    def __str__(self) -> str:
        better = f"where {'lower' if self.is_lower_better else 'higher'} is better"
        way = "with the highest first" if self.ambiguity else better
        return f"{self.formula}{' over all trials' * self.is_ratio}, {way}"

    def terms(self, results: Mapping[str, Column]) -> Column:
        """A row for each trial, with a column for each term."""

        def result(node: ast.expr) -> Column | None:
            return results[node.id] if isinstance(node, ast.Name) else None

        with np.errstate(all="ignore"):
            return np.column_stack([_value(term, result) for term in self._terms])

    def of_means(self, means: Column) -> Column:
        """The score for each row of the terms' means. x/0 is infinite, and 0/0 is NaN."""
        with np.errstate(all="ignore"):
            return _value(self._tree, self._reader(means))

    def divisors(self, means: Column) -> Column:
        """What the score divides by, for each row of the terms' means."""
        nodes = (x.right for x in ast.walk(self._tree) if isinstance(x, ast.BinOp) and _is_ratio(x))
        with np.errstate(all="ignore"):
            return np.stack([_value(node, self._reader(means)) for node in nodes], axis=-1)

    def _reader(self, means: Column) -> Callable[[ast.expr], Column | None]:
        return {term: means[..., n] for n, term in enumerate(self._terms)}.get


def _value(node: ast.expr, known: Callable[[ast.expr], Column | None]) -> Column:
    value: Any = known(node)
    match node:
        case _ if value is not None:
            pass
        case ast.Constant(int() | float() as number):
            value = np.float64(number)
        case ast.BinOp(left, op, right):
            # Adding 0 turns -0 into 0, which keeps the sign of x/0 that of x.
            value = _OPERATORS[type(op)](_value(left, known), _value(right, known) + 0)
        case ast.UnaryOp(op, operand):
            value = _OPERATORS[type(op)](_value(operand, known))
        case ast.Call(ast.Name("abs"), [argument], []):
            value = abs(_value(argument, known))
        case _:
            raise ValueError
    return np.asarray(value)


def _terms(node: ast.expr) -> Iterator[ast.expr]:
    if not _has_ratio(node):
        yield from [node] * _has_result(node)
        return
    for part in ast.iter_child_nodes(node):
        if isinstance(part, ast.expr):
            yield from _terms(part)


def _has_result(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Name) and each.id != "abs" for each in ast.walk(node))


def _is_ratio(node: ast.BinOp) -> bool:
    return isinstance(node.op, ast.Div) and _has_result(node.right)


def _has_ratio(node: ast.AST) -> bool:
    return any(isinstance(each, ast.BinOp) and _is_ratio(each) for each in ast.walk(node))
