"""A task as a table of operations, and the one loop of machine code that works through any table.

The first row has the highest order, and where the rows for each order above 0 begin. Any other has
its case of that loop, and the places of its result and of two operands.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from kinebench.mechanics.solver.graph import Node
from kinebench.mechanics.solver.instructions import Code
from kinebench.mechanics.solver.operations import TERM_KINDS, VALUES, Term, number_of, value_kind
from kinebench.mechanics.solver.order_loop import StoredOrder, order_loop
from kinebench.mechanics.solver.task import ARGUMENTS, ENTRY, Task

_Row = tuple[int, int, int, int]

_CASES = [
    *(("transfer", kind) for kind in ("input", "number", "output")),
    *(("value", kind) for kind in VALUES),
    *(("term", kind) for kind in TERM_KINDS),
]
_CASE = {case: i for i, case in enumerate(_CASES)}
_END = -1, 0, 0, 0


def table_of(task: Task) -> NDArray[np.int32]:
    places = task.places
    terms = [
        ((_CASE["term", x.kind], places[x.own], places[x.a], places[x.b]), (x.own, x.a, x.b))
        for x in task.terms
    ]
    outputs = [(_CASE["transfer", "output"], places[x], i, 0) for i, x in task.outputs.items()]
    first = [*_scheduled([*_value_rows(task)]), *outputs, _END]
    head = task.order, len(_END) * (1 + len(first)), 0, 0
    return np.array([head, *first, *_scheduled(terms), *outputs, _END], np.int32).ravel()


def _value_rows(task: Task) -> Iterator[tuple[_Row, Sequence[Node]]]:
    places, given = task.places, {node: i for i, node in enumerate(task.inputs)}
    for node in task.values:
        if node in given:
            case, a, b = ("transfer", "input"), given[node], 0
        elif (kind := value_kind(node)) == "number":
            case, (a, b) = ("transfer", kind), np.array([number_of(node)]).view(np.int32).tolist()
        else:
            case, a, b = ("value", kind), places[node.arguments[0]], places[node.arguments[-1]]
        yield (_CASE[case], places[node], a, b), (node, *node.arguments)


def _scheduled(rows: Sequence[tuple[_Row, Sequence[Node]]]) -> list[_Row]:
    """Like rows that do not wait for each other go together, as a processor is quickest at those.

    Each comes with its result and then its operands.
    """
    depths: dict[Node, int] = {}
    ranked = []
    for row, nodes in rows:
        depths[nodes[0]] = depth = 1 + max([depths.get(each, 0) for each in nodes])
        ranked.append((depth, row))
    return [row for _, row in sorted(ranked)]


def write_interpreter(code: Code) -> None:
    """Each case is a loop over its own rows, since a jump by the table is slow."""
    code.lines.append(f"define void @{ENTRY}({ARGUMENTS}) nounwind {{")
    table = code.address("%routine", 1, "i64")
    last, later = (_column(code, table, i) for i in (0, 1))
    values, terms = code.address(table, len(_END), "i32"), code.address(table, later, "i32")
    with order_loop(code, 0, last) as order:
        ends = "".join(f", [%later{i}, %case{i}]" for i in range(len(_CASES)))
        choices = " ".join(f"i32 {i}, label %case{i}" for i in range(len(_CASES)))
        code.lines += [
            "%is_first = icmp eq i64 %k, 0",
            f"%table = select i1 %is_first, ptr {values}, ptr {terms}",
            "br label %choice",
            "choice:",
            f"%row = phi ptr [%table, %order]{ends}",
        ]
        code.lines.append(f"switch i32 {code.load('%row', 0, 'i32')}, label %end [{choices}]")
        for i, case in enumerate(_CASES):
            code.lines += [f"case{i}:", f"%row{i} = phi ptr [%row, %choice], [%later{i}, %case{i}]"]
            _write_case(order, f"%row{i}", *case)
            code.lines.append(f"%later{i} = getelementptr i32, ptr %row{i}, i64 {len(_END)}")
            is_same = code.emit(f"icmp eq i32 {code.load(f'%later{i}', 0, 'i32')}, {i}")
            code.lines.append(f"br i1 {is_same}, label %case{i}, label %choice")
        code.lines.append("end:")


def _column(code: Code, row: str, index: int) -> str:
    return code.emit(f"sext i32 {code.load(row, index, 'i32')} to i64")


def _write_case(order: StoredOrder, row: str, group: str, kind: str) -> None:
    code = order.code
    columns = [_column(code, row, i) for i in (1, 2, 3)]
    own, a, b = (code.address("%scratch", each) for each in columns)
    if group == "term":
        order.keep(Term(kind, own, a, b).write(order), own)
    elif group == "value":
        code.store(VALUES[kind](code, order.first(a), order.first(b)), own, 0)
    elif kind == "input":
        code.store(code.read(code.address("%in", columns[1], "double"), 0), own, 0)
    elif kind == "number":  # it takes up both operands' columns
        code.store(code.spread(code.load(row, 1, "double")), own, 0)
    else:
        code.write({0: order.now(own)}, code.address(order.outputs, columns[1], "double"))
