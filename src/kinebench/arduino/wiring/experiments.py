"""Finding the ball's sensors and the floor's, by lighting each input and watching the motors."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from kinebench.arduino.wiring.drivers import (
    Driver,
    Floats,
    Sweep,
    find_drivers,
    listed_drivers,
    turn_signs,
)
from kinebench.arduino.wiring.layout import (
    GOOD_FIT,
    MEASURED,
    TIE,
    WORST_FIT,
    Layout,
    Spacing,
    even_ring,
    fit_layouts,
    front_arc,
    known_bearings,
)
from kinebench.arduino.wiring.motors import named_place
from kinebench.arduino.wiring.probe import MAX_PINS
from kinebench.arduino.wiring.stand import Levels, Output, Sample, Stand, on_stand
from kinebench.arduino.wiring.start_up import StartUp, all_banks
from kinebench.arduino.wiring.survey import FEWEST_IN_RING, OTHER_LEVEL, Bank, Input, Survey
from kinebench.arduino.wiring.workshop import Workshop

_TURNS = (16.0, 40.0)  # degrees; the second is for a sketch that lets a small error be
_DWELLS_S = (0.3, 0.8)
_FEWEST_IN_LARGE_RING = 12
_MAX_BANKS, _MAX_KINDS = 4, 3


@dataclass(frozen=True)
class Sight:
    """A camera or a seeker, which is shown the ball itself."""

    bearings: tuple[int, ...]
    half_view: int


ALL_ROUND = Sight((*range(0, 181, 30), *range(-150, 0, 30)), 180)
SEEKER = Sight(ALL_ROUND.bearings, 120)
LENS = Sight((0, 9, 18, 28, 90, 180, -90, -28, -18, -9), 28)
Source = Bank | Sight


@dataclass
class Chase:
    """How the robot goes for the ball."""

    source: Source
    levels: Levels
    drivers: list[Driver]
    has_heading: bool
    layouts: list[Layout]  # the best first
    takes_pulses: bool  # whether its answer is steady with the ball's own waveform
    ring_levels: set[str] = field(default_factory=set)  # all with which the ring works

    @property
    def ring(self) -> Bank | None:
        return self.source if isinstance(self.source, Bank) else None

    @property
    def misfit(self) -> float:
        return self.layouts[0].misfit

    @property
    def is_plain(self) -> bool:
        """Whether it fits a usual robot. With wrong pins, one may still reach the ball."""
        return self.misfit < GOOD_FIT and self.layouts[0].spacing != MEASURED

    @property
    def front_count(self) -> int:
        """In how many ways the ring may be turned."""
        return len({round(next(iter(x.bearings.values()))) for x in self.layouts})

    @property
    def cost(self) -> float:
        doubt = 0.0
        if self.ring:
            doubt += 4.0 * (self.ring.role == "floor") - 1.0 * (self.ring.role == "ball")
            # A receiver pulls its line low.
            doubt += (0.5 if self.ring.is_analog else 3.0) * (self.levels[self.ring] == "high")
        return self.layouts[0].cost + doubt


@dataclass(frozen=True)
class FloorResponse:
    level: str
    commands: Floats  # for each sensor, with the ball in sight


class Experiments:
    """Thorough ones suit a slow filter, a count of polls, or a ball that must be strong."""

    def __init__(
        self, boards: Sequence[Survey], start: StartUp, workshop: Workshop, *, is_thorough: bool
    ) -> None:
        self._is_thorough, self._dwell = is_thorough, _DWELLS_S[is_thorough]
        self._is_ball_near = is_thorough  # then it lights three receivers of a large ring
        self._boards, self._start, self._workshop = boards, start, workshop
        self.banks = sorted(all_banks(boards), key=lambda x: (x.role != "ball", x.role == "floor"))
        outputs = [Output(n, pin) for n, x in enumerate(boards) for pin in x.free_outputs()]
        on_bus = len(boards) * MAX_PINS
        self._columns = [*(x.column for x in outputs), *range(on_bus, on_bus + 4)]

    def chase_by_sight(self, sight: Sight) -> Chase | None:
        chases = (self._chase(sight, levels) for levels in self._level_choices())
        return next(filter(None, chases), None)

    def chase_by_ring(self, rings: Sequence[Bank]) -> Chase | None:
        """`rings` are the banks that may be the ball's."""
        found: list[Chase] = []
        floors, best = {x for x in self.banks if x not in rings}, None
        for levels in self._level_choices():
            chases: list[Chase] = []
            for ring in self.banks[:_MAX_BANKS]:
                level = self._workshop.answers.get("active", "")
                is_ruled_out = ring in floors or level == OTHER_LEVEL[levels[ring]]
                if not is_ruled_out and (chase := self._chase(ring, levels)):
                    chases.append(chase)
                    if self._is_settled(chase, floors):
                        break
            floors |= {x.ring for x in chases if x.ring and self._is_floor(x, chases)}
            found = [x for x in found + chases if x.ring not in floors]
            likely = (x for x in found if not self._is_doubtful(x, floors))
            best = min(likely, key=lambda each: each.cost, default=None)
            if self._workshop.is_late or (best and self._is_settled(best, floors)):
                break
        if best:
            alike = (x for x in found if x.ring == best.ring and x.cost < best.cost + 8)
            best.ring_levels = {x.levels[x.ring] for x in alike if x.ring}
        return best

    def with_ball_near(self, chase: Chase) -> Chase:
        """Many robots go round the ball only when it is near, and only that shows their front."""
        ring = chase.ring
        if not ring or len(ring.inputs) < _FEWEST_IN_LARGE_RING or self._is_ball_near:
            return chase
        experiments = copy(self)
        experiments._is_ball_near = True
        near = experiments._chase(ring, chase.levels) if chase.front_count > 2 else None
        if near and near.misfit < GOOD_FIT and near.front_count < chase.front_count:
            return replace(near, ring_levels=chase.ring_levels)
        return chase

    def floor_response(self, bank: Bank, chase: Chase) -> FloorResponse | None:
        """A floor sensor takes the robot off its way to the ball."""
        for level in (chase.levels[bank], OTHER_LEVEL[chase.levels[bank]]):
            with self._started({**chase.levels, bank: level}) as stand:
                ball = self._ball(chase)
                stand.light(*ball)
                usual, rows = _commands(chase.drivers, stand.response(2 * self._dwell)), []
                for each in bank.inputs:
                    stand.light(*ball, (bank, each))
                    rows.append(stand.response(self._dwell))
                    stand.light(*ball)
                    stand.wait(self._dwell)
            commands = _commands(chase.drivers, np.array(rows))
            has_effect = np.abs(commands - usual).max(axis=1) > 0.3 * np.abs(usual).max() + 0.02
            if has_effect.mean() > 0.3:
                return FloorResponse(level, commands)
        return None

    def heading_misfit(self, chase: Chase) -> float:
        """With the goal ahead, a camera that is set up right leaves the robot's heading steady."""
        turns = []
        with self._started(chase.levels) as stand:
            stand.light(*self._ball(chase))
            for heading in (0.0, -_TURNS[0], _TURNS[0]):
                stand.turn_to(heading)
                commands = _commands(chase.drivers, stand.response(self._dwell))
                turns.append(float(np.mean(commands * chase.layouts[0].signs)))
        return abs(turns[0]) + (turns[1] <= turns[2])

    def _level_choices(self) -> list[Levels]:
        """The usual levels first. Banks that are named alike change together."""
        kinds = {x: x.role or self._boards[x.board].stem(x.pins[0]) or x for x in self.banks}
        few = [*dict.fromkeys(kinds.values())][:_MAX_KINDS]
        choices = (each for count in range(len(few) + 1) for each in combinations(few, count))
        return [
            {
                x: OTHER_LEVEL[x.usual_level] if y in each else x.usual_level
                for x, y in kinds.items()
            }
            for each in choices
        ]

    def _is_doubtful(self, chase: Chase, floors: set[Bank]) -> bool:
        """A robot that flees a line can pass for one that chases, while its real ring is idle."""
        ring = chase.ring
        if not ring or ring.role == "ball" or chase.misfit < GOOD_FIT:
            return False
        others = [x for x in self.banks if x != ring and x not in floors]
        return any(x.role == "ball" or (ring.is_analog and not x.is_analog) for x in others)

    def _is_settled(self, best: Chase, floors: set[Bank]) -> bool:
        """A good fit may still be that of the floor, or of a ring that is lit the wrong way up."""
        assert best.ring
        ring = best.ring
        is_plain = not ring.is_analog and best.levels[ring] == "low"
        is_alone = all(x == ring or x in floors for x in self.banks)
        is_ring = is_alone or ring.role == "ball" or ring.is_timed
        return best.misfit < 2 * GOOD_FIT and is_plain and is_ring

    @contextmanager
    def _started(self, levels: Levels) -> Iterator[Stand]:
        """Each experiment starts afresh, as filters and state machines remember the last."""
        with on_stand(self._boards, self._workshop, is_slowed=not self._is_thorough) as stand:
            stand.rest(levels)
            stand.wait(self._start.ready_at + 0.2)
            yield stand

    def _chase(self, source: Source, levels: Levels) -> Chase | None:
        count, given = _count(source), listed_drivers(self._boards, self._workshop.answers)
        given = given if len(given) > 1 else []
        with self._started(levels) as stand:

            def response(index: int) -> Sample:
                self._show(stand, source, index)
                return stand.response(self._dwell)

            idle = stand.response(self._dwell)
            if not self._is_lively(first := [response(i) for i in _spread(count)]):
                return None
            response(count - 1)
            level = np.array([response(i) for i in range(count)])
            takes_pulses = isinstance(source, Bank) and self._takes_pulses(stand, source)
            for turn, most in zip(_TURNS, (8, 4), strict=True):
                turned: dict[float, list[Sample]] = {turn: [], -turn: []}
                for n, index in enumerate(_spread(count, most)):
                    for heading in (turn, -turn) if n % 2 else (-turn, turn):
                        stand.turn_to(heading)
                        turned[heading].append(response(index))
                sweep = Sweep(level, np.array(turned[turn]), np.array(turned[-turn]))
                choices = [given] if given else find_drivers(self._boards, sweep)
                if choices and turn_signs(choices[0], sweep):
                    break
        best = None
        for drivers in choices:
            signs, commands = turn_signs(drivers, sweep), _commands(drivers, level)
            spacings = self._spacings(source, commands, _commands(drivers, idle))
            before = _commands(drivers, np.array(first))
            if not is_repeated(before, commands[_spread(count)]):
                # A speed control winds up with the wheels in the air, but keeps their directions.
                commands, signs = np.sign(commands), None
                if np.mean(np.sign(before) != commands[_spread(count)]) > 0.2:
                    continue
            places = None if given else self._named_places(drivers)
            layouts = fit_layouts(commands, signs, spacings, places)
            # A worse fit is that of a heading's jitter, say, with the robot at rest.
            if given or layouts[0].misfit < (best.misfit - TIE if best else WORST_FIT):
                best = Chase(source, levels, drivers, bool(signs), layouts, takes_pulses)
            if best and best.misfit < 2 * TIE:
                break
        return best

    def _named_places(self, drivers: list[Driver]) -> list[float | None]:
        boards = self._boards
        return [named_place(x.pins, boards[x.board].names) if x.pins else None for x in drivers]

    def _takes_pulses(self, stand: Stand, ring: Bank) -> bool:
        """A sketch that looks only once in a while needs a steady level, as behind a filter."""
        if ring.is_analog or ring.is_timed:
            return ring.is_timed
        unsteady, responses = {0.45: 0.0, 1.0: 0.0}, []
        for n, index in enumerate(_spread(len(ring.inputs), 4)):
            for duty in unsteady if n % 2 else [1.0]:
                stand.light(*self._around(ring, index), duty=duty)
                stand.wait(self._dwell)
                rows = stand.samples(self._dwell)
                swings = np.abs(rows - np.median(rows, axis=0))[:, self._columns].max(axis=1)
                unsteady[duty] = max(unsteady[duty], float(np.mean(swings > 0.15)))
            responses.append(rows[-1])
        # One that times the edges gets nothing from a level.
        return unsteady[0.45] < unsteady[1.0] + 0.15 or not self._is_lively(responses)

    def _is_lively(self, responses: list[Sample]) -> bool:
        rows = np.array(responses)[:, self._columns]
        differs = np.abs(rows[:, None] - rows[None]).max(axis=2) > 0.04
        distinct = sum(differs[i, :i].all() for i in range(len(rows)))
        return bool(distinct >= 3 and (np.ptp(rows, axis=0) > 0.04).sum() >= 2)

    def _is_floor(self, chase: Chase, chases: list[Chase]) -> bool:
        """A line counts for more than the ball, so the floor's sensors override the ring's."""
        return any(
            self._overrides(chase, other) and not self._overrides(other, chase)
            for other in chases
            if other is not chase
        )

    def _overrides(self, chase: Chase, other: Chase) -> bool:
        assert chase.ring
        with self._started(chase.levels) as stand:
            rows = []
            for index in _spread(len(chase.ring.inputs)):
                stand.light(*self._ball(other), (chase.ring, chase.ring.inputs[index]))
                rows.append(stand.response(self._dwell))
        return self._is_lively(rows)

    def _show(self, stand: Stand, source: Source, index: int) -> None:
        if isinstance(source, Bank):
            stand.light(*self._around(source, index))
        else:
            stand.show_ball(source.bearings[index])

    def _around(self, ring: Bank, index: int) -> list[tuple[Bank, Input]]:
        is_wide = ring.is_timed or len(ring.inputs) >= _FEWEST_IN_LARGE_RING
        return ring.around(index, is_wide=self._is_ball_near and is_wide)

    def _ball(self, chase: Chase) -> list[tuple[Bank, Input]]:
        """The receiver that looks most nearly ahead."""
        bearings = chase.layouts[0].bearings
        front = min(bearings, key=lambda index: abs(bearings[index]))
        return self._around(chase.ring, front) if chase.ring else []

    def _spacings(self, source: Source, commands: Floats, idle: Floats) -> list[Spacing]:
        """The inputs may lie in the order of their reading or of their declaration."""
        if isinstance(source, Sight):
            seen = {i: x for i, x in enumerate(source.bearings) if abs(x) <= source.half_view}
            return [known_bearings(seen)]
        board, inputs, everyone = self._boards[source.board], source.inputs, range(len(commands))
        found = [even_ring({i: i for i in everyone}, len(inputs)), front_arc([*everyone])]
        orders = []
        if bits := source.bits:
            pins = board.declared(source.pins)
            places = {i: (pins.index(x.pin) << bits) + x.channel for i, x in enumerate(inputs)}
            found.append(even_ring(places, len(pins) << bits, 0.5))
            if select := source.selects[0]:
                read = [(x, y) for x in source.pins for y in board.traffic.channels(x, select)]
                orders = [[inputs.index(x) for x in read if x in inputs]]
        elif not board.ball_pins:
            pins = source.pins
            orders = [[pins.index(x) for x in order(pins)] for order in (board.declared, sorted)]
        # An input with no effect leaves the commands as they were, or as with no ball.
        is_dead = [
            np.abs(commands - x).max(axis=1) < 0.003 for x in (idle, np.roll(commands, 1, 0))
        ]
        orders += [[i for i in everyone if not x[i]] for x in (is_dead[0], is_dead[0] | is_dead[1])]
        for order in dict.fromkeys(map(tuple, orders)):
            if len(order) > FEWEST_IN_RING and order != tuple(everyone):
                # Fewer inputs are easier to fit.
                doubt = 1.5 if len(order) == len(inputs) else 10 - 6 * len(order) / len(inputs)
                found.append(even_ring({x: i for i, x in enumerate(order)}, len(order), doubt))
        return found


def _count(source: Source) -> int:
    return len(source.inputs if isinstance(source, Bank) else source.bearings)


def _commands(drivers: Sequence[Driver], samples: Sample) -> Floats:
    return np.stack([driver.commands(samples) for driver in drivers], axis=-1)


def is_repeated(first: Floats, second: Floats) -> bool:
    """Motors that only drift, as under a speed control, differ as much with the ball back again."""
    both = np.concatenate([first, second])
    return bool(np.abs(first - second).mean() < np.abs(both - both.mean(axis=0)).mean())


def _spread(count: int, most: int = 6) -> list[int]:
    return sorted({count * i // most for i in range(most)})
