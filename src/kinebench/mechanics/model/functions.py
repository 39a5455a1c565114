"""The functions that an expression may call."""

from collections.abc import Callable
from typing import Any

import sympy as sp

Expr = Any  # SymPy has no type hints


class Kinked(sp.Function):  # type: ignore[misc]
    """A function with a corner. SymPy's own have complex parts and deltas in their derivatives."""

    on_numbers: Callable[..., Expr]
    is_real = True

    @classmethod
    def eval(cls, *arguments: Expr) -> Expr | None:
        return cls.on_numbers(*arguments) if all(each.is_number for each in arguments) else None


class Sign(Kinked):
    on_numbers = sp.sign

    @classmethod
    def eval(cls, *arguments: Expr) -> Expr | None:
        """sign(−2u) is −sign(u), so that one surface has one sign however it is written."""
        [inside] = arguments
        if inside.is_number:
            return sp.sign(inside)
        factor, rest = inside.as_coeff_Mul()
        if factor != 1:
            return sp.sign(factor) * cls(rest)
        return -cls(-inside) if inside.could_extract_minus_sign() else None

    def fdiff(self, index: int = 1) -> Expr:
        return sp.S.Zero


class Absolute(Kinked):
    on_numbers = sp.Abs

    def fdiff(self, index: int = 1) -> Expr:
        return Sign(self.args[0])


class Greater(Kinked):
    on_numbers = sp.Max

    def fdiff(self, index: int = 1) -> Expr:
        return (1 + (3 - 2 * index) * Sign(self.args[0] - self.args[1])) / 2


class Lesser(Kinked):
    on_numbers = sp.Min

    def fdiff(self, index: int = 1) -> Expr:
        return (1 - (3 - 2 * index) * Sign(self.args[0] - self.args[1])) / 2


def _exp(argument: Expr) -> Expr:
    """SymPy would split exp(5000.0 − 1000 t) into two factors, each out of a float's range."""
    constant, rest = argument.as_coeff_Add()
    if rest != 0 and constant.is_Float and abs(constant) > 30:
        whole = sp.Integer(constant)
        return sp.exp(constant - whole) * sp.exp(whole + rest)
    return sp.exp(argument)


_PLAIN = (
    "sin cos tan cot sec csc sinh cosh tanh coth sech csch "
    "asin acos atan acot asec acsc asinh acosh atanh acoth asech acsch log sqrt"
)
_OTHER_NAMES = {
    **{f"arc{name}": f"a{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "ln": "log",
    "tg": "tan",
    "ctg": "cot",
    "arctg": "atan",
    "sh": "sinh",
    "ch": "cosh",
    "sgn": "sign",
}
FUNCTIONS: dict[str, Callable[..., Expr]] = {name: getattr(sp, name) for name in _PLAIN.split()}
FUNCTIONS |= {"exp": _exp, "atan2": sp.atan2, "log10": lambda x: sp.log(x) / sp.log(10)}
FUNCTIONS |= {"abs": Absolute, "sign": Sign, "min": Lesser, "max": Greater}
FUNCTIONS |= {other: FUNCTIONS[name] for other, name in _OTHER_NAMES.items()}
TAKE_TWO = ("atan2", "min", "max")
