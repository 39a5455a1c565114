"""Linear equations solved on the graph. A symbolic inverse would grow far faster."""

from collections.abc import Sequence

from kinebench.mechanics.solver.graph import Graph, Node

Rows = list[list[Node]]
_DEPENDENT = 1e-10  # a pivot below this is rounding


class Factors:
    """A symmetric matrix after Gaussian elimination."""

    def __init__(self, matrix: Rows) -> None:
        upper = [list(row) for row in matrix]
        self._ratios: dict[tuple[int, int], Node] = {}
        for i in range(len(upper)):
            for j in range(i + 1, len(upper)):
                if upper[i][j].is_number(0):
                    continue
                self._ratios[i, j] = ratio = -(upper[i][j] / upper[i][i])
                for k in range(j, len(upper)):
                    upper[j][k] += ratio * upper[i][k]
        self.pivots = [row[i] for i, row in enumerate(upper)]

    def solve(self, right: Sequence[Node]) -> list[Node]:
        x = list(right)
        for (i, j), ratio in self._ratios.items():
            x[j] += ratio * x[i]
        x = [each / pivot for each, pivot in zip(x, self.pivots, strict=True)]
        for (i, j), ratio in reversed(self._ratios.items()):
            x[i] += ratio * x[j]
        return x


class HeldFactors:
    """Solves M·x = f as M₀·x = f − (M − M₀)·x, where M₀ is M at a step's start.

    Each Taylor coefficient of the last term needs only lower ones of x. So an order takes n²
    operations, where eliminating the series themselves takes n³/6. The pivots are those of M₀.
    """

    def __init__(self, graph: Graph, matrix: Rows) -> None:
        self._graph, self._matrix = graph, matrix
        self._factors = Factors([[*map(graph.held, row)] for row in matrix])
        self.pivots = self._factors.pivots

    def solve(self, right: Sequence[Node]) -> list[Node]:
        graph, matrix, name = self._graph, self._matrix, (self, *right)
        tails = [
            {j: graph.make("tail", detail=(name, i, j)) for j, x in enumerate(row) if x.varies}
            for i, row in enumerate(matrix)
        ]
        x = self._factors.solve(
            [f - graph.sum(row.values()) for f, row in zip(right, tails, strict=True)]
        )
        for i, row in enumerate(tails):
            for j, tail in row.items():
                tail.chain = [(matrix[min(i, j)][max(i, j)], x[j])]
        return x


class Response:
    """q″ and λ from M·q″ = f + Jᵀλ and J·q″ = −c, for any f and c.

    Adding Jᵀ(J·q″ + c), which is zero, lends inertia to a coordinate that has only constraints.

    Each spin is the indices of ψ and φ and a share, and M is given reduced: for ψ″ + share·φ″ in
    place of ψ″. `free` solves in those terms. Its pivots follow the motion wherever they may
    vanish, which is with constraints or with `has_poles`.
    """

    def __init__(
        self,
        graph: Graph,
        mass: Rows,
        jacobian: Rows,
        spins: Sequence[tuple[int, int, Node]],
        *,
        has_poles: bool,
    ) -> None:
        self._graph, self._spins, dot = graph, spins, graph.dot
        self._jacobian = jacobian = [self.reduced(row) for row in jacobian]
        if not jacobian:
            is_coupled = any(x.varies for i, row in enumerate(mass) for x in row[:i])
            is_held = is_coupled and not has_poles
            self.free: Factors | HeldFactors = (
                HeldFactors(graph, mass) if is_held else Factors(mass)
            )
            self.constraint_pivots: list[Node] = []
            return
        self._columns = [list(column) for column in zip(*jacobian, strict=True)]
        inertia = graph.sum(row[i] for i, row in enumerate(mass))
        self._weight = weight = inertia / graph.sum(dot(row, row) for row in jacobian)
        self.free = Factors(
            [
                [m + dot(a, b) * weight for m, b in zip(row, self._columns, strict=True)]
                for row, a in zip(mass, self._columns, strict=True)
            ]
        )
        self._responses = [self.free.solve(row) for row in jacobian]
        self._coupling = Factors([[dot(row, x) for x in self._responses] for row in jacobian])
        self.constraint_pivots = self._coupling.pivots

    def reduced(self, forces: Sequence[Node]) -> list[Node]:
        parts = list(forces)
        for spin, carrier, share in self._spins:
            parts[carrier] -= share * parts[spin]
        return parts

    def in_coordinates(self, solved: Sequence[Node]) -> list[Node]:
        """The coordinates' own rates or accelerations, from reduced ones."""
        own = list(solved)
        for spin, carrier, share in reversed(self._spins):
            own[spin] -= share * own[carrier]
        return own

    def product(self, one: Sequence[Node], other: Sequence[Node]) -> Node:
        """Of two forces, in the metric of the inverse mass matrix."""
        return self._graph.dot(self.reduced(one), self.free.solve(self.reduced(other)))

    def solve(
        self, forces: Sequence[Node], curvatures: Sequence[Node] | None = None
    ) -> tuple[list[Node], list[Node]]:
        return self.solve_reduced(self.reduced(forces), curvatures)

    def solve_reduced(
        self, forces: Sequence[Node], curvatures: Sequence[Node] | None
    ) -> tuple[list[Node], list[Node]]:
        if not self._jacobian:
            return self.in_coordinates(self.free.solve(forces)), []
        dot, bends = self._graph.dot, curvatures or [self._graph.number(0)] * len(self._jacobian)
        pairs = zip(forces, self._columns, strict=True)
        free = self.free.solve([f - dot(a, bends) * self._weight for f, a in pairs])
        multipliers = self._coupling.solve(
            [-(c + dot(row, free)) for row, c in zip(self._jacobian, bends, strict=True)]
        )
        return self.in_coordinates(moved(free, self._responses, multipliers)), multipliers


def moved(start: Sequence[Node], directions: Rows, amounts: Sequence[Node]) -> list[Node]:
    return [x + x.graph.dot([row[i] for row in directions], amounts) for i, x in enumerate(start)]


def solve_independent(graph: Graph, matrix: Rows, right: Sequence[Node]) -> tuple[list[Node], Node]:
    """The solution, with 0 for each row that depends on earlier ones, and the determinant's sign.

    The diagonal must be about 1. Which rows count is settled at the start of each step.
    """
    rows = [[*row, each] for row, each in zip(matrix, right, strict=True)]
    inverses, sign = [], graph.number(1)
    for i, row in enumerate(rows):
        counts = (graph.call("sign", graph.size(row[i]) - _DEPENDENT) + 1) * 0.5
        pivot = row[i] * counts + (graph.number(1) - counts)
        inverses.append(counts / pivot)
        sign *= graph.call("sign", graph.held(pivot))
        for later in rows[i + 1 :]:
            ratio = later[i] * inverses[i]
            later[i + 1 :] = [
                a - ratio * b for a, b in zip(later[i + 1 :], row[i + 1 :], strict=True)
            ]
    x: list[Node] = []
    for i in reversed(range(len(rows))):
        x.insert(0, (rows[i][-1] - graph.dot(rows[i][i + 1 : -1], x)) * inverses[i])
    return x, sign
