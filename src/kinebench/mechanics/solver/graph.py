"""Expressions as a graph of simple operations, each of which has a recurrence for Taylor series.

Equal operations are made once. Every elementary function F(u) is known to the recurrences only by
its derivative, F′ = g·u′, so that one rule serves them all.
"""

import math
import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import sympy as sp

from kinebench.mechanics.model.functions import Absolute, Expr, Greater, Lesser, Sign

_HIGH_POWER = 8


@dataclass(eq=False)
class Node:
    """`op` is number, input, time, state, add, mul, div, ratio, slope, abs, hold, tail or call.

    A ratio is a div that gives 0 over 0. A slope is t·u′, and an abs has its sign as a second
    argument. A hold keeps the value that its argument has at a step's start. A call has the
    function's name as its `detail`. A tail is (a − a₀)·b, where a₀ is a's value at a step's start.
    """

    graph: "Graph" = field(repr=False)
    index: int
    op: str
    arguments: tuple["Node", ...]
    detail: Any
    varies: bool  # within a step
    chain: list[tuple["Node", "Node"]] = field(default_factory=list)  # (slope of u, g), or (a, b)

    def is_number(self, value: float) -> bool:
        return self.op == "number" and self.detail == value

    def __add__(self, other: "Node | float") -> "Node":
        return self.graph.combine("add", self, other)

    def __mul__(self, other: "Node | float") -> "Node":
        return self.graph.combine("mul", self, other)

    def __truediv__(self, other: "Node | float") -> "Node":
        return self.graph.combine("div", self, other)

    def __neg__(self) -> "Node":
        return self * -1.0

    def __sub__(self, other: "Node | float") -> "Node":
        return self + -other


@dataclass(frozen=True)
class Guard:
    """Within a step, `node` may change by `floor`, or by `share` of its size if that is more.

    Far from a narrow pulse all its Taylor coefficients round to zero, and a step would jump over
    it. But what is inside its exp, or under its fraction bar, shows it coming.
    """

    node: Node
    floor: float
    share: float


