"""How the referee finds room on the field, and puts robots and the ball there."""

import math
from collections.abc import Callable, Iterator

from kinebench.core.errors import InputError
from kinebench.core.scene import Point
from kinebench.soccer.physics.ball import place_ball
from kinebench.soccer.physics.model import BALL, FIRST_ROBOT
from kinebench.soccer.pitch.markings import depth_in_area
from kinebench.soccer.world.build import NEVER
from kinebench.soccer.world.linesman import start_count
from kinebench.soccer.world.world import World

_CLEAR = 0.01  # of other things and of the walls
_SEARCH_STEP = 0.02
_SEARCH_RINGS = 150


class Placer:
    """The ball and the robots are named by their slots among the bodies."""

    def __init__(self, world: World) -> None:
        self._world, self._data, self._field = world, world.data, world.scenario.field
        self._model, self._state = world.data.model, world.data.state
        self._slots = range(BALL, FIRST_ROBOT + len(world.robots))

    def place_of(self, slot: int) -> Point:
        body = self._state.bodies[slot]
        return body.x, body.y

    def free_spots(self, slot: int, away_from: Point) -> list[Point]:
        """The neutral spots with room for this body, the nearest first."""
        spots, radius = self._field.neutral_spots(), self._model.bodies[slot].radius
        free = [x for x in spots if self._is_free(slot, x) and self._field.room_at(*x) > radius]
        return sorted(
            free or [self.room_near(slot, spots[0])], key=lambda x: math.dist(x, away_from)
        )

    def room_near(
        self, slot: int, wanted: Point, is_allowed: Callable[[Point], bool] = lambda _: True
    ) -> Point:
        """The nearest place that is free, in bounds and out of the penalty areas."""
        for place in _spiral(wanted):
            if is_allowed(place) and self._is_free(slot, place) and self._is_in_play(slot, place):
                return place
        raise InputError("The field has no room to place these robots. Make it larger.")

    def put_ball(self, place: Point) -> None:
        if not self._state.ball_held:
            place_ball(self._state, *place)
        start_count(self._data.linesman, self._state)

    def take_off(self, slot: int) -> None:
        self._world.take_off(slot - FIRST_ROBOT)

    def put_down(
        self, slot: int, place: Point, heading: float, *, is_kickoff: bool = False
    ) -> None:
        index, body = slot - FIRST_ROBOT, self._state.bodies[slot]
        self._world.put_down(index, *place, heading, is_kickoff)
        body.touched_wall_at = body.touched_robot_at = NEVER

    def _is_free(self, slot: int, place: Point) -> bool:
        radius, bodies = self._model.bodies[slot].radius + _CLEAR, self._state.bodies
        return all(
            math.dist(place, self.place_of(other)) > radius + self._model.bodies[other].radius
            for other in self._slots
            if other != slot and not bodies[other].is_off
        )

    def _is_in_play(self, slot: int, place: Point) -> bool:
        field, (x, y), radius = self._field, place, self._model.bodies[slot].radius + _CLEAR
        if field.has_areas and depth_in_area(self._data.markings, x, y) > -radius:
            return False
        is_inside = abs(x) < field.length / 2 - radius and abs(y) < field.width / 2 - radius
        return is_inside and field.room_at(x, y) > radius


def _spiral(centre: Point) -> Iterator[Point]:
    """The places tried about (−x, −y) mirror those about (x, y), so neither end is favoured."""
    yield centre
    x, y = centre
    inward = math.atan2(-y, -x)
    for ring in range(1, _SEARCH_RINGS):
        count = min(8 * ring, 64)
        for n in range(count):
            angle, reach = inward + math.tau * n / count, ring * _SEARCH_STEP
            yield x + reach * math.cos(angle), y + reach * math.sin(angle)
