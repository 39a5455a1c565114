"""The colours of the field, fitted to a script's thresholds.

Each team tunes its thresholds to its own light and exposure, so no fixed colours suit them all.
The hue of a threshold tells what it is for, and that thing takes a colour which passes it.
"""

import math
from collections.abc import Callable, Iterable
from enum import IntEnum
from functools import lru_cache

import numpy as np

from kinebench.camera.picture.colours import (
    Box,
    Format,
    lab_table,
    matches,
    nearest_to_lab,
    packed,
    squared_distances,
)
from kinebench.soccer.sensors.camera import Colours


class Surface(IntEnum):
    CARPET = 0
    LINE = 1
    WALL = 2
    ROOM = 3  # all that is above the walls
    ROBOT = 4
    BALL = 5
    YELLOW_GOAL = 6
    BLUE_GOAL = 7


_USUAL_RGB = (
    (40, 124, 72),
    (240, 244, 240),
    (24, 24, 24),
    (136, 132, 136),
    (72, 72, 72),
    (248, 104, 24),
    (232, 204, 40),
    (32, 96, 200),
)
# Each surface has the hues from its own, in degrees from +A toward +B, up to the next one's.
_FIRST_HUES = (
    (0, Surface.BALL),
    (63, Surface.YELLOW_GOAL),
    (132, Surface.CARPET),
    (198, Surface.BLUE_GOAL),
    (318, None),
    (350, Surface.BALL),
)
_OFF_GREY = 0.3  # a box is grey if its middle is this near to grey, as a share of its width
_OPEN = 100  # a bound beyond this keeps next to no colour out
_DARK, _LIGHT = 30, 72
_REMEMBERED = 24  # a script may work out new thresholds for each frame
# These are weighed against a colour's squared distance in LAB from the usual one.
_TO_PASS_ONE, _TO_PASS_EACH, _TO_FAIL_ANOTHER = 1e6, 1e4, 2e4


class Palette:
    def __init__(self, given: Colours, warn: Callable[[str], None]) -> None:
        self._fixed = {
            Surface[name.upper()]: nearest_to_lab(lab) for name, lab in vars(given).items() if lab
        }
        self.colours: tuple[int, ...] = tuple(
            self._fixed.get(each, packed(*_USUAL_RGB[each])) for each in Surface
        )
        self._purposes: dict[Box, Surface | None] = {}
        self._warn = warn

    def learn(self, boxes: Iterable[Box]) -> bool:
        """Take note of thresholds. The result is True if the colours have changed."""
        before = self.colours
        for box in boxes:
            if box not in self._purposes:
                self._add(box)
        return self.colours != before

    def _add(self, box: Box) -> None:
        passes = matches(box, Format.RGB565)
        purpose = next((x for x, value in self._fixed.items() if passes[value]), purpose_of(box))
        if len(self._purposes) == _REMEMBERED:
            del self._purposes[next(iter(self._purposes))]
        self._purposes[box] = purpose
        for surface in Surface:
            if surface not in self._fixed and passes[self.colours[surface]] != (surface == purpose):
                self.colours = _refitted(self.colours, surface, tuple(self._purposes.items()))
        if not any(passes[value] for value in self.colours):
            self._warn(
                f"nothing on the field passes the threshold {box}. If something should, give its "
                "colour under [robot.camera.colours]."
            )


@lru_cache(maxsize=256)
def purpose_of(box: Box) -> Surface | None:
    """Bounds are often left wide open, so only the colours that a pixel can have are counted."""
    inside = lab_table()[:, matches(box, Format.RGB565)[::2]]
    if not inside.size:
        return None
    lightness, a, b = inside.mean(axis=1)
    if all(abs(low + high) / 2 <= _OFF_GREY * (high - low) for low, high in (box[2:4], box[4:])):
        if lightness < _DARK:
            return Surface.WALL
        return Surface.LINE if lightness > _LIGHT else Surface.CARPET
    # A red with any B is mostly purples, by their number. The team has only left B alone.
    b = 0 if box[4] <= -_OPEN and box[5] >= _OPEN else b
    hue = math.degrees(math.atan2(b, a)) % 360
    return next(surface for first, surface in reversed(_FIRST_HUES) if hue >= first)


@lru_cache(maxsize=256)
def _refitted(
    colours: tuple[int, ...], surface: Surface, purposes: tuple[tuple[Box, Surface | None], ...]
) -> tuple[int, ...]:
    """The surface takes the colour nearest to its usual one that passes only its own thresholds."""
    cost = squared_distances(lab_table()[:, packed(*_USUAL_RGB[surface]) >> 1].tolist())
    passes_one = np.zeros(cost.shape, np.bool_)
    for box, purpose in purposes:
        passes = matches(box, Format.RGB565)[::2]
        if purpose == surface:
            cost[passes] -= _TO_PASS_EACH
            passes_one |= passes
        elif not (purpose == Surface.WALL and surface == Surface.ROBOT):  # both are black
            cost[passes] += _TO_FAIL_ANOTHER
    cost[passes_one] -= _TO_PASS_ONE
    cost[[value >> 1 for each, value in enumerate(colours) if each != surface]] = np.inf
    return (*colours[:surface], 2 * int(cost.argmin()), *colours[surface + 1 :])
