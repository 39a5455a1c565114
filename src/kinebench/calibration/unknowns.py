"""The values that a fit may change, and the space in which it searches for them."""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kinebench.calibration.experiment import Floats
from kinebench.core.config.document import Key
from kinebench.core.errors import BadValueError, InputError, shorten, suggest
from kinebench.core.rig import Spec

MAX_FREE = 30
_FARTHEST = math.log(1e12)


@dataclass(frozen=True)
class Unknown:
    key: str  # as the user names it
    path: Key  # where it stands in a file
    guess: float
    low: float
    high: float
    size: float  # above this it changes by factors, and below by even steps
    read: Callable[[str], float]
    unit: str = ""  # in which it is shown and written
    unit_size: float = 1.0
    help: str = ""
    is_angle: bool = False
    is_usual: bool = False
    is_strength: bool = False  # Each motor may have a little more or less of such a value.

    def number(self, value: float, digits: int = 4) -> str:
        return f"{value / self.unit_size:.{digits}g}"

    def show(self, value: float, digits: int = 4) -> str:
        return f"{self.number(value, digits)} {self.unit}".strip()

    def written(self, value: float) -> str | float:
        """As a value in a TOML file."""
        return self.show(value, 7) if self.unit else float(self.number(value, 7))


def chosen(
    known: Mapping[str, Unknown], free: Sequence[str], why_not: Callable[[str], str]
) -> list[Unknown]:
    """Each of `free` is KEY or KEY=LOW..HIGH. `why_not` may know what is wrong with a key."""
    unknowns = {}
    if not known:
        raise InputError("The mechanism has nothing to fit. Give it a [parameters] table.")
    if not free:
        usual = [key for key, each in known.items() if each.is_usual] or list(known)
        raise InputError("Name the values to fit.", mend=f"Try: --free {' '.join(usual[:8])}")
    by_path = {".".join(each.path): each for each in known.values()} | dict(known)
    for text in free:
        key, _, limits = (part.strip() for part in text.partition("="))
        if key not in by_path:
            longer = [each for each in known if each.endswith(f".{key}")]
            likely = f"Did you mean {' or '.join(longer)}?" if longer else suggest(key, known)
            raise InputError(f"{shorten(key)} cannot be fitted. {why_not(key) or likely}")
        unknown = dataclasses.replace(by_path[key], key=key)
        unknowns[unknown.path] = _limited(unknown, limits) if limits else unknown
    if len(unknowns) > MAX_FREE:
        raise InputError(f"{len(unknowns)} free values are over the limit of {MAX_FREE}.")
    return list(unknowns.values())


def _limited(unknown: Unknown, limits: str) -> Unknown:
    low_text, dots, high_text = limits.partition("..")
    if not dots:
        mend = f"Give a range, as in {unknown.key}=LOW..HIGH, or set the guess with --set."
        raise InputError(f"{unknown.key}={shorten(limits)} is not a range. {mend}")
    try:
        low, high = unknown.read(low_text), unknown.read(high_text)
    except BadValueError as error:
        raise InputError(f"An end of the range of {unknown.key} {error}") from None
    if low >= high:
        raise InputError(f"The range of {unknown.key} is empty. Write the lower end first.")
    guess = unknown.guess if low <= unknown.guess <= high else (low + high) / 2
    size = max(unknown.size, min(-low, high) / 10)
    return dataclasses.replace(unknown, guess=guess, low=low, high=high, size=size)


@dataclass(frozen=True)
class Perturbation:
    """The specs on either side of the present one, in one value. None is the present one."""

    below: Spec | None
    above: Spec | None
    distance: float


class SearchSpace:
    """A point has asinh(value/size) for each unknown: a logarithm that can pass through zero."""

    def __init__(
        self,
        unknowns: Sequence[Unknown],
        build: Callable[[Mapping[Key, float]], Spec],
        nudge: float,
    ) -> None:
        """`nudge` is a step that is small, yet well above the solver's own error."""
        self.unknowns, self._build, self._nudge = unknowns, build, nudge
        self._sizes = np.array([each.size for each in unknowns])
        self.guess = self._point([each.guess for each in unknowns])
        self.low = np.maximum(self._point([each.low for each in unknowns]), self.guess - _FARTHEST)
        self.high = np.minimum(
            self._point([each.high for each in unknowns]), self.guess + _FARTHEST
        )

    def widened(self, more: Sequence[Unknown]) -> "SearchSpace":
        return SearchSpace([*self.unknowns, *more], self._build, self._nudge)

    def _point(self, values: Sequence[float]) -> Floats:
        return np.asarray(np.arcsinh(np.array(values) / self._sizes))

    def values_at(self, point: Floats) -> list[float]:
        values = (self._sizes * np.sinh(point)).tolist()
        return [min(max(x, u.low), u.high) for x, u in zip(values, self.unknowns, strict=True)]

    def within(self, point: Floats) -> Floats:
        return np.clip(point, self.low, self.high)

    def spec_at(self, point: Floats) -> Spec:
        paths = (each.path for each in self.unknowns)
        return self._build(dict(zip(paths, self.values_at(point), strict=True)))

    def perturbations(self, point: Floats, *, both_ways: bool = True) -> list[Perturbation]:
        """A one-sided difference takes half the work. It finds the way down, but no interval."""
        perturbations = []
        for step in self._nudge * np.eye(len(point)):
            below, above = self.within(point - step), self.within(point + step)
            if not both_ways and (above == point + step).all():
                below = point
            ends = (None if (x == point).all() else self.spec_at(x) for x in (below, above))
            perturbations.append(Perturbation(next(ends), next(ends), float(np.sum(above - below))))
        return perturbations
