"""The effective potential: the energy with all at rest but the cyclic coordinates, which keep the
start's momenta. The motion stays where that is below the start's energy.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from kinebench.core.errors import InputError
from kinebench.core.plot_style import ACCENT, INK, MUTED
from kinebench.mechanics.analyses.analysis import Analysis, Progress
from kinebench.mechanics.analyses.drive import timed_parts
from kinebench.mechanics.analyses.options import checked_name
from kinebench.mechanics.analyses.picture import short
from kinebench.mechanics.model.canonical import canonical_form
from kinebench.mechanics.model.lagrange import derive
from kinebench.mechanics.model.spec import Mechanism
from kinebench.mechanics.motion.placement import Vector
from kinebench.mechanics.solver.model import model_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_POINTS, _GRID = 801, 240
_SIDES = -1, 1
_MOST_EXTREMES = 100  # that are searched for a pole, on each side
_LEVEL = "#d9480f"


class _Landscape:
    def __init__(self, mechanism: Mechanism) -> None:
        self._model, self._parameters = model_of(mechanism), mechanism.parameters
        system, equations = mechanism.system, derive(mechanism.system)
        self.cyclic = cyclic = list(canonical_form(system).cyclic)
        self.start, self.is_angle = np.array(mechanism.start), self._model.is_angle
        self._energy = self._model.nodes_of([equations.hamiltonian])
        self._momenta = self._model.nodes_of([equations.momenta[i] for i in cyclic])
        self._mass = [self._model.mass[i][j] for i in cyclic for j in cyclic]
        self.energy = float(self._at(self._energy, self.start[None])[0, 0])
        self.momenta = self._at(self._momenta, self.start[None])[0]

    def heights(self, places: dict[int, Vector]) -> Vector:
        """With these coordinates at each of their values, and the others at the start."""
        count, slots = len(self.cyclic), [2 * i + 1 for i in self.cyclic]
        states = np.tile(self.start, (len(next(iter(places.values()))), 1))
        states[:, 1::2] = 0.0
        for i, values in places.items():
            states[:, 2 * i] = values
        with np.errstate(all="ignore"):
            for _ in range(60 if count else 0):  # one step is exact, unless it is relativistic
                mass = self._at(self._mass, states).reshape(-1, count, count)
                is_regular = np.abs(np.linalg.det(mass)) > 0
                mass[~is_regular] = np.eye(count)
                missing = self.momenta - self._at(self._momenta, states)
                step = np.linalg.solve(mass, missing[..., None])[..., 0]
                step[~is_regular & missing.any(axis=1)] = np.nan
                for _ in range(30):
                    trial = states.copy()
                    trial[:, slots] += step
                    is_lost = ~np.isfinite(self._at(self._momenta, trial)).all(axis=1)
                    if not (is_lost & np.isfinite(step).all(axis=1)).any():
                        break
                    step[is_lost] /= 2
                states = trial
                if not (np.abs(step) > 1e-10 * np.abs(states[:, slots])).any():
                    break
        heights: Vector = self._at(self._energy, states)[:, 0]
        return np.where(np.isfinite(heights), heights, np.nan)

    def size(self, i: int) -> float:
        lengths = self.start[0::2][~np.array(self.is_angle)]
        return 1.0 if self.is_angle[i] else float(np.linalg.norm(lengths)) or 1.0

    def turning_point(self, i: int, side: int, pole: float | None) -> float | None:
        """Where the potential first rises through the energy, between the start and that pole."""
        places = self._outward(i, side)
        if pole is not None:
            last = pole - side * 1e-10 * self.size(i)
            places = np.append(places[side * places < side * last], last)
        level = self.energy + 1e-14 * abs(self.energy)
        for _ in range(6):
            beyond = np.flatnonzero(~(self.heights({i: places[1:]}) <= level))
            if not len(beyond):
                return None
            places = np.linspace(places[beyond[0]], places[beyond[0] + 1], 200)
        return float(places[0])

    def pole(self, i: int, side: int) -> float | None:
        """The nearest place on this side where the potential has no bound. No motion passes it.

        Among samples it looks like a dip or a peak, but one that does not level off from close by.
        """
        places = self._outward(i, side)
        heights = self.heights({i: places})
        poles = []
        for sign in (1, -1):
            dips = _dips(sign * heights)[:_MOST_EXTREMES]
            if not len(dips):
                continue
            low, high, rows = places[dips - 1], places[dips + 1], np.arange(len(dips))
            for _ in range(12):
                grid = np.linspace(low, high, 33, axis=1)
                found = sign * self.heights({i: grid.ravel()}).reshape(grid.shape)
                best = np.nan_to_num(found, nan=np.inf).argmin(axis=1).clip(1, 31)
                low, high = grid[rows, best - 1], grid[rows, best + 1]
            steps = side * self.size(i) * np.array([1e-4, 1e-7, 1e-10])
            far, near, nearest = (self.heights({i: low - step}) for step in steps)
            first, second = np.abs(near - far), np.abs(nearest - near)
            poles += low[(second > first / 2) & (first > 1e-9 * np.abs(far))].tolist()
        if not poles:
            return None
        place: float = min(poles, key=lambda each: side * each)
        return place if abs(place) > 1e-12 * self.size(i) else 0.0

    def beside_axis(self, i: int, low: float, high: float) -> tuple[float, float]:
        """The start's part of a range. A radius ends where an angle about it loses its inertia."""
        for j in np.flatnonzero(self.is_angle):
            inertia, places = [self._model.mass[j][j]], np.linspace(low, high, _GRID + 1)
            states, largest = np.tile(self.start, (len(places), 1)), 0.0
            for _ in range(5):
                states[:, 2 * i] = places
                sizes = np.nan_to_num(np.abs(self._at(inertia, states)[:, 0]), nan=np.inf)
                largest, least = largest or np.median(sizes), int(sizes.argmin())
                axis, step = float(places[least]), places[1] - places[0]
                places = axis + step * np.linspace(-1, 1, len(places))
            if sizes[least] < 1e-18 * largest and low < axis < high:
                low, high = (axis, high) if axis <= self.start[2 * i] else (low, axis)
        return low, high

    def _outward(self, i: int, side: int) -> Vector:
        reach = math.tau if self.is_angle[i] else 1e4 * self.size(i)
        places: Vector = side * np.append(0, np.geomspace(1e-9, 1, 4000)) * reach
        return float(self.start[2 * i]) + places

    def _at(self, nodes: Sequence[Any], states: Vector) -> Vector:
        return self._model.evaluate(nodes, 0.0, states, self._parameters).T


