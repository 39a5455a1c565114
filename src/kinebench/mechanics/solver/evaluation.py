"""A graph's values by NumPy, for numbers or for whole columns of them."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from kinebench.mechanics.solver.graph import Node, needed_for

_JITTER = 1e-14  # some dozens of roundings
_CALLS: dict[str, Callable[..., Any]] = {
    "pow": np.power,
    "sech": lambda u: 1 / np.cosh(u),
    **{
        f"a{x}": getattr(np, f"arc{x}")
        for x in ("sin", "cos", "tan", "tan2", "sinh", "cosh", "tanh")
    },
}
_OPS: dict[str, Any] = {"add": np.add, "mul": np.multiply, "div": np.divide, "hold": np.asarray}


class Plan:
    """The steps to some outputs. A value gives up its slot after its last use."""

    def __init__(self, outputs: Sequence[Node], switches: Mapping[Node, Node]) -> None:
        inside = {sign: node for node, sign in switches.items()}
        nodes = needed_for((*outputs, *inside.values()), with_series=False)
        worked = {x: _operation(x, inside) for x in nodes if x.arguments or x in inside}
        leaves = [node for node in nodes if node not in worked]
        last_uses = {x: node for node, (_, arguments) in worked.items() for x in arguments}
        slots, free, kept = {x: i for i, x in enumerate(leaves)}, list[int](), {*outputs, *leaves}
        self._given = {x: i for x, i in slots.items() if x.op not in ("number", "tail")}
        self._start: list[Any] = [np.float64(x.detail if x.op == "number" else 0) for x in leaves]
        self._steps = []
        for node, (function, arguments) in worked.items():
            a, b = slots[arguments[0]], slots[arguments[1]] if arguments[1:] else None
            free += [slots[x] for x in {*arguments} if last_uses[x] is node and x not in kept]
            if not free:
                free.append(len(self._start))
                self._start.append(None)
            slots[node] = free.pop()
            self._steps.append((slots[node], function, a, b, node.varies))
        self._outputs = [slots[node] for node in outputs]

    @property
    def width(self) -> int:
        """The most values that it holds at once."""
        return len(self._start)

    def run(
        self, given: Mapping[Node, Any], jitter: "np.random.Generator | None" = None
    ) -> list[Any]:
        """The outputs' values. The signs of kinks are worked out, not given.

        `jitter` moves each varying value at random, which shows how much of an output is rounding.
        """
        values = self._start.copy()
        with np.errstate(all="ignore"):
            for node, slot in self._given.items():
                value = np.asarray(given[node])  # Python's floats raise where NumPy's give inf
                values[slot] = _shaken(value, jitter) if jitter and node.varies else value
            for slot, function, a, b, varies in self._steps:
                value = function(values[a]) if b is None else function(values[a], values[b])
                values[slot] = _shaken(value, jitter) if jitter and varies else value
        return [values[slot] for slot in self._outputs]


def plan_for(outputs: Sequence[Node]) -> Plan:
    return _plan(tuple(outputs), len(outputs[0].graph.switches) if outputs else 0)


@lru_cache(maxsize=256)
def _plan(outputs: tuple[Node, ...], switch_count: int) -> Plan:
    """Making it takes as long as a short trace."""
    return Plan(outputs, outputs[0].graph.switches if switch_count else {})


def _operation(node: Node, inside: Mapping[Node, Node]) -> tuple[Any, Sequence[Node]]:
    if node in inside:
        return np.sign, [inside[node]]
    if node.op == "abs":
        return np.abs, node.arguments[:1]
    if node.op == "call":
        return _CALLS.get(node.detail) or getattr(np, node.detail), node.arguments
    return _OPS[node.op], node.arguments


def _shaken(value: Any, random: "np.random.Generator") -> Any:
    return value * random.uniform(1 - _JITTER, 1 + _JITTER, value.shape)
