"""The impulses of all touching pairs at once, exactly.

With A the matrix of how each impulse opens each gap, it finds λ ≥ 0 with A·λ ≥ b, and equality
wherever λ > 0 (Lawson and Hanson's active set). Correcting one pair at a time would not do: a light
ball between heavy robots passes on only m/M of a push in each round.
"""

from kinebench.core.jit.kernels import kernel, linked_kernel
from kinebench.soccer.physics.state import ContactBlock

# Keeps A regular when two pairs say the same, as of a ball that is held from three sides.
_SOFTNESS = 1e-12
_NEGLIGIBLE = 1e-9  # as a speed or an overlap


@linked_kernel
def solve_block(block: ContactBlock) -> None:
    """Each row comes with a first guess `impulse`, and the `excess` b − A·λ that it leaves."""
    for i in range(block.count):
        block.rows[i].pushes = block.rows[i].impulse > 0.0
    for _ in range(4 * block.count):
        find_changes(block)
        if not take_changes(block):
            continue
        worst, most = -1, _NEGLIGIBLE
        for i in range(block.count):
            if block.rows[i].excess > most and not block.rows[i].pushes:
                worst, most = i, block.rows[i].excess
        if worst < 0:
            return
        block.rows[worst].pushes = True


@kernel
def find_changes(block: ContactBlock) -> None:
    """The changes that leave no excess in the rows that push, by Gaussian elimination."""
    count = block.count
    for i in range(count):
        row = block.rows[i]
        row.change = 0.0
        if not row.pushes:
            continue
        row.change = row.excess
        for j in range(count):
            row.reduced[j] = row.coupling[j]
        row.reduced[i] *= 1.0 + _SOFTNESS
        for k in range(i):
            above = block.rows[k]
            if above.pushes and row.reduced[k] != 0.0:
                factor = row.reduced[k] / above.reduced[k]
                row.change -= factor * above.change
                for j in range(k + 1, count):
                    row.reduced[j] -= factor * above.reduced[j]
    for i in range(count - 1, -1, -1):
        row = block.rows[i]
        if row.pushes:
            for j in range(i + 1, count):
                row.change -= row.reduced[j] * block.rows[j].change
            row.change /= row.reduced[i]


@kernel
def take_changes(block: ContactBlock) -> bool:
    """Apply the changes until an impulse would pull. False if one has fallen to zero so."""
    share, released = 1.0, -1
    for i in range(block.count):
        row = block.rows[i]
        if row.impulse + share * row.change < 0.0:
            share, released = -row.impulse / row.change, i
    for i in range(block.count):
        row = block.rows[i]
        row.impulse = 0.0 if i == released else max(row.impulse + share * row.change, 0.0)
        row.pushes &= i != released
        for j in range(block.count):
            row.excess -= row.coupling[j] * share * block.rows[j].change
    return released < 0
