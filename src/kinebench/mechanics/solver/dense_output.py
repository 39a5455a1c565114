"""A solution between its rows: the solver's own steps, each with its polynomials."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Steps:
    """The steps do not depend on the rows that were asked for, and none crosses a kink."""

    starts: Floats
    ends: Floats
    terms: Floats  # by step, state and power of the share of the step that has passed
    modes: Floats  # by step

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, which: NDArray[np.intp] | slice) -> "Steps":
        return Steps(self.starts[which], self.ends[which], self.terms[which], self.modes[which])

    def rows_at(self, shares: Floats) -> tuple[Floats, Floats]:
        """The times and the states of all steps at their first share, then their second, and so on.

        `shares` has a line for each, with one value for all the steps or a value for every step.
        """
        _, size, count = self.terms.shape
        powers = np.vander(shares.ravel(), count, increasing=True).reshape(*shares.shape, count)
        if shares.shape[1] == 1:
            states = powers[:, 0] @ self.terms.transpose(1, 2, 0)
        else:
            states = (self.terms @ powers.transpose(1, 2, 0)).transpose(1, 2, 0)
        times = self.starts + (self.ends - self.starts) * shares
        rows = states.reshape(size, -1).T
        if self.modes.size:
            rows = np.hstack([rows, np.tile(self.modes, (len(shares), 1))])
        return times.ravel(), rows
