"""Arithmetic as lines of LLVM's intermediate code, on one number or on several at once."""

import math
import struct
from collections.abc import Mapping, Sequence

Value = str | None  # None is known to be zero

_INTRINSICS = ("sqrt", "exp", "log", "fabs")
_FROM_C = ("tan", "sinh", "cosh", "tanh", "asin", "acos", "atan", "asinh", "acosh", "atanh")
LIBRARY = dict.fromkeys((*_INTRINSICS, *_FROM_C), 1) | {"pow": 2, "atan2": 2}  # their arguments

# π/2 as a sum. The first part is so short that its product with a count of such turns is exact.
_QUARTER_TURN = (1.5707963109016418, math.pi / 2 - 1.5707963109016418, math.cos(math.pi / 2))
_SINE_ORDER = 17  # the next term is 2e-18 at an eighth of a turn
_NO_FRACTION = 1.5 * 2**52  # a sum with this is rounded to a whole number


class Code:
    """Functions that work on single numbers. LLVM gets no leave to change how they round."""

    kind, truth, _suffix = "double", "i1", "f64"

    def __init__(self) -> None:
        kind = self.kind
        self.lines = [f"declare {kind} @llvm.fmuladd.{self._suffix}({kind}, {kind}, {kind})"]
        for name, count in LIBRARY.items():
            head = f"double @{_callee(name)}({', '.join(['double'] * count)})"
            self.lines.append(f"declare {head} nounwind readnone willreturn")
        self._waves: dict[str, tuple[str, str]] = {}

    def emit(self, instruction: str) -> str:
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {instruction}")
        return name

    def constant(self, value: float) -> str:
        return f"0x{struct.pack('>d', value).hex()}"

    def spread(self, number: str) -> str:
        """A double as a value of this code's kind."""
        return number

    def add(self, a: Value, b: Value) -> Value:
        return self.operate("fadd", a, b) if a and b else a or b

    def mul(self, a: Value, b: Value) -> Value:
        return a and b and self.operate("fmul", a, b)

    def times_plus(self, a: Value | float, b: Value | float, c: Value | float) -> Value:
        """a·b + c, rounded once where the processor can."""
        if a is None or b is None:
            return None if c is None else self._operand(c)
        return self.operate("fmul", a, b) if c is None else self._fused(a, b, c)

    def inverse(self, a: str) -> str:
        return self.operate("fdiv", 1.0, a)

    def inverse_or_zero(self, a: str) -> str:
        return self.select(self.operate("fcmp oeq", a, 0.0), 0.0, self.inverse(a))

    def sign(self, a: str) -> str:
        below = self.select(self.operate("fcmp olt", a, 0.0), -1.0, 0.0)
        return self.select(self.operate("fcmp ogt", a, 0.0), 1.0, below)

    def sine_and_cosine(self, x: str) -> tuple[str, str]:
        """From those of r = x − n·π/2, which is within an eighth of a turn of 0.

        C's own take one number at a time, which would be a third of a pendulum's step.
        """
        if x not in self._waves:
            n, r = self._rounded(x, 2 / math.pi), x
            for part in _QUARTER_TURN:
                r = self._fused(n, -part, r)
            square = self.operate("fmul", r, r)
            sine = self._fused(self._wave_terms(square, 3), self.operate("fmul", square, r), r)
            cosine = self._fused(self._wave_terms(square, 2), square, 1.0)
            # With q from −2 to 2, cos(q·π/2) = 1 − |q| and sin(q·π/2) = q·(2 − |q|).
            q = self._fused(self._rounded(n, 0.25), -4.0, n)
            size = self.call("fabs", q)
            along = self.operate("fsub", 1.0, size)
            across = self.operate("fmul", q, self.operate("fsub", 2.0, size))
            back = self.operate("fmul", across, -1.0)
            self._waves[x] = (
                self._fused(sine, along, self.operate("fmul", cosine, across)),
                self._fused(sine, back, self.operate("fmul", cosine, along)),
            )
        return self._waves[x]

    def operate(self, operation: str, a: str | float, b: str | float) -> str:
        return self.emit(f"{operation} {self.kind} {self._operand(a)}, {self._operand(b)}")

    def select(self, truth: str, then: str | float, otherwise: str | float) -> str:
        choices = ", ".join(f"{self.kind} {self._operand(x)}" for x in (then, otherwise))
        return self.emit(f"select {self.truth} {truth}, {choices}")

    def call(self, name: str, *arguments: str) -> str:
        listed = ", ".join(f"double {x}" for x in arguments)
        return self.emit(f"call double @{_callee(name)}({listed})")

    def address(self, base: str, offset: int | str, kind: str = "") -> str:
        return self.emit(f"getelementptr {kind or self.kind}, ptr {base}, i64 {offset}")

    def load(self, base: str, offset: int, kind: str = "") -> str:
        address, alignment = self.address(base, offset, kind), 4 if kind == "i32" else 8
        return self.emit(f"load {kind or self.kind}, ptr {address}, align {alignment}")

    def store(self, value: Value, base: str, offset: int) -> None:
        stored = f"{self.kind} {value or 'zeroinitializer'}"
        self.lines.append(f"store {stored}, ptr {self.address(base, offset)}, align 8")

    def read(self, base: str, offset: int) -> str:
        """This reads a run's own record, whereas `load` reads the scratch."""
        return self.load(base, offset)

    def write(self, values: Mapping[int, Value], base: str) -> None:
        for offset, value in values.items():
            self.store(value, base, offset)

    def _fused(self, *values: str | float) -> str:
        listed = ", ".join(f"{self.kind} {self._operand(x)}" for x in values)
        return self.emit(f"call {self.kind} @llvm.fmuladd.{self._suffix}({listed})")

    def _rounded(self, value: str, factor: float) -> str:
        return self.operate("fsub", self._fused(value, factor, _NO_FRACTION), _NO_FRACTION)

    def _wave_terms(self, square: str, lowest: int) -> str:
        """Every second term of a sine's or a cosine's series, divided by the lowest's power."""
        terms = [(-1) ** (k // 2) / math.factorial(k) for k in range(lowest, _SINE_ORDER + 1, 2)]
        total = self.constant(terms.pop())
        while terms:
            total = self._fused(total, square, terms.pop())
        return total

    def _operand(self, value: str | float) -> str:
        return value if isinstance(value, str) else self.constant(value)


class WideCode(Code):
    """Each value is a vector, with a lane for each of several runs. No lane affects another.

    LLVM cuts the vectors to fit the processor. The runs' records lie `stride` doubles apart.
    """

    def __init__(self, lanes: int, stride: int) -> None:
        self._lanes, self._stride = range(lanes), stride
        self.kind, self.truth = f"<{lanes} x double>", f"<{lanes} x i1>"
        self._suffix = f"v{lanes}f64"
        super().__init__()
        self.lines.append(f"declare {self.kind} @llvm.fabs.{self._suffix}({self.kind})")

    def constant(self, value: float) -> str:
        return f"<{', '.join([f'double {super().constant(value)}'] * len(self._lanes))}>"

    def spread(self, number: str) -> str:
        return self._joined([number for _ in self._lanes])

    def call(self, name: str, *arguments: str) -> str:
        if name == "fabs":
            return self.emit(
                f"call {self.kind} @llvm.fabs.{self._suffix}({self.kind} {arguments[0]})"
            )
        lanes = zip(*map(self._split, arguments), strict=True)
        return self._joined([Code.call(self, name, *each) for each in lanes])

    def read(self, base: str, offset: int) -> str:
        places = (offset + lane * self._stride for lane in self._lanes)
        return self._joined([self.load(base, place, "double") for place in places])

    def write(self, values: Mapping[int, Value], base: str) -> None:
        """The places must follow each other, and have room after them.

        Values go in square blocks, padded with zeros, so that each lane stores one vector.
        """
        width, offset = len(self._lanes), min(values)
        padded = [
            x or "zeroinitializer" for x in (*values.values(), *[None] * (-len(values) % width))
        ]
        for i in range(0, len(padded), width):
            for lane, part in enumerate(zip(*map(self._split, padded[i : i + width]), strict=True)):
                place = self.address(base, offset + i + lane * self._stride, "double")
                self.store(self._joined(part), place, 0)

    def _split(self, value: str) -> list[str]:
        return [self.emit(f"extractelement {self.kind} {value}, i32 {i}") for i in self._lanes]

    def _joined(self, numbers: Sequence[str]) -> str:
        value = "poison"
        for lane, number in enumerate(numbers):
            value = self.emit(f"insertelement {self.kind} {value}, double {number}, i32 {lane}")
        return value


def _callee(name: str) -> str:
    return f"llvm.{name}.f64" if name in _INTRINSICS else name
