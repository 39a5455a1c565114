"""A task as LLVM's intermediate code, with each of its operations written out.

A small one has every order written out too, which is fastest. A larger one gets a loop over the
orders, which takes twice as long to run and a tenth as long to compile.
"""

from collections.abc import Mapping

from kinebench.mechanics.solver.graph import Node
from kinebench.mechanics.solver.instructions import Code, Value
from kinebench.mechanics.solver.operations import SUMS, VALUES, Term, number_of, value_kind
from kinebench.mechanics.solver.order_loop import order_loop
from kinebench.mechanics.solver.state import MAX_ROWS
from kinebench.mechanics.solver.task import ARGUMENTS, ENTRY, Task

_MAX_UNROLLED_PRODUCTS = 7000


def write_function(code: Code, task: Task) -> None:
    code.lines.append(f"define void @{ENTRY}({ARGUMENTS}) nounwind {{")
    given, values = {node: i for i, node in enumerate(task.inputs)}, dict[Node, str]()
    for node in task.values:
        if node in given:
            values[node] = code.read("%in", given[node])
        elif (kind := value_kind(node)) == "number":
            values[node] = code.constant(number_of(node))
        else:
            values[node] = VALUES[kind](code, values[node.arguments[0]], values[node.arguments[-1]])
    code.write({at: values[node] for at, node in task.outputs.items()}, "%out")
    products = sum(term.kind in SUMS for term in task.terms) * task.order**2 // 2
    is_looped = task.order and products > _MAX_UNROLLED_PRODUCTS
    (_write_looped if is_looped else _write_unrolled)(code, task, values)


def _write_looped(code: Code, task: Task, values: Mapping[Node, str]) -> None:
    nodes = dict.fromkeys(x for term in task.terms for x in (term.own, term.b))
    for node in nodes:
        code.store(values[node], "%scratch", task.places[node])
    with order_loop(code, 1, task.order) as order:
        at = {node: code.address("%scratch", task.places[node]) for node in nodes}
        for x in task.terms:
            order.keep(Term(x.kind, at[x.own], at[x.a], at[x.b]).write(order), at[x.own])
        code.write({i: order.now(at[node]) for i, node in task.outputs.items()}, order.outputs)


def _write_unrolled(code: Code, task: Task, values: Mapping[Node, str]) -> None:
    series: dict[Node, list[Value]] = {x: [values[x], *[None] * task.order] for x in values}
    for k in range(1, task.order + 1):
        order = _UnrolledOrder(code, series, k)
        for term in task.terms:
            is_zero = term.kind == "time" and k > 1  # knowing that spares its products
            series[term.own][k] = None if is_zero else term.write(order)
        code.write({k * MAX_ROWS + i: series[x][k] for i, x in task.outputs.items()}, "%out")
    code.lines += ["ret void", "}"]


class _UnrolledOrder:
    def __init__(self, code: Code, series: Mapping[Node, list[Value]], k: int) -> None:
        self.code, self._series, self._k = code, series, k
        self.k, self.per_k = code.constant(k), code.constant(1 / k)

    def first(self, a: Node) -> str:
        return str(self._series[a][0])

    def before(self, a: Node) -> Value:
        return self._series[a][self._k - 1]

    def now(self, a: Node) -> Value:
        return self._series[a][self._k]

    def tail(self, a: Node, b: Node) -> Value:
        k, xs, ys, total = self._k, self._series[a], self._series[b], None
        for j in sorted(range(1, k + 1), key=lambda j: abs(2 * j - k)):
            total = self.code.times_plus(xs[j], ys[k - j], total)
        return total

    def square(self, a: Node) -> Value:
        code, k, xs, half = self.code, self._k, self._series[a], None
        for j in reversed(range((k + 1) // 2)):
            half = code.times_plus(xs[j], xs[k - j], half)
        return code.times_plus(2.0, half, None if k % 2 else code.mul(xs[k // 2], xs[k // 2]))
