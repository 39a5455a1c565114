"""What one function of machine code is to work out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

from kinebench.mechanics.solver.graph import Node, needed_for
from kinebench.mechanics.solver.operations import Term, terms_of

ENTRY = "entry"
ARGUMENTS = "ptr noalias %in, ptr noalias %out, ptr noalias %scratch, ptr %routine"


@dataclass(frozen=True)
class Task:
    """The function writes each output's value at its place, and each order `MAX_ROWS` later."""

    inputs: Sequence[Node]
    outputs: Mapping[int, Node]
    slopes: Mapping[Node, Node] = field(default_factory=dict)  # each state's derivative
    order: int = 0

    @cached_property
    def terms(self) -> list[Term[Node]]:
        """Those of one order. A constant that is only a factor needs none, not even zeros."""
        wanted = [*self.outputs.values(), *self.slopes.values()] if self.order else []
        nodes = needed_for(wanted, with_series=True)
        terms = [term for x in nodes if x.varies for term in terms_of(x, self.slopes)]
        read = dict.fromkeys([*wanted, *(x.a for x in terms)])
        return [Term("zero", x, x, x) for x in read if not x.varies] + terms

    @cached_property
    def values(self) -> list[Node]:
        operands = (x for term in self.terms for x in (term.own, term.b))
        return needed_for([*self.outputs.values(), *operands], with_series=False)

    @cached_property
    def places(self) -> dict[Node, int]:
        """In the scratch, where the coefficients of a series lie side by side."""
        series = {each.own for each in self.terms}
        sizes = (1 + self.order * (node in series) for node in self.values)
        return dict(zip(self.values, accumulate(sizes, initial=0), strict=False))

    @property
    def scratch_size(self) -> int:
        return self.places[self.values[-1]] + 1 + self.order
