"""The statements of a right-hand side, in names and syntax that a target language accepts."""

import re
from collections.abc import Mapping, Set
from dataclasses import dataclass
from itertools import count

import sympy as sp
from sympy.printing.str import StrPrinter

from kinebench.core.errors import InputError
from kinebench.mechanics.model.contacts import contacts_of
from kinebench.mechanics.model.functions import Expr
from kinebench.mechanics.model.lagrange import derive
from kinebench.mechanics.model.sizes import written_size
from kinebench.mechanics.model.spec import TIME_SYMBOL, Mechanism, symbol
from kinebench.mechanics.printers.letters import in_ascii

_MAX_SIZE_WRITTEN_OUT = 400
_MAX_NAME_LENGTH = 50  # MATLAB reads only 63 letters of a name
_RECIPROCALS = {
    "cot": "tan",
    "sec": "cos",
    "csc": "sin",
    "coth": "tanh",
    "sech": "cosh",
    "csch": "sinh",
}
_OF_RECIPROCALS = {f"a{x}": f"a{y}" for x, y in _RECIPROCALS.items()}


@dataclass(frozen=True)
class Syntax:
    reserved: Set[str]  # its keywords, and every name that the generated file itself uses
    prefix: str  # before a function's name
    functions: Mapping[str, str]  # those that SymPy names otherwise
    power: str


@dataclass(frozen=True)
class Listing:
    """matrix·[q″, λ] = vector, with an entry of λ for each constraint."""

    title: str
    constants: list[tuple[str, str]]
    state: list[str]
    shared: list[tuple[str, str]]
    matrix: list[list[str]]
    vector: list[str]

    @property
    def rates(self) -> list[str]:
        return self.state[1::2]

    @property
    def explanation(self) -> str:
        if len(self.vector) == len(self.rates):
            return "mass_matrix * accelerations = forces"
        return "[M, -J'; J, 0] * [accelerations; multipliers] = [f; -c], a row of J per constraint"


def listing_of(mechanism: Mechanism, syntax: Syntax) -> Listing:
    system = mechanism.system
    if contacts := contacts_of(system):
        raise InputError(
            f"{mechanism.name} cannot be written as rhs(t, y): its equations change their mode at "
            f"{contacts[0].name}, which one smooth function cannot say. Run it here, or read the "
            "equations of each mode as text or LaTeX."
        )
    matrix, vector = _linear_system(mechanism)
    entries = [*(each for row in matrix for each in row), *vector]
    shared: list[tuple[Expr, Expr]] = []
    if sum(map(written_size, entries)) > _MAX_SIZE_WRITTEN_OUT:
        shared, entries = sp.cse(entries, (sp.Dummy(f"part{i}") for i in count(1)))
    states = [symbol(name) for name in system.state_names]
    names = _safe_names([*states, *system.parameters, *dict(shared)], syntax.reserved)
    printed = _Printer(names | {TIME_SYMBOL: "t"}, syntax).doprint
    size, texts = len(vector), [printed(each) for each in entries]
    return Listing(
        title=re.sub(r"[^\w.-]", " ", in_ascii(mechanism.name)),
        constants=[
            (names[each], repr(float(mechanism.parameters[each.name])))
            for each in system.parameters
        ],
        state=[names[each] for each in states],
        shared=[(names[name], printed(value)) for name, value in shared],
        matrix=[texts[i * size : (i + 1) * size] for i in range(size)],
        vector=texts[size * size :],
    )


def _linear_system(mechanism: Mechanism) -> tuple[list[list[Expr]], list[Expr]]:
    equations = derive(mechanism.system)
    jacobian = equations.jacobian
    matrix = [[*row, *(-each[i] for each in jacobian)] for i, row in enumerate(equations.mass)]
    matrix += [[*row, *[sp.S.Zero] * len(jacobian)] for row in jacobian]
    return matrix, [*equations.forces, *(-each for each in equations.curvatures)]


def _safe_names(symbols: list[Expr], reserved: Set[str]) -> dict[Expr, str]:
    names: dict[Expr, str] = {}
    # A name that needs no change keeps its spelling, whatever the others turn into.
    for each in sorted(symbols, key=lambda it: not it.name.isascii() or it.name in reserved):
        name = in_ascii(each.name)[:_MAX_NAME_LENGTH]
        name = name if name[0].isalpha() else f"p{name}"
        while name in reserved or name in names.values():
            name += "_"
        names[each] = name
    return names


class _Printer(StrPrinter):  # type: ignore[misc]
    def __init__(self, names: Mapping[Expr, str], syntax: Syntax) -> None:
        super().__init__()
        self._names, self._syntax = names, syntax

    def doprint(self, expression: Expr) -> str:
        return str(super().doprint(expression)).replace("**", self._syntax.power)

    def _print(self, expression: Expr, **options: object) -> str:
        prefix = self._syntax.prefix
        if expression.is_Symbol:
            return self._names[expression]
        if expression.is_Float:
            return repr(float(expression))
        if expression.is_NumberSymbol:
            return f"{prefix}pi" if expression == sp.pi else repr(float(expression))
        if expression.is_Pow and expression.exp in (sp.S.Half, -sp.S.Half):
            root = f"{prefix}sqrt({self._print(expression.base)})"
            return root if expression.exp > 0 else f"(1/{root})"
        if expression.is_Function:
            return self._call(
                expression.func.__name__, ", ".join(map(self._print, expression.args))
            )
        return str(super()._print(expression, **options))

    def _call(self, function: str, arguments: str) -> str:
        if function in _RECIPROCALS:
            return f"(1/{self._call(_RECIPROCALS[function], arguments)})"
        if function in _OF_RECIPROCALS:
            return self._call(_OF_RECIPROCALS[function], f"1/({arguments})")
        name = self._syntax.functions.get(function, function)
        return f"{self._syntax.prefix}{name}({arguments})"
