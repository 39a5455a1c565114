"""A study's plots. Each gives a Matplotlib figure."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from kinebench.core.config.values import number_and_unit
from kinebench.core.errors import BadValueError, shorten
from kinebench.core.plot_style import COLOURS, INK, MUTED, RULE, new_figure
from kinebench.core.rig import PARAMS
from kinebench.studies.choices import as_text
from kinebench.studies.compare.comparison import Comparison
from kinebench.studies.samples import Sample
from kinebench.studies.statistics.intervals import Interval
from kinebench.studies.tune.result import Tuning

WIDTH = 1140
MAX_LINES, MAX_PANELS = 24, 9
_COLUMNS = 3
_MOST_DOTS = 600  # more starts than this are drawn as tiles
_TILES = 15, 10
_KEY: dict[str, Any] = {"loc": "outside lower center", "ncols": 3, "frameon": False}


def results_plot(comparison: Comparison) -> Figure:
    """Against the varied number if the study is a sweep, and else a line for each combination."""
    names = comparison.shown_names[:MAX_PANELS]
    sweep = _swept(comparison)
    samples = comparison.ranked[:MAX_LINES]
    height = 230 if sweep else 70 + 24 * len(samples)
    figure, panels = _grid(len(names), height, sharey=not sweep)
    for axes, name in zip(panels, names, strict=True):
        _title(axes, comparison.heading(name))
        if not sweep:
            _draw_intervals(axes, [(each.name, each.interval(name)) for each in samples])
            continue
        axes.set_xlabel(sweep[0], color=MUTED)
        for i, (label, points) in enumerate(list(sweep[1].items())[: len(COLOURS)]):
            across = [number for number, _ in points]
            numbers = _numbers([sample.interval(name) for _, sample in points])
            _, low, high = drawn = numbers.clip(
                *_reach([x.interval(name) for x in comparison.ranked])
            )
            axes.fill_between(across, low, high, color=COLOURS[i], alpha=0.15, linewidth=0)
            axes.plot(across, numbers[0], ".-", color=COLOURS[i], label=f" {shorten(label, 45)}")
            _mark_infinite(axes, numbers, drawn, across, COLOURS[i], is_upright=True)
    if sweep and len(sweep[1]) > 1 and panels:
        figure.legend(handles=panels[0].lines, **_KEY)
    return figure


def sensitivity_plot(comparison: Comparison) -> Figure:
    samples = [each for each in comparison.ranked if each in comparison.sensitivities][:4]
    height = 80 + 24 * len(comparison.sensitivities[samples[0]])
    figure, panels = _grid(len(samples), height, columns=2, sharex=True)
    for axes, sample in zip(panels, samples, strict=True):
        _title(axes, sample.name)
        axes.axvline(0, color=INK, linewidth=0.8)
        _draw_intervals(axes, comparison.sensitivities[sample])
    return figure


def field_map(samples: Sequence[Sample]) -> Figure:
    """Where the ball started, and how soon it was scored from there, or into the own goal."""
    columns = min(len(samples), 2 if len(samples) in (2, 4) else _COLUMNS)
    figure, panels = _grid(len(samples), min(800 // columns, 480), columns)
    are_dots = samples[0].count <= _MOST_DOTS
    latest = max(np.nan_to_num(each.balls[:, 2]).max(initial=0) for each in samples) or 1.0
    for axes, sample in zip(panels, samples, strict=True):
        field: Any = getattr(sample.trials.spec, "field", None)
        x, y, time = sample.balls.T
        is_scored, is_idle = time > 0, np.isnan(time)
        if are_dots:
            axes.plot(x[is_idle], y[is_idle], "x", color=MUTED, label="No goal")
            at = x[is_scored], y[is_scored]
            shading = axes.scatter(
                *at, c=time[is_scored], cmap="viridis", vmin=0, vmax=latest, s=40
            )
        else:
            box = [(-field.length / 2, field.length / 2), (-field.width / 2, field.width / 2)]
            tried, *edges = np.histogram2d(x, y, _TILES, box)
            scored = np.histogram2d(x, y, _TILES, box, weights=is_scored)[0]
            shares = np.ma.divide(100 * scored, tried).T
            shading = axes.pcolormesh(*edges, shares, cmap="YlGnBu", vmin=0, vmax=100)
        own = np.flatnonzero(time < 0)[:_MOST_DOTS]
        axes.plot(x[own], y[own], "<", color=COLOURS[4], ms=7 if are_dots else 3, label="Own goal")
        axes.fill(*zip(*field.outline(), strict=True), fill=False, color=INK, linewidth=1.5)
        goal_x, post = field.length / 2 + field.goal_depth, field.goal_width / 2
        axes.plot([goal_x, goal_x], [-post, post], color=COLOURS[1], linewidth=5)
        _title(axes, f"{shorten(sample.name, 34)}: {is_scored.sum()} of {len(time)}")
        axes.set_aspect("equal")
        axes.set_axis_off()
    label = "Scored after, s" if are_dots else "Scored from here, %"
    figure.legend(*panels[0].get_legend_handles_labels(), **_KEY)
    figure.colorbar(shading, ax=panels, label=label, shrink=0.8)
    return figure


def search_plot(tuning: Tuning) -> Figure:
    """Each candidate's score, in the order of the search and against each value."""
    candidates, keys = tuning.candidates, list(tuning.ranges)[: MAX_PANELS - 1]
    scores, winner = [each.score for each in candidates], candidates.index(tuning.winner)
    places = {"Candidate": [float(n) for n in range(len(candidates))]}
    for key in keys:
        label = f"{key.removeprefix(PARAMS)}, {tuning.ranges[key].unit}".rstrip(", ")
        places[label] = [each.values[key] for each in candidates]
    figure, panels = _grid(len(places), 280, sharey=True)
    for axes, (label, across) in zip(panels, places.items(), strict=True):
        _title(axes, label)
        axes.scatter(across, scores, color=COLOURS[0], s=16, alpha=0.6)
        axes.scatter(across[winner], scores[winner], color=COLOURS[1], s=70, marker="D")
    panels[0].set_ylabel(shorten(tuning.score.formula, 30), color=MUTED)
    return figure


