"""Which outputs make one motor, by how they answer as the ball goes round and the robot turns.

Pins that belong together give a command that passes smoothly through zero, and that shifts by the
same amount for a heading error wherever the ball is. Names only break ties.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray

from kinebench.arduino.runtime.usage import PinUse
from kinebench.arduino.wiring.chips import bus_motors
from kinebench.arduino.wiring.motors import guess_motors, likeness
from kinebench.arduino.wiring.pin_lists import MOTORS, listed, refusal
from kinebench.arduino.wiring.probe import MAX_PINS
from kinebench.arduino.wiring.questions import Settings
from kinebench.arduino.wiring.stand import Sample
from kinebench.arduino.wiring.survey import Survey

Floats = NDArray[np.floating]
_SMALL = 0.02  # of a duty
_MAX_MOTORS, _MAX_PINS, _BEAM = 4, 24, 60
_SERVO_PERIOD_US = 20000


@dataclass(frozen=True)
class Sweep:
    """The outputs with the ball at each place in turn, and at some with the robot turned."""

    level: Sample
    left: Sample
    right: Sample

    @property
    def rows(self) -> Sample:
        return np.concatenate([self.level, self.left, self.right])


@dataclass(frozen=True)
class Driver:
    board: int
    pins: dict[str, int]  # by the key that takes each
    on_bus: Settings | None = None  # the keys of one that has no pins
    column: int = 0  # of its command, in that case
    is_inverted: bool = False  # whether a full duty is stop

    def commands(self, samples: Sample) -> Floats:
        """As firmware/wired/motors.cpp works them out."""
        if self.on_bus:
            return samples[..., self.column]
        duty = {key: samples[..., self.board * MAX_PINS + x] for key, x in self.pins.items()}
        if "servo" in duty:
            return np.where(duty["servo"] > 0, (duty["servo"] * _SERVO_PERIOD_US - 1500) / 500, 0)
        if "in1" in duty:
            return np.asarray(duty.get("pwm", 1) * (duty["in1"] - duty["in2"]))
        if "dir" in duty:
            return (1 - duty["pwm"] if self.is_inverted else duty["pwm"]) * (2 * duty["dir"] - 1)
        return np.asarray(duty.get("enable", 1) * (2 * duty["pwm"] - 1))

    def shifts(self, sweep: Sweep) -> Floats:
        return self.commands(sweep.left) - self.commands(sweep.right)


def find_drivers(boards: Sequence[Survey], sweep: Sweep) -> list[list[Driver]]:
    """The likeliest sets. Of the kinds of driver, those that account for the most pins lead."""
    for n in range(len(boards)):
        moving = [x for x in _on_bus(n, boards) if np.ptp(x.commands(sweep.rows)) > _SMALL]
        if len(moving) > 1:
            return [moving[:_MAX_MOTORS]]
    kinds: dict[tuple[object, ...], list[Driver]] = {}
    for n, board in enumerate(boards):
        for driver in _candidates(n, board, sweep):
            commands = driver.commands(sweep.rows)
            if commands.min() < -_SMALL and commands.max() > _SMALL:
                with_pwm = sum(PinUse.PWM in board.usage.pins[x] for x in driver.pins.values())
                kinds.setdefault((*driver.pins, with_pwm, driver.is_inverted), []).append(driver)
    choices = [_best_set(each, boards, sweep) for each in kinds.values()]
    choices = [x for x in choices if len(x) > 2 or (len(x) == 2 and _is_whole(x, boards, sweep))]

    def pin_count(drivers: list[Driver]) -> int:
        return sum(len(x.pins) for x in drivers)

    def doubt(drivers: list[Driver]) -> float:
        return float(np.mean([_roughness(x, sweep) + 0.25 * x.is_inverted for x in drivers]))

    most = max(map(pin_count, choices), default=0)
    found = sorted((x for x in choices if pin_count(x) == most), key=doubt)[:3]
    named = named_drivers(boards)
    is_named = len(named) > 1 and pin_count(named) >= most and named not in found
    return found + [named] * is_named


def named_drivers(boards: Sequence[Survey]) -> list[Driver]:
    """A guess from the names and the use of the pins alone."""
    found: dict[str, list[Driver]] = {}  # boards that run one sketch share the motors
    for n, board in enumerate(boards):
        pins = [x for x in board.free_outputs() if not board.role(x) and x != board.lamp()]
        motors = guess_motors({x: board.usage.pins[x] for x in pins}, board.names)
        own = _on_bus(n, boards) or [Driver(n, x) for x in motors]
        found.setdefault(board.file, []).extend(own)
    return max(found.values(), key=len)[:_MAX_MOTORS]


def listed_drivers(boards: Sequence[Survey], answers: Mapping[str, str]) -> list[Driver]:
    """Those that the user has listed. What each pin does follows from how the sketch uses it."""
    found: list[Driver] = []
    for n, board in enumerate(boards):
        for pins in listed(MOTORS, answers, board):
            uses = [board.usage.pins.get(x, PinUse(0)) for x in pins]
            keys = {1: ["pwm"], 2: ["in1", "in2"], 3: ["pwm", "in1", "in2"]}.get(len(pins))
            if keys is None or len(found) == _MAX_MOTORS:
                mend = "Give two to four motors of one to three pins, as in 3+2,5+4,6+7."
                raise refusal(MOTORS, answers, f"that is no drive. {mend}")
            if len(pins) == 1 and PinUse.SERVO in uses[0]:
                keys = ["servo"]
            elif len(pins) == 2 and (PinUse.PWM in uses[0]) != (PinUse.PWM in uses[1]):
                keys = ["pwm", "dir"] if PinUse.PWM in uses[0] else ["dir", "pwm"]
            found.append(Driver(n, dict(zip(keys, pins, strict=True))))
    return found


def motor_name(boards: Sequence[Survey], driver: Driver) -> tuple[str, str]:
    """Its key in an answer, and its words in a question."""
    if driver.on_bus and "qik" in driver.on_bus:
        pin, name = driver.on_bus["qik"], "M0" if driver.on_bus["channel"] == 1 else "M1"
        return f"{pin}{name}", f"{name} of the qik on pin {pin}"
    if driver.on_bus:
        number = [*driver.on_bus.values()][-1]
        return str(number), f"motor {number}"
    board, pin = boards[driver.board], _first(driver)
    is_twin = sum(x.file == board.file for x in boards) > 1
    key = f"{board.name}:" * is_twin + str(board.label(pin))
    return key, f"the motor on {board.describe([pin])}"


def turn_signs(drivers: Sequence[Driver], sweep: Sweep) -> list[int] | None:
    """The sign with which each turns the robot counter-clockwise. None if it holds no heading."""
    shifts = np.array([driver.shifts(sweep) for driver in drivers])
    means = shifts.mean(axis=1)
    if (np.abs(means) < np.maximum(_SMALL / 2, 0.6 * np.abs(shifts).mean(axis=1))).any():
        return None
    return [-1 if mean > 0 else 1 for mean in means]


def _is_whole(drivers: list[Driver], boards: Sequence[Survey], sweep: Sweep) -> bool:
    """Any two motors can pass for a drive, so no other speed may follow the ball."""
    n, own = drivers[0].board, {pin for x in drivers for pin in x.pins.values()}
    others = [x for x in boards[n].free_outputs() if x not in own and not boards[n].role(x)]
    speeds = [x for x in others if PinUse.PWM in boards[n].usage.pins[x]]
    return all(np.ptp(sweep.rows[:, n * MAX_PINS + x]) < _SMALL for x in speeds)


def _on_bus(n: int, boards: Sequence[Survey]) -> list[Driver]:
    first = len(boards) * MAX_PINS
    return [Driver(n, {}, x, first + i) for i, x in enumerate(bus_motors(boards[n]))]


def _candidates(n: int, board: Survey, sweep: Sweep) -> Iterator[Driver]:
    rows = sweep.rows[:, n * MAX_PINS :]
    uses, outputs = board.usage.pins, board.free_outputs()
    moving = [x for x in outputs if np.ptp(rows[:, x]) > _SMALL / 10][:_MAX_PINS]
    speeds = [x for x in outputs if PinUse.PWM in uses[x] and rows[:, x].max() > _SMALL]
    levels = [x for x in moving if np.median(np.minimum(rows[:, x], 1 - rows[:, x])) < _SMALL]
    # Some sketches set a direction with analogWrite, to all or nothing.
    graded = [x for x in speeds if np.minimum(rows[:, x], 1 - rows[:, x]).max() > _SMALL]
    speeds = graded if len(graded) > 2 and len(speeds) >= 2 * len(graded) else speeds
    levels = [x for x in levels if rows[:, x].max() > 0.9 and x not in speeds]
    yield from (Driver(n, {"servo": x}) for x in moving if PinUse.SERVO in uses[x])
    for one, other in combinations(moving, 2):
        low, high = np.sort(rows[:, [one, other]], axis=1).T
        if np.mean((low < _SMALL) | (high > 1 - _SMALL)) > 0.9:
            yield Driver(n, {"in1": one, "in2": other})
    for speed in speeds:
        yield Driver(n, {"pwm": speed})
        yield from (Driver(n, {"pwm": speed, "enable": x}) for x in levels)
        for level, is_inverted in product(levels, (False, True)):
            yield Driver(n, {"pwm": speed, "dir": level}, is_inverted=is_inverted)
        is_on = rows[:, speed] > _SMALL
        for one, other in combinations(levels, 2):
            sums = rows[is_on, one] + rows[is_on, other]
            # A driver that keeps its speed pin on stops with both inputs alike.
            if np.mean(np.abs(sums - 1) < 0.5) > (0.9 if speed in moving else 0.5):
                yield Driver(n, {"pwm": speed, "in1": one, "in2": other})


def _best_set(candidates: list[Driver], boards: Sequence[Survey], sweep: Sweep) -> list[Driver]:
    """Up to four that share no pin, by a beam search. A far rougher fourth is no wheel."""
    costs = [_roughness(x, sweep) + _doubt(x, boards[x.board], sweep) for x in candidates]
    pins = [{(x.board, pin) for pin in x.pins.values()} for x in candidates]
    sets: list[frozenset[int]] = [frozenset()]
    chosen: frozenset[int] = frozenset()
    for _ in range(_MAX_MOTORS):
        grown = {
            own | {i}
            for own in sets
            for i in range(len(candidates))
            if not any(pins[i] & pins[j] for j in own)
        }
        sets = sorted(grown, key=lambda own: (sum(costs[i] for i in own), sorted(own)))[:_BEAM]
        own_costs = sorted(costs[i] for i in sets[0]) if sets else []
        if sets and (len(own_costs) < 4 or own_costs[3] < 2 * own_costs[2] + 0.3):
            chosen = sets[0]
    order = {(n, x): i for n, board in enumerate(boards) for i, x in enumerate(board.outputs())}
    drivers = (candidates[i] for i in chosen)
    return sorted(drivers, key=lambda x: (x.board, order[x.board, _first(x)]))


def _roughness(driver: Driver, sweep: Sweep) -> float:
    commands, shifts = driver.commands(sweep.level), driver.shifts(sweep)
    size = np.mean(commands**2) + _SMALL**2
    steps = np.mean((commands - np.roll(commands, 1)) ** 2) / size
    bias = np.mean(commands) ** 2 / size
    uneven = np.var(shifts) / (np.mean(shifts**2) + size / 100)
    return float(steps + bias + uneven)


def _doubt(driver: Driver, board: Survey, sweep: Sweep) -> float:
    pins = [*driver.pins.values()]
    doubt = 0.3 * any(board.role(pin) for pin in pins)
    if len(pins) == 3:  # its two inputs are most likely each other's opposite at all times
        one_level, other_level = (sweep.level[:, driver.board * MAX_PINS + x] for x in pins[1:])
        doubt += 0.05 * float(np.mean(np.abs(one_level + other_level - 1)))
    for one, other in combinations(pins, 2):
        sureness, nearness = likeness(one, other, board.names)
        # With no names, the square pairs the first speed pin with the first direction pin.
        is_named = one in board.names and other in board.names
        distance = 0.001 * float(np.log1p(-nearness)) if is_named else 1e-6 * (one - other) ** 2
        doubt += 0.01 * (2 - sureness) + distance
    return doubt


def _first(driver: Driver) -> int:
    return next(iter(driver.pins.values()))
