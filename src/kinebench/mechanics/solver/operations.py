"""What each node of a graph comes to in machine code: its value, and its Taylor coefficients.

    (a·b)ₖ = Σ aⱼ bₖ₋ⱼ                      j = 0…k
    (a/b)ₖ = (aₖ − Σ bⱼ (a/b)ₖ₋ⱼ) / b₀      j = 1…k
    F(u)ₖ  = Σ j uⱼ gₖ₋ⱼ / k                j = 1…k, where F′ = g·u′
    yₖ₊₁   = fₖ / (k + 1)                   where y′ = f

Compiled code and the interpreter are both written from these, and round alike to the last bit.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from kinebench.mechanics.solver.graph import Node
from kinebench.mechanics.solver.instructions import LIBRARY, Code, Value

S = TypeVar("S", contravariant=True)  # how the code refers to a series
T = TypeVar("T")

# Each is given its first and its last argument.
VALUES: dict[str, Callable[[Code, str, str], str]] = {
    "add": lambda code, a, b: code.operate("fadd", a, b),
    "mul": lambda code, a, b: code.operate("fmul", a, b),
    "div": lambda code, a, b: code.operate("fmul", a, code.inverse(b)),
    "ratio": lambda code, a, b: code.operate("fmul", a, code.inverse_or_zero(b)),
    "hold": lambda code, a, _: a,
    "abs": lambda code, a, _: code.call("fabs", a),
    "sign": lambda code, a, _: code.sign(a),
    "sin": lambda code, a, _: code.sine_and_cosine(a)[0],
    "cos": lambda code, a, _: code.sine_and_cosine(a)[1],
    "sech": lambda code, a, _: code.inverse(code.call("cosh", a)),
    **{
        name: lambda code, a, b, name=name: code.call(name, *(a, b)[: LIBRARY[name]])
        for name in LIBRARY
    },
}


def value_kind(node: Node) -> str:
    """Its key in `VALUES`, or "number"."""
    if node.op in ("slope", "tail"):
        return "number"
    return str(node.detail) if node.op == "call" else node.op


def number_of(node: Node) -> float:
    return float(node.detail) if node.op == "number" else 0.0


class Order(Protocol[S]):
    """The coefficients of all series, while those of the order k are worked out."""

    code: Code
    k: str
    per_k: str

    def first(self, a: S) -> str: ...
    def before(self, a: S) -> Value: ...
    def now(self, a: S) -> Value: ...

    def tail(self, a: S, b: S) -> Value:
        """Σ aⱼ bₖ₋ⱼ from j = 1 to k.

        It goes from the middle outward, the lower j of each pair first, so that the processor can
        start before the newest coefficients are ready.
        """

    def square(self, a: S) -> Value:
        """Twice Σ aⱼ aₖ₋ⱼ from the last j below k/2 down to 0, and then any middle term."""


@dataclass(frozen=True)
class Term(Generic[T]):
    """How a coefficient of `own` follows from the series `a` and `b`."""

    kind: str
    own: T
    a: T
    b: T

    def write(self, order: Order[T]) -> Value:
        code, own, a, b = order.code, self.own, self.a, self.b
        match self.kind:
            case "time":
                return code.select(code.operate("fcmp oeq", order.k, 1.0), 1.0, 0.0)
            case "state":
                return code.mul(order.before(a), order.per_k)
            case "copy":
                return order.now(a)
            case "sum":
                return code.add(order.now(a), order.now(b))
            case "scaled":
                return code.mul(order.now(a), order.first(b))
            case "slope":
                return code.mul(order.now(a), order.k)
            case "tail":
                return order.tail(a, b)
            case "product":
                return code.times_plus(order.first(a), order.now(b), order.tail(a, b))
            case "square":
                return order.square(a)
            case "chain":
                return code.mul(order.tail(a, b), order.per_k)
            case "further chain":
                return code.times_plus(order.tail(a, b), order.per_k, order.now(own))
            case "div" | "ratio":
                invert = code.inverse if self.kind == "div" else code.inverse_or_zero
                rest = code.times_plus(order.tail(b, own), -1.0, order.now(a))
                return code.mul(rest, invert(order.first(b)))
        return None


SUMS = ("tail", "product", "square", "chain", "further chain", "div", "ratio")
TERM_KINDS = ("zero", "time", "state", "copy", "sum", "scaled", "slope", *SUMS)


def terms_of(node: Node, slopes: Mapping[Node, Node]) -> Iterator[Term[Node]]:
    """For a node that varies. `slopes` has each state's derivative."""
    if node.op in ("time", "state"):
        yield Term(node.op, node, slopes.get(node, node), node)
    elif node.op == "tail":
        yield Term("tail", node, *node.chain[0])
    elif node.op == "call":
        for kind, pair in zip(("chain", "further chain"), node.chain, strict=False):
            yield Term(kind, node, *pair)
    elif node.op == "abs":
        yield Term("scaled", node, *node.arguments)
    elif node.op in ("slope", "div", "ratio"):
        yield Term(node.op, node, node.arguments[0], node.arguments[-1])
    else:
        a, b = node.arguments if node.arguments[0].varies else node.arguments[::-1]
        if node.op == "add":
            yield Term("sum" if b.varies else "copy", node, a, b)
        elif not b.varies:
            yield Term("scaled", node, a, b)
        else:
            yield Term("square" if a is b else "product", node, a, b)
