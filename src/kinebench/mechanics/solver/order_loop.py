"""A loop over the orders, which keeps all series in the scratch and gives each by its address."""

from collections.abc import Iterator
from contextlib import contextmanager

from kinebench.mechanics.solver.instructions import Code, Value
from kinebench.mechanics.solver.state import MAX_ROWS


@contextmanager
def order_loop(code: Code, first: int, last: int | str) -> Iterator["StoredOrder"]:
    """It ends the function, and writes those that it calls."""
    code.lines += ["br label %orders", "orders: br label %order", "order:"]
    code.lines.append(f"%k = phi i64 [{first}, %orders], [%next, %order.end]")
    yield StoredOrder(code)
    code.lines += [
        "br label %order.end",
        "order.end:",
        "%next = add i64 %k, 1",
        f"%more = icmp slt i64 %k, {last}",
        "br i1 %more, label %order, label %finish",
        "finish: ret void",
        "}",
    ]
    _write_sum(code, is_square=False)
    _write_sum(code, is_square=True)


class StoredOrder:
    def __init__(self, code: Code) -> None:
        self.code = code
        self.k = code.spread(code.emit("sitofp i64 %k to double"))
        self.per_k = code.inverse(self.k)
        self.outputs = code.address("%out", code.emit(f"mul i64 %k, {MAX_ROWS}"), "double")

    def first(self, a: str) -> str:
        return self.code.load(a, 0)

    def before(self, a: str) -> Value:
        return self.code.load(self.code.address(a, "%k"), -1)

    def now(self, a: str) -> Value:
        return _at(self.code, a, "%k")

    def keep(self, value: Value, a: str) -> None:
        self.code.store(value, self.code.address(a, "%k"), 0)

    def tail(self, a: str, b: str) -> Value:
        return self.code.emit(f"call {self.code.kind} @tail(ptr {a}, ptr {b}, i64 %k)")

    def square(self, a: str) -> Value:
        return self.code.emit(f"call {self.code.kind} @square(ptr {a}, ptr {a}, i64 %k)")


def _write_sum(code: Code, *, is_square: bool) -> None:
    """`Order.square` or `Order.tail`. A sum starts from −0, which keeps the sign of a zero."""
    kind, nothing = code.kind, code.constant(-0.0)

    def plus(total: Value, i: str, j: str) -> Value:
        return code.times_plus(_at(code, "%a", i), _at(code, "%b", j), total)

    code.lines += [
        f"define internal {kind} @{'square' if is_square else 'tail'}(ptr %a, ptr %b, i64 %k) {{",
        "start:",
        "%half = lshr i64 %k, 1",
        "%is_odd = trunc i64 %k to i1",
        "%before = sub i64 %k, 1",
        "%top = lshr i64 %before, 1",
    ]
    product = plus(None, "%half", "%half")
    middle = code.emit(f"select i1 %is_odd, {kind} {nothing}, {kind} {product}")
    sources = f"phi {kind} [{nothing if is_square else middle}, %start], [%total, %pair]"
    code.lines += [
        "%any = icmp sgt i64 %top, 0",
        "br i1 %any, label %pair, label %done",
        "pair:",
        "%j = phi i64 [%top, %start], [%next, %pair]",
        f"%sum = {sources}",
        "%back = sub i64 %k, %j",
    ]
    lower = plus("%sum", "%j", "%back")
    total = lower if is_square else plus(lower, "%back", "%j")
    code.lines += [
        f"%total = bitcast {kind} {total} to {kind}",
        "%next = sub i64 %j, 1",
        "%more = icmp sgt i64 %j, 1",
        "br i1 %more, label %pair, label %done",
        "done:",
        f"%inner = {sources}",
    ]
    whole = plus("%inner", "%k", "0")
    code.lines += [f"ret {kind} {code.times_plus(2.0, whole, middle) if is_square else whole}", "}"]


def _at(code: Code, a: str, j: str) -> str:
    return code.load(code.address(a, j), 0)
