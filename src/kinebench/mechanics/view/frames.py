"""The frames in which a motion is drawn, so that a quick one cannot pass for a slow one.

They are evenly spaced, with more wherever the solver's steps are shorter than that spacing, and
one on each side of an impact.
"""

import math

import numpy as np
from numpy.typing import NDArray

from kinebench.mechanics.motion.placement import Vector
from kinebench.mechanics.motion.solution import Solution
from kinebench.mechanics.solver.dense_output import Steps
from kinebench.mechanics.solver.model import Model

FRAME_S = 0.02
FRAMES_PER_STEP = 6  # a step is up to a quarter of a period
_FEWEST_FRAMES, _MOST_EVEN_FRAMES, _MOST_FRAMES = 500, 30_000, 88_000
_WIDEST_TURN = 0.3  # in radians, between two frames
_MOST_PER_STEP = 200_000
_FINEST = 1e-7  # as a share of the run; a replay's times have seven digits


class Frames:
    """The solver gives the states at the `even` times, and its steps give all others."""

    def __init__(self, model: Model, end: float, output_step: float) -> None:
        wanted = math.ceil(end / min(FRAME_S, output_step) - 1e-9)
        count = min(max(wanted, _FEWEST_FRAMES), _MOST_EVEN_FRAMES) if end else 0
        self.even, self._spacing = np.linspace(0, end, 1 + count), end / max(count, 1)
        self._angles = 2 * np.flatnonzero(model.is_angle)
        self._room, self._states = _MOST_FRAMES - count, len(model.states)
        self._rows = np.empty((0, 1 + len(model.slopes) + len(model.modes)))  # a time and a state
        self.envelope_from: float | None = None

    def add(self, steps: Steps) -> None:
        lengths = steps.ends - steps.starts
        turns = np.abs(steps.terms[:, self._angles, 1:]).sum(axis=2).max(axis=1, initial=0.0)
        counts = np.clip(np.nan_to_num(turns) / _WIDEST_TURN, FRAMES_PER_STEP, _MOST_PER_STEP)
        # With contacts, every step's start is shown, so that a ball is seen to reach the floor.
        counts = np.where(lengths < counts * self._spacing, counts, steps.modes.size > 0)
        counts = np.minimum(counts, lengths / (_FINEST * self.even[-1] or 1.0)).astype(int)
        margin = 2 * _FINEST * self.even[-1]
        has_last = _ends_in_jump(steps) & (lengths > (counts + 1) * margin)
        totals = counts + has_last
        which = np.repeat(np.arange(len(steps)), totals)
        numbers = np.arange(len(which)) - (np.cumsum(totals) - totals)[which]
        evenly = numbers / np.maximum(counts, 1)[which]
        shares = np.where(numbers < counts[which], evenly, 1 - margin / lengths[which])
        for first in range(0, len(which), _MOST_FRAMES):
            part = slice(first, first + _MOST_FRAMES)
            rows = np.column_stack(steps[which[part]].rows_at(shares[None, part]))
            self._rows = np.vstack([self._rows, rows])
            if len(self._rows) > self._room:
                self._rows = self._extremes()

    def merged(self, even: Solution) -> tuple[Vector, Vector]:
        """All times and states. Of frames that nearly meet, the last stays."""
        end, added = even.times[-1], self._rows[self._rows[:, 0] < even.times[-1]]
        rows = np.vstack([added, np.column_stack([even.times, even.states])])
        order = np.argsort(rows[:, 0], kind="stable")
        rows = rows[order[np.diff(rows[order, 0], append=np.inf) > _FINEST * end]]
        return rows[:, 0], rows[:, 1:]

    def _extremes(self) -> Vector:
        """With too many to show, the first are kept whole, and of the rest only their envelope.

        That is each state's highest and lowest in each short stretch.
        """
        whole, rows = np.split(self._rows, [self._room // 2])
        self.envelope_from, stretches = float(whole[-1, 0]), self._room // (8 * self._states)
        stretch = (rows[:, 0] / self.even[-1] * stretches).astype(int)
        edges = np.flatnonzero(np.diff(stretch, prepend=-1, append=stretches + 1))
        orders = (np.lexsort((values, stretch)) for values in rows[:, 1 : 1 + self._states].T)
        kept = np.unique([each[[edges[:-1], edges[1:] - 1]] for each in orders])
        return np.vstack([whole, rows[kept]])


def _ends_in_jump(steps: Steps) -> NDArray[np.bool_]:
    """The last step may, since the next is not known yet."""
    if not steps.modes.size:
        return np.zeros(len(steps), bool)
    ends = steps.terms[:, 1::2].sum(axis=2)
    jumps = np.abs(steps.terms[1:, 1::2, 0] - ends[:-1]) > 1e-4 * np.abs(ends).max(axis=0)
    return np.append(jumps.any(axis=1), True)