def _grid(
    count: int, height: int, columns: int = _COLUMNS, **sharing: Any
) -> tuple[Figure, list[Any]]:
    columns = max(min(count, columns), 1)
    rows = max(math.ceil(count / columns), 1)
    figure = new_figure(WIDTH, rows * height + 30)
    panels = list(figure.subplots(rows, columns, squeeze=False, **sharing).flat)
    for spare in panels[count:]:
        spare.remove()
    return figure, panels[:count]


def _title(axes: Any, text: str) -> None:
    axes.set_title(shorten(text, 50), loc="left", size=11, weight="bold", color=INK)


def _draw_intervals(axes: Any, lines: Sequence[tuple[str, Interval]]) -> None:
    intervals = [interval for _, interval in lines]
    numbers = _numbers(intervals)
    _, low, high = drawn = numbers.clip(*_reach(intervals))
    places = range(len(lines))
    axes.hlines(places, low, high, color=COLOURS[0], linewidth=3, alpha=0.45)
    axes.plot(numbers[0], places, "o", color=COLOURS[0])
    _mark_infinite(axes, numbers, drawn, places, COLOURS[0], is_upright=False)
    axes.set_yticks(places, [shorten(label, 40) for label, _ in lines])
    axes.set_ylim(len(lines) - 0.4, -0.6)
    axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.grid(axis="x", color=RULE, linewidth=0.4)


def _numbers(intervals: Sequence[Interval]) -> Any:
    """The means, the low ends and the high ends."""
    return np.array([(each.mean, each.low, each.high) for each in intervals], float).T


def _reach(intervals: Sequence[Interval]) -> tuple[float, float]:
    """Where a ratio's infinite ends are drawn: a little beyond every finite number."""
    numbers = _numbers(intervals)
    finite = numbers[np.isfinite(numbers)]
    least, most = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
    beyond = 0.2 * (most - least or abs(most) or 1.0)
    return least - beyond, most + beyond


def _mark_infinite(
    axes: Any, numbers: Any, drawn: Any, places: Sequence[float], colour: str, *, is_upright: bool
) -> None:
    """An arrowhead and ∞ at each open end, and at an infinite mean that has no interval."""
    for side, (sign, text) in enumerate(((-1, "−∞"), (1, "∞"))):
        is_open = numbers == sign * math.inf
        for i in np.flatnonzero(is_open.any(axis=0)).tolist():
            end = drawn[is_open[:, i], i][0]
            at, offset = ((places[i], end), (9, 0)) if is_upright else ((end, places[i]), (0, 7))
            axes.scatter(*at, marker=("v^" if is_upright else "<>")[side], color=colour)
            align = {"va": "center"} if is_upright else {"ha": "center"}
            axes.annotate(text, at, offset, textcoords="offset points", color=INK, **align)


def _swept(comparison: Comparison) -> tuple[str, dict[str, list[tuple[float, Sample]]]] | None:
    """The key with the most numbers, and along it a curve for each choice of the rest."""
    combinations, found = comparison.combinations, []
    for key in combinations[0].values:
        try:
            pairs = [number_and_unit(each.values[key]) for each in combinations]
        except BadValueError:
            continue
        if len({unit for _, unit in pairs}) == 1 and len(set(pairs)) > 2:
            found.append((len(set(pairs)), key, pairs))
    if not found:
        return None
    _, key, pairs = max(found)
    curves, has_programs = defaultdict(list), len({each.program for each in combinations}) > 1
    for each, (number, _) in sorted(zip(combinations, pairs, strict=True), key=lambda x: x[1]):
        rest = (f"{name}={as_text(x)}" for name, x in each.values.items() if name != key)
        curves[" ".join([each.program] * has_programs + [*rest])].append((number, each.sample))
    return f"{key}, {pairs[0][1]}".rstrip(", "), curves
