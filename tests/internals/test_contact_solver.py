"""The solver of simultaneous contacts against SciPy. Only inside can it be given any matrix."""

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import nnls

from kinebench.core.jit.structs import allocate, record
from kinebench.soccer.physics.block import solve_block
from kinebench.soccer.physics.state import ContactBlock


@pytest.mark.parametrize("seed", range(40))
def test_the_block_finds_the_same_pushes_as_scipys_nnls(seed):
    rng = np.random.default_rng(seed)
    count = int(rng.integers(1, 9))  # past six, some rows repeat what others say
    jacobian = rng.normal(size=(count, 6)) * [10, 10, 1, 1, 1, 1]
    velocity, guess = rng.normal(size=6), rng.random(count) * (rng.random(count) < 0.5)
    matrix = jacobian @ jacobian.T
    block = record(ContactBlock, allocate(ContactBlock))
    block.count = count
    for row, line, impulse, closing in zip(
        block.rows, matrix, guess, -jacobian @ velocity, strict=False
    ):
        row.coupling[:count], row.impulse, row.excess = line, impulse, closing - line @ guess
    solve_block(block)
    impulses = np.array([row.impulse for row in block.rows[:count]])
    assert impulses.min() >= 0
    assert impulses @ jacobian == approx(nnls(jacobian.T, -velocity)[0] @ jacobian, abs=1e-5)