def potential(
    mechanism: Mechanism,
    progress: Progress,
    *,
    x: str | None = None,
    y: str | None = None,
    jobs: int | None = None,
) -> Analysis:
    system, names = mechanism.system, mechanism.system.coordinate_names
    if timed_parts([derive(system).lagrangian], mechanism) or system.has_equalities:
        raise InputError(
            f"{mechanism.name} has no effective potential to plot, as it has a constraint or time "
            "in its Lagrangian. Write it in free coordinates, with no drive."
        )
    land = _Landscape(mechanism)
    if not (free := [name for i, name in enumerate(names) if i not in land.cyclic]):
        raise InputError(
            f"All coordinates of {mechanism.name} are cyclic, so its potential is flat."
        )
    shown = [checked_name("x", x or next((each for each in free if each != y), ""), free)]
    others = [each for each in free if each != shown[0]]
    if y or (len(others) == 1 and not x):
        shown.append(checked_name("y", y or others[0], others))
    momenta = {f"p_{names[i]}": float(p) for i, p in zip(land.cyclic, land.momenta, strict=True)}
    summary: dict[str, Any] = {"energy": land.energy, "momenta": momenta}
    results = [("Energy", f"{land.energy:.6g}")]
    if momenta:
        results.append(("Momenta", ", ".join(f"{k} = {p:.6g}" for k, p in momenta.items())))
    indices = [names.index(each) for each in shown]
    if len(shown) == 1:
        columns = _cut(land, indices[0], shown[0], summary, results)
    else:
        columns = _map(land, indices, shown)
    if held := [name for name in free if name not in shown]:
        results.append(("Held at the start", ", ".join(held)))
    if any(each != 0 for each in derive(system).applied) or system.constraints:
        results.append(("Left out", "forces, damping and walls"))
    caption = "The motion stays where this is below its energy"
    caption += f", with {results[1][1]}." if momenta else "."
    starts = [float(land.start[2 * i]) for i in indices]
    plot = partial(_draw_cut, bool(summary["falls_to"])) if len(shown) == 1 else _draw_map
    draw = partial(plot, columns, land.energy, starts)
    title = f"Effective potential of {mechanism.name}"
    return Analysis(title, caption, summary, results, columns, draw)


