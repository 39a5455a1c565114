"""The questions on where the wheels and the ball's sensors are.

Each answer narrows the layouts that fit equally well. One that fits none of them is taken as it is.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from kinebench.arduino.wiring.drivers import Driver, motor_name
from kinebench.arduino.wiring.findings import Findings
from kinebench.arduino.wiring.layout import (
    ARC,
    EVEN,
    GOOD_FIT,
    MEASURED,
    WHEELS,
    WORST_FIT,
    Layout,
    wrap,
)
from kinebench.arduino.wiring.questions import TURNS, Interview, numbers_in
from kinebench.arduino.wiring.survey import Bank, Input, Survey
from kinebench.core.errors import InputError

_CHASES = (("slides", "it slides there, and keeps its heading"), ("turns", "it turns to face it"))
_SPACINGS = {
    EVEN: "evenly, all round the robot",
    ARC: "in an arc at the front",
    MEASURED: "in some other way",
}


class Places(NamedTuple):
    layout: Layout
    is_fit: bool  # whether its wheels are those of the experiments
    are_sure: bool  # whether a close fit and the answers leave no choice


class _Query(NamedTuple):
    key: str
    text: str
    name: Callable[[Layout], tuple[str, str]]  # the key and the words of a layout's choice
    others: Mapping[str, str]  # the choices that are there whether they fit or not
    changed: Callable[[Layout, str], Layout]  # for one of those, or for the user's own numbers
    takes_lists: bool = False


def choose_places(
    found: Findings, ring: Bank | None, drivers: list[Driver], interview: Interview
) -> Places:
    chase = found.chase if found.chase and found.chase.drivers == drivers else None
    wheels = next(iter(WHEELS.get(len(drivers), WHEELS[3])))
    guess = Layout(wheels, (1,) * len(drivers), {}, False, WORST_FIT, 0)
    layouts = chase.layouts if chase else [guess]
    has_its_ring = bool(chase and chase.ring == ring)
    if ring and not has_its_ring:
        blank = dict.fromkeys(range(len(ring.inputs)), 0.0)
        layouts = [_spaced(ring, replace(x, bearings=blank), EVEN) for x in layouts]
    queries = [*_queries(found, ring, drivers, interview.answers, has_chase=bool(chase))]

    def agrees(layout: Layout) -> bool:
        choices = ((x.key, x.name(layout)[0]) for x in queries)
        return all(interview.answers.get(key, choice) == choice for key, choice in choices)

    are_sure = layouts[0].misfit < GOOD_FIT and has_its_ring
    for key, text, name, others, changed, takes_lists in queries:
        fitting, likeliest = dict(map(name, layouts)), next(filter(agrees, layouts), layouts[0])
        is_known = has_its_ring and len(fitting) == 1
        chosen = interview.ask(
            key,
            text,
            {**fitting, **others},
            name(likeliest)[0],
            takes_lists=takes_lists,
            is_known=is_known,
        )
        are_sure &= key in interview.answers or (is_known and chosen in fitting)
        kept = [x for x in layouts if name(x)[0] == chosen]
        try:
            layouts = kept or [changed(x, chosen) for x in layouts]
        except InputError:
            if interview.is_strict:
                raise
    return Places(layouts[0], bool(chase), are_sure)


def _queries(
    found: Findings,
    ring: Bank | None,
    drivers: list[Driver],
    answers: Mapping[str, str],
    *,
    has_chase: bool,
) -> Iterator[_Query]:
    if has_chase:
        text = "How does the robot go for a ball at its side?"
        yield _Query("chase", text, lambda x: _CHASES[x.turns], {}, lambda x, _: x)
    if ring:
        yield from _ring_queries(found.boards[ring.board], ring, answers)
    if len(drivers) > 1:
        text = "Where are the wheels, counted from the front to the left? "
        text += "You may give your own angles, as in wheels=50,180,310."
        usual = dict(map(_angles, WHEELS[len(drivers)]))
        yield _Query("wheels", text, lambda x: _angles(x.wheels), usual, _with_wheels, True)
    if has_chase:
        motors = [motor_name(found.boards, x) for x in drivers]
        yield _Query(
            "first_motor",
            "Going left from the front, which motor comes first?",
            lambda x: motors[int(np.argmin(x.wheels))],
            dict(motors),
            lambda x, key: _with_first(x, [*dict(motors)].index(key)),
        )


def _ring_queries(board: Survey, ring: Bank, answers: Mapping[str, str]) -> Iterator[_Query]:
    text = "How are the ball's sensors placed? "
    text += "You may give each one's angle to the left, as in spacing=0,45,180,-45."
    usual, spaced = {x: _SPACINGS[x] for x in (EVEN, ARC)}, partial(_spaced, ring)
    yield _Query("spacing", text, lambda x: (x.spacing, _SPACINGS[x.spacing]), usual, spaced, True)
    if answers.get("spacing", EVEN) not in _SPACINGS:
        return
    sensors = [_sensor(board, ring, x) for x in ring.inputs]
    first, second = (words for _, words in sensors[:2])
    text = f"Seen from above, which way do the ball's sensors go from {first} to {second}?"
    yield _Query("direction", text, lambda x: ([*TURNS][x.is_clockwise],) * 2, TURNS, _mirrored)
    indices = {key: i for i, (key, _) in enumerate(sensors)}
    choices = dict(sensors)
    if len(pair := answers.get("front", "").split("+")) == 2 and indices.keys() >= {*pair}:
        choices[answers["front"]] = "halfway between " + " and ".join(choices[x] for x in pair)

    def front(layout: Layout) -> tuple[str, str]:
        least = min(map(abs, layout.bearings.values()))
        nearest = [sensors[i] for i, x in layout.bearings.items() if abs(x) < least + 0.1]
        keys, words = zip(*nearest[:2], strict=True)
        return "+".join(keys), ("halfway between " if len(words) > 1 else "") + " and ".join(words)

    def turned(layout: Layout, key: str) -> Layout:
        angles = np.radians([layout.bearings.get(indices[x], 0) for x in key.split("+")])
        ahead = np.degrees(np.angle(np.exp(1j * angles).sum()))
        return _with_bearings(layout, np.array([*layout.bearings.values()]) - ahead)

    text = "Which of the ball's sensors looks straight ahead?"
    yield _Query("front", text, front, choices, turned)


def _spaced(ring: Bank, layout: Layout, choice: str) -> Layout:
    count, turn = len(layout.bearings), -1 if layout.is_clockwise else 1
    if choice in (EVEN, ARC):
        angles = np.arange(count) * 360 / count if choice == EVEN else np.linspace(-90, 90, count)
        return replace(_with_bearings(layout, turn * angles), spacing=choice)
    mend = f"Give {EVEN}, {ARC}, or an angle for each of the {len(ring.inputs)} sensors."
    given = numbers_in("spacing", choice, len(ring.inputs), mend)
    return _with_bearings(replace(layout, bearings=dict(enumerate(given))), np.array(given))


def _mirrored(layout: Layout, _: str) -> Layout:
    mirrored = _with_bearings(layout, -np.array([*layout.bearings.values()]))
    return replace(mirrored, is_clockwise=not layout.is_clockwise)


def _with_bearings(layout: Layout, angles: np.ndarray) -> Layout:
    return replace(layout, bearings=dict(zip(layout.bearings, wrap(angles).tolist(), strict=True)))


def _with_wheels(layout: Layout, choice: str) -> Layout:
    mend = f"Give an angle for each of the {len(layout.wheels)} wheels."
    angles = sorted(round(x) % 360 for x in numbers_in("wheels", choice, len(layout.wheels), mend))
    return replace(
        layout, wheels=tuple(angles[sorted(layout.wheels).index(x)] for x in layout.wheels)
    )


def _with_first(layout: Layout, driver: int) -> Layout:
    """The motors keep their order round the robot."""
    angles = sorted(layout.wheels)
    steps = angles.index(layout.wheels[driver])
    return replace(layout, wheels=tuple(angles[angles.index(x) - steps] for x in layout.wheels))


def _sensor(board: Survey, bank: Bank, sensor: Input) -> tuple[str, str]:
    label = board.label(sensor.pin)
    if bank.bits:
        return f"{label}:{sensor.channel}", f"channel {sensor.channel} on pin {label}"
    return str(label), f"pin {label}"


def _angles(wheels: tuple[int, ...]) -> tuple[str, str]:
    angles = sorted(wheels)
    return ",".join(map(str, angles)), "at " + ", ".join(f"{x}°" for x in angles)
