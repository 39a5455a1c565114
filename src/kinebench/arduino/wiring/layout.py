"""Where the wheels and the ball's receivers are, by a fit of the commands to the usual layouts.

Wheel i, at the angle wᵢ, gets the command −x sin wᵢ + y cos wᵢ + turn. A robot that slides to the
ball drives at its bearing θ plus an offset, which grows with θ up to a cap. One that turns to the
ball has a turn with the sign of θ, and drives ahead or at the ball meanwhile.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from kinebench.arduino.wiring.drivers import Floats

# Each with its doubt. Like every misfit and doubt here, that is in degrees.
WHEELS: dict[int, dict[tuple[int, ...], float]] = {
    2: {(90, 270): 0},
    3: {(60, 180, 300): 0, (45, 180, 315): 1, (0, 120, 240): 2.5},
    4: {
        (45, 135, 225, 315): 0,
        (60, 135, 225, 300): 1,
        (60, 120, 240, 300): 1,
        (55, 125, 235, 305): 1,
        (35, 145, 215, 325): 2,
        (0, 90, 180, 270): 3,
    },
}
GOOD_FIT, WORST_FIT = 13.0, 40.0
TIE = 3.0  # layouts whose misfits differ by less cannot be told apart
EVEN, ARC, MEASURED = "even", "front", "uneven"  # the ways in which a ring may be spaced
_OFFSETS = [(0.0, 0), *product((0.3, 0.6, 1.0, 2.0, 4.0), (30, 45, 60, 90))]  # gains and caps
_WORST = 60  # one wild sample counts no more than this
_UNEVEN = 19.0  # an even ring that fits worse than this gives way to the measured directions
_ARC, _TURNS = 5.0, 6.0  # how much better than the usual these must fit
_MAX_ARRANGEMENTS, _MAX_LAYOUTS = 96, 500
_RIVAL = 15.0  # a layout of another kind that fits this much worse is still worth a question


@dataclass(frozen=True)
class Spacing:
    """Ways in which some of the inputs may lie round the robot."""

    inputs: list[int]  # their indices
    bearings: Floats  # a row for each way
    is_clockwise: list[bool]
    kind: str = EVEN
    doubt: float = 0.0


@dataclass(frozen=True)
class Layout:
    wheels: tuple[int, ...]  # each driver's angle
    signs: tuple[int, ...]
    bearings: dict[int, float]  # by the input's index
    is_clockwise: bool
    misfit: float
    doubt: float
    spacing: str = EVEN
    turns: bool = False  # whether the robot turns to the ball

    @property
    def cost(self) -> float:
        return self.misfit + self.doubt

    def courses(self, commands: Floats) -> Floats:
        return _motion(commands * self.signs, self.wheels).courses


class _Motion(NamedTuple):
    courses: Floats
    speeds: Floats
    turns: Floats
    unexplained: float  # the share of the commands that is no drive of these wheels
    unsteady: float  # and the share that is none with a constant turn


def even_ring(places: Mapping[int, int], count: int, doubt: float = 0.0) -> Spacing:
    """The inputs lie on some of so many even places, with any front and in either direction."""
    ways = [*product(range(2 * count), (1, -1))]
    steps = np.array([*places.values()])
    bearings = wrap(np.array([y * (steps - x / 2) * 360 / count for x, y in ways]))
    return Spacing([*places], bearings, [turn < 0 for _, turn in ways], EVEN, doubt)


def front_arc(inputs: list[int]) -> Spacing:
    ends = [end * turn for end in (45, 90, 135) for turn in (1, -1)]
    bearings = np.array([np.linspace(-end, end, len(inputs)) for end in ends])
    return Spacing(inputs, bearings, [end < 0 for end in ends], ARC, _ARC)


def known_bearings(bearings: Mapping[int, float]) -> Spacing:
    return Spacing([*bearings], np.array([[*bearings.values()]]), [False])


def fit_layouts(
    commands: Floats,
    signs: Sequence[int] | None,
    spacings: Sequence[Spacing],
    named_places: Sequence[float | None] | None,
) -> list[Layout]:
    """The best, those as good, and the best of the other kinds.

    With no `named_places`, the motors are known to be in order from the front.
    """
    arrangements = [*_arrangements(commands, signs, named_places)]
    found = [*_sliding(arrangements, spacings)] if commands.shape[1] > 2 else []
    if min((x.misfit for x in found), default=WORST_FIT) > GOOD_FIT:
        found += _turning(arrangements, spacings)
    found.sort(key=lambda each: each.cost)
    best = {(x.spacing, x.turns): x.misfit for x in reversed(found)}
    limit = found[0].misfit + (_RIVAL if found[0].misfit > GOOD_FIT else TIE)
    alike = [x for x in found if x.misfit < min(best[x.spacing, x.turns] + TIE, limit)]
    return alike[:_MAX_LAYOUTS]


def wrap(angles: Floats) -> Floats:
    return 180 - (180 - angles) % 360


class _Arrangement(NamedTuple):
    wheels: tuple[int, ...]
    signs: tuple[int, ...]
    motion: _Motion
    doubt: float

    def layouts(self, spacing: Spacing, misfits: Floats, *, turns: bool) -> Iterator[Layout]:
        misfits = misfits + spacing.doubt
        for i in np.flatnonzero(misfits < misfits.min() + TIE):
            bearings, is_clockwise = spacing.bearings[i], spacing.is_clockwise[i]
            # The first sensor most often looks ahead.
            doubt = self.doubt + 2.0 * min(abs(bearings[0]) / 20, 1) + 0.2 * is_clockwise
            angles = dict(zip(spacing.inputs, bearings.tolist(), strict=True))
            yield Layout(
                *self[:2], angles, is_clockwise, float(misfits[i]), doubt, spacing.kind, turns
            )


def _sliding(arrangements: list[_Arrangement], spacings: Sequence[Spacing]) -> Iterator[Layout]:
    expected = [_courses(each.bearings) for each in spacings]
    for plain in _plainest(arrangements, lambda x: x.unsteady):
        courses, speeds, turns, _, unsteady = plain.motion
        is_moving = speeds > 0.15 * speeds.max()
        # With its heading right, a robot has no cause to turn.
        bias = abs(np.median(turns)) / (speeds.max() + abs(np.median(turns)) + 1e-9)
        each = plain._replace(doubt=plain.doubt + 10 * float(bias))
        for spacing, own in zip(spacings, expected, strict=True):
            errors = np.abs(courses[spacing.inputs].astype(np.float32) - own)
            errors = np.minimum(errors, 360 - errors).min(axis=0)
            errors = np.where(is_moving[spacing.inputs], np.minimum(errors, _WORST), _WORST / 2)
            misfits = errors.mean(axis=2).min(axis=0) + 30 * unsteady
            yield from each.layouts(spacing, misfits, turns=False)
        if len(spacings[0].bearings) > 1 and _largest_gap(courses[is_moving]) < 130:
            angles = {int(i): 5.0 * round(courses[i] / 5) for i in np.flatnonzero(is_moving)}
            is_clockwise = bool(np.median(wrap(np.diff([*angles.values()]))) < 0)
            doubt = each.doubt + abs(next(iter(angles.values()))) / 90
            yield Layout(*each[:2], angles, is_clockwise, _UNEVEN + 30 * unsteady, doubt, MEASURED)


def _turning(arrangements: list[_Arrangement], spacings: Sequence[Spacing]) -> Iterator[Layout]:
    for each in _plainest(arrangements, lambda x: x.unexplained):
        for spacing in spacings:
            courses, speeds, turns = (x[spacing.inputs] for x in each.motion[:3])
            bearings, size = spacing.bearings, speeds + np.abs(turns)
            share = np.abs(turns) / (size + 1e-9)
            is_toward = (turns * bearings > 0) | (np.abs(bearings) > 165)
            astray = np.where(np.abs(bearings) < 5, _WORST, np.where(is_toward, 0, 2 * _WORST))
            off = np.abs(wrap(courses - bearings))
            off = np.where(is_toward & (share > 0.1), np.minimum(off, np.abs(courses)), off)
            errors = share * astray + (1 - share) * np.minimum(off, _WORST)
            errors = np.where(size > 0.1 * size.max(), errors, _WORST / 2)
            # A robot that only ever turns gets nowhere.
            is_stuck = bool(share[size >= 0.1 * size.max()].min() > 0.7)
            misfits = errors.mean(axis=1) + 30 * each.motion.unexplained + _TURNS + 30 * is_stuck
            yield from each.layouts(spacing, misfits, turns=True)


def _plainest(
    arrangements: list[_Arrangement], share: Callable[[_Motion], float]
) -> list[_Arrangement]:
    least = min(share(x.motion) for x in arrangements)
    alike = (x for x in arrangements if share(x.motion) < least + 0.2)
    return sorted(alike, key=lambda x: 30 * share(x.motion) + x.doubt)[:_MAX_ARRANGEMENTS]


def _arrangements(
    commands: Floats, signs: Sequence[int] | None, named_places: Sequence[float | None] | None
) -> Iterator[_Arrangement]:
    count = commands.shape[1]
    for usual, doubt in WHEELS[count].items():
        for wheels in permutations(usual) if named_places else [usual]:
            places = zip(wheels, named_places or usual, strict=True)
            misnamed = sum(40 < (x - y) % 360 < 320 for x, y in places if y is not None)
            for own in [tuple(signs)] if signs else product((1, -1), repeat=count):
                more = misnamed + 0.1 * (wheels != usual) + 0.1 * own.count(-1) * (not signs)
                yield _Arrangement(wheels, own, _motion(commands * own, wheels), doubt + more)


@cache
def _mixer(wheels: tuple[int, ...]) -> tuple[Floats, Floats]:
    angles = np.radians(wheels)
    mixer = np.column_stack([-np.sin(angles), np.cos(angles), np.ones(len(angles))])
    return mixer, np.linalg.pinv(mixer, rcond=1e-9)


def _motion(commands: Floats, wheels: tuple[int, ...]) -> _Motion:
    mixer, inverse = _mixer(wheels)
    x, y, turns = parts = inverse @ commands.T
    rest, size = commands - (mixer @ parts).T, float(np.linalg.norm(commands)) + 1e-9
    unsteady = rest + (turns - np.sort(turns)[len(turns) // 2])[:, None]
    shares = (float(np.linalg.norm(each)) / size for each in (rest, unsteady))
    return _Motion(np.degrees(np.arctan2(y, x)), np.hypot(x, y), turns, *shares)


def _courses(bearings: Floats) -> Floats:
    """Those of a robot that slides, by the side on which it goes round and by its offset."""
    offsets = np.array([np.clip(gain * bearings, -cap, cap) for gain, cap in _OFFSETS])
    # With the ball right behind, the robot may go round either way.
    other = np.where(np.abs(bearings) > 165, -offsets, offsets)
    return wrap(bearings + np.array([offsets, other])).astype(np.float32)


def _largest_gap(angles: Floats) -> float:
    ordered = np.sort(angles)
    return float(np.diff(ordered, append=ordered[0] + 360).max()) if len(ordered) else 360.0