def _cut(
    land: _Landscape, i: int, name: str, summary: dict[str, Any], results: list[tuple[str, str]]
) -> dict[str, Vector]:
    start, poles = land.start[2 * i], [land.pole(i, side) for side in _SIDES]
    turns = [land.turning_point(i, *each) for each in zip(_SIDES, poles, strict=True)]
    falls = [x for x, turn in zip(poles, turns, strict=True) if turn is None and x is not None]
    limits = [side * math.inf if x is None else x for x, side in zip(poles, _SIDES, strict=True)]
    reach = math.pi if land.is_angle[i] else 4 * land.size(i)
    ends = [start + side * reach if x is None else x for x, side in zip(turns, _SIDES, strict=True)]
    low, high = max(ends[0], limits[0]), min(ends[1], limits[1])
    is_still = high - low < 1e-3 * land.size(i)
    margin = 0.4 * land.size(i) if is_still else 0.6 * (high - low)
    left, right = np.add(limits, np.multiply(_SIDES, -1e-6 * margin))  # a pole has no height
    places = np.linspace(max(low - margin, left), min(high + margin, right), _POINTS)
    heights, inside = land.heights({i: places}), (places >= low) & (places <= high)
    if not is_still:  # a barrier's top, and what lies behind it, would flatten the well
        ceiling = 2 * land.energy - np.nanquantile(heights[inside], 0.05)
        walls = np.flatnonzero(~(heights <= ceiling) & ~inside)
        first = max(walls[places[walls] < low], default=0)
        last = min(walls[places[walls] > high], default=_POINTS - 1)
        places = np.linspace(places[first], places[last], _POINTS)
        heights = land.heights({i: places})
    minima, maxima = (
        [
            _extreme(land, i, sign, places[k - 1], places[k + 1])
            for k in _dips(sign * heights)[:20]
            if np.isfinite(heights[k - 1] + heights[k + 1])
        ]
        for sign in (1, -1)
    )
    summary |= {"turning_points": turns, "falls_to": falls, "minima": minima, "maxima": maxima}

    def listed(values: Sequence[float | None], between: str) -> str:
        return between.join("none" if x is None else f"{name} = {x:.6g}" for x in values or [None])

    results.append(("Turning points", listed(turns, "; ")))
    results += [("Falls without end at", listed(falls, "; "))] * bool(falls)
    results.append(("Minima", listed(minima, ", ")))
    results += [("Maxima", listed(maxima, ", "))] * bool(maxima)
    return {name: places, "effective_potential": heights}


def _dips(heights: Vector) -> NDArray[np.intp]:
    """The rows that are lower than their neighbours, by more than rounding."""
    before, own, after = heights[:-2], heights[1:-1], heights[2:]
    is_deep = ~(np.maximum(before, after) - own <= 1e-14 * np.abs(own))
    return 1 + np.flatnonzero(np.isfinite(own) & ~(own >= before) & ~(own > after) & is_deep)