class Graph:
    def __init__(self) -> None:
        self.nodes: list[Node] = []
        self.guards: dict[Node, Guard] = {}
        self.switches: dict[Node, Node] = {}  # what is inside each kink, and the input of its sign
        self.symbols: dict[Expr, Node] = {}
        self._made: dict[object, Node] = {}

    def make(self, op: str, *arguments: Node, detail: Any = None) -> Node:
        key = op, arguments, detail
        if key not in self._made:
            varies = op in ("time", "state", "tail") or any(each.varies for each in arguments)
            varies &= op != "hold"
            self.nodes.append(Node(self, len(self.nodes), op, arguments, detail, varies))
            self._made[key] = self.nodes[-1]
        return self._made[key]

    def number(self, value: "Node | float") -> Node:
        return value if isinstance(value, Node) else self.make("number", detail=float(value))

    def combine(self, op: str, one: Node, second: "Node | float") -> Node:
        other = self.number(second)
        if op == "div":
            if one.is_number(0) or (one.varies and not other.varies):
                return one * self.make("div", self.number(1), other)
            return self.make(op, one, other)
        if one.op == other.op == "number":
            return self.number(getattr(operator, op)(one.detail, other.detail))
        for a, b in ((one, other), (other, one)):
            if a.is_number(0 if op == "add" else 1):
                return b
            if a.is_number(0):
                return a
        return self.make(op, *sorted((one, other), key=lambda node: node.index))

    def sum(self, terms: Iterable[Node]) -> Node:
        return reduce(operator.add, terms, self.number(0))

    def dot(self, one: Sequence[Node], other: Sequence[Node]) -> Node:
        return self.sum(a * b for a, b in zip(one, other, strict=True))

    def held(self, node: Node) -> Node:
        return self.make("hold", node) if node.varies else node

    def size(self, node: Node) -> Node:
        """The absolute value at a step's start."""
        return self.make("call", self.held(node), detail="fabs")

    def inverse(self, node: Node) -> Node:
        """1 over the value at a step's start, or 0 if that is 0."""
        is_there = self.size(self.call("sign", self.held(node)))
        return is_there / (self.held(node) + (self.number(1) - is_there))

    def of(self, expression: Expr) -> Node:
        if expression not in self.symbols:
            self.symbols[expression] = self._translate(expression)
        return self.symbols[expression]

    def _translate(self, expression: Expr) -> Node:
        if expression.is_number:
            return self.number(float(expression) if expression.is_real else math.nan)
        if expression.is_Add:
            return self.sum(map(self.of, expression.args))
        if expression.is_Mul:
            return self._product(expression.args)
        if expression.is_Pow:
            return self._power(*expression.args)
        arguments = [self.of(each) for each in expression.args]
        if expression.func in (Greater, Lesser):
            apart = self._absolute(expression.args[0] - expression.args[1])
            return (self.sum(arguments) + apart * (1 if expression.func is Greater else -1)) * 0.5
        if expression.func in (Absolute, sp.Abs):
            return self._absolute(expression.args[0])
        if expression.func in (Sign, sp.sign):
            return self._sign(arguments[0])
        return self.call(expression.func.__name__, *arguments)

    def _product(self, factors: Sequence[Expr]) -> Node:
        """Constants are kept apart, so that terms share what varies and multiply it once."""
        below = [each for each in factors if _is_divisor(each)]
        above = [self.of(each) for each in factors if each not in below]
        under = [self._guarded_power(each.base, -each.exp) for each in below]
        constant, varying = self.number(1), self.number(1)
        for node in sorted(above, key=lambda node: node.index):
            constant, varying = (
                (constant, varying * node) if node.varies else (constant * node, varying)
            )
        for node in under:
            constant, varying = (
                (constant, varying / node) if node.varies else (constant / node, varying)
            )
        return constant * varying

    def _guarded_power(self, base: Expr, exponent: Expr) -> Node:
        self._guard(self.of(base), 0.0, 0.9)
        return self._power(base, exponent)

    def _power(self, base: Expr, exponent: Expr) -> Node:
        if exponent.is_negative and _overflows(base):
            return self._raised(self._bounded_inverse(base), -exponent)
        return self._raised(self.of(base), exponent)

    def _bounded_inverse(self, base: Expr) -> Node:
        if base.func is sp.cosh:
            return self.call("sech", self.of(base.args[0]))
        constant, rest = base.as_coeff_Add()
        factor, growing = rest.as_coeff_Mul()
        half = self.of((growing.args[0] + sp.log(factor / constant)) / 2)
        return (self.number(1) - self.call("tanh", half)) * (0.5 / float(constant))

    def _raised(self, node: Node, exponent: Expr) -> Node:
        if not exponent.is_number:
            return self.call("exp", self.of(exponent) * self.call("log", node))
        power = float(exponent)
        if power < 0:
            self._guard(node, 0.0, 0.9)
        if power > _HIGH_POWER:
            self._guard(node, 0.25, 0.25)
        if not power.is_integer():
            return (
                self.call("sqrt", node)
                if power == 0.5
                else self.call("pow", node, self.number(power))
            )
        # By multiplying, since the rule for any other power divides by the base, which may be 0.
        whole = self._repeated(node, abs(int(power)))
        return whole if power >= 0 else self.number(1) / whole

    def _repeated(self, node: Node, count: int) -> Node:
        if count < 2:
            return node if count else self.number(1)
        half = self._repeated(node, count // 2)
        return half * half * node if count % 2 else half * half

    def _sign(self, node: Node) -> Node:
        if not node.varies:
            return self.make("call", node, detail="sign")
        return self.switches.setdefault(node, self.make("input", detail=("sign", node.index)))

    def _absolute(self, inside: Expr) -> Node:
        """It shares its sign with its own derivative, so that both turn at the same instant."""
        return self.make("abs", self.of(inside), self.of(Sign(inside)))

    def _guard(self, node: Node, floor: float, share: float) -> None:
        if node.varies:
            self.guards.setdefault(node, Guard(node, floor, share))

    def call(self, name: str, *arguments: Node) -> Node:
        u, one = arguments[0], self.number(1)
        if name in _RECIPROCALS:
            return one / self.call(_RECIPROCALS[name], u)
        if name in _OF_RECIPROCALS:
            return self.call(_OF_RECIPROCALS[name], one / u)
        if ("call", arguments, name) in self._made or not any(x.varies for x in arguments):
            return self.make("call", *arguments, detail=name)
        slopes = [self.make("slope", each) for each in arguments]
        f = self.make("call", *arguments, detail=name)
        if name in ("exp", "tanh", "cosh", "sinh", "sech", "atan"):
            self._guard(u, 3.0, 0.5)
        derivatives = self._derivatives(name, f, *arguments)
        f.chain += [pair for pair in zip(slopes, derivatives, strict=False) if pair[0].varies]
        return f

    def _derivatives(self, name: str, f: Node, u: Node, v: Node | None = None) -> list[Node]:
        one = self.number(1)
        if name == "atan2" and v:
            return [v / (u * u + v * v), -u / (u * u + v * v)]
        rules: dict[str, Callable[[], Node]] = {
            "sin": lambda: self.call("cos", u),
            "cos": lambda: -self.call("sin", u),
            "tan": lambda: f * f + 1,
            "sinh": lambda: self.call("cosh", u),
            "cosh": lambda: self.call("sinh", u),
            "tanh": lambda: one - f * f,
            "sech": lambda: -f * self.call("tanh", u),
            "exp": lambda: f,
            "log": lambda: one / u,
            "asin": lambda: one / self.call("sqrt", one - u * u),
            "acos": lambda: -one / self.call("sqrt", one - u * u),
            "atan": lambda: one / (u * u + 1),
            "asinh": lambda: one / self.call("sqrt", u * u + 1),
            "acosh": lambda: one / self.call("sqrt", u * u - 1),
            "atanh": lambda: one / (one - u * u),
            # At a base of 0 there is no series. The step's residual check takes care of that.
            "sqrt": lambda: self.make("ratio", self.number(0.5), f),
            "pow": lambda: self.make("ratio", f, u) * (v or one),
        }
        return [rules[name]()]


_RECIPROCALS = {
    "cot": "tan",
    "sec": "cos",
    "csc": "sin",
    "coth": "tanh",
    "csch": "sinh",
}
_OF_RECIPROCALS = {f"a{x}": f"a{y}" for x, y in (_RECIPROCALS | {"sech": "cosh"}).items()}


def _overflows(base: Expr) -> bool:
    """cosh(u) and 1 + exp(u) overflow far from the pulse or the ramp whose divisor they are."""
    constant, rest = base.as_coeff_Add()
    factor, growing = rest.as_coeff_Mul()
    return base.func is sp.cosh or bool(growing.func is sp.exp and factor * constant > 0)


def _is_divisor(factor: Expr) -> bool:
    is_below = factor.is_Pow and factor.exp.is_Integer and factor.exp < 0
    return bool(is_below) and not _overflows(factor.base)


def needed_for(outputs: Iterable[Node], *, with_series: bool) -> list[Node]:
    """The nodes whose values or whose series the outputs need, each after its arguments."""
    found, waiting = set(), list(outputs)
    while waiting:
        if (node := waiting.pop()) not in found:
            found.add(node)
            waiting += () if with_series and not node.varies else node.arguments
            waiting += [each for pair in node.chain for each in pair] if with_series else []
    return sorted(found, key=lambda node: node.index)