def _extreme(land: _Landscape, i: int, sign: int, low: float, high: float) -> float:
    """The vertex of a parabola through a short stretch, where the heights still differ."""
    places = np.linspace(low, high, 101)
    middle = int(np.clip(np.nanargmin(sign * land.heights({i: places})), 1, 99))
    a, b, c = sign * land.heights({i: places[middle - 1 : middle + 2]})
    step = places[1] - places[0]
    place = places[middle] + (step * (a - c) / (2 * (a - 2 * b + c)) if a + c > 2 * b else 0.0)
    return float(place) if abs(place) > 1e-4 * step else 0.0


def _map(land: _Landscape, indices: list[int], names: list[str]) -> dict[str, Vector]:
    lengths = [i for i in indices if not land.is_angle[i]]
    reach = 1.6 * max(map(land.size, lengths), default=0.0)
    turns = (land.turning_point(i, x, land.pole(i, x)) or 0.0 for i in lengths for x in _SIDES)
    half = max([reach, *(1.2 * abs(x) for x in turns if abs(x) < 9 * reach)])
    turn = np.linspace(-math.pi, math.pi, _GRID)
    sides = [
        np.linspace(*land.beside_axis(i, -half, half), _GRID)
        if i in lengths
        else turn + math.tau * round(land.start[2 * i] / math.tau)
        for i in indices
    ]
    grids = [each.ravel() for each in np.meshgrid(*sides)]
    heights = land.heights(dict(zip(indices, grids, strict=True)))
    return {**dict(zip(names, grids, strict=True)), "effective_potential": heights}


def _draw_cut(
    falls: bool, columns: dict[str, Vector], energy: float, start: list[float], figure: "Figure"
) -> None:
    (name, places), (_, heights) = columns.items()
    axes = figure.add_subplot()
    axes.plot(places, heights, color=ACCENT, linewidth=1.8)
    axes.fill_between(
        places, heights, energy, where=heights <= energy, color=ACCENT, alpha=0.15, lw=0
    )
    axes.axhline(energy, color=_LEVEL, linewidth=1, label="the start's energy")
    axes.plot(start, [energy], "o", color=INK, label="the start")
    low, high = np.nanquantile(heights, [0.04, 0.97])
    if falls:  # the depths near the pole would flatten all else
        low = max(low, energy - 4 * abs(energy - np.nanmedian(heights)))
    low, high = min(low, energy), max(high, energy)
    if high > low:
        axes.set_ylim(low - 0.12 * (high - low), high + 0.3 * (high - low))
    axes.set_xlabel(short(name), size=11)
    axes.set_ylabel("effective potential", size=11)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="best")


def _draw_map(
    columns: dict[str, Vector], energy: float, start: list[float], figure: "Figure"
) -> None:
    xs, ys, heights = (each.reshape(_GRID, _GRID) for each in columns.values())
    axes = figure.add_subplot()
    # Each band has the same area, so that a deep well does not take all the colours.
    levels = np.unique(np.nanquantile(heights, np.linspace(0.02, 0.995, 17)))
    if len(levels) > 1:
        from matplotlib.colors import BoundaryNorm

        colours = BoundaryNorm(levels, 256, extend="both")
        bands = axes.contourf(xs, ys, heights, levels, cmap="Blues_r", norm=colours, extend="both")
        figure.colorbar(bands, format="%.4g").set_label("effective potential", size=11)
        axes.contour(xs, ys, heights, levels, colors=MUTED, linewidths=0.3, linestyles="solid")
    if np.nanmin(heights) < energy < np.nanmax(heights):
        axes.contour(xs, ys, heights, [energy], colors=_LEVEL, linewidths=1.4, linestyles="solid")
        axes.plot([], [], color=_LEVEL, label="the start's energy")
    axes.plot(*start, "o", color=INK, markeredgecolor="white", label="the start")
    for axis, name in zip((axes.xaxis, axes.yaxis), columns, strict=False):
        axis.set_label_text(short(name), size=11)
    axes.legend(frameon=False, loc="lower center", bbox_to_anchor=(0.5, 0.99), ncols=2, borderpad=0)
