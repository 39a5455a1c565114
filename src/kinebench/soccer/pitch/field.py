"""The field: its settings, its walls and its neutral spots."""

import math
from dataclasses import dataclass
from functools import lru_cache

from kinebench.core.config.settings import Section, quantity
from kinebench.core.scene import Point
from kinebench.core.units import LENGTH

LINE_WIDTH = 0.02
CENTRE_CIRCLE = 0.3  # its radius
_SPOT_FROM_GOAL_LINE = 0.45
_POST_WIDTH = 0.01  # of a goal that stands in the outer area


@dataclass(frozen=True, kw_only=True)
class Field(Section):
    """The walled field, with a goal at each end. The origin is its centre."""

    length: float = quantity(LENGTH, "183 cm", "30 cm", "200 m", "Between the goal lines")
    width: float = quantity(LENGTH, "122 cm", "30 cm", "200 m", "Between the side lines or walls")
    goal_width: float = quantity(LENGTH, "45 cm", "1 cm", "200 m", "Between the posts")
    goal_depth: float = quantity(LENGTH, "74 mm", "1 mm", "2 m", "From the posts to the back wall")
    corner_wall: float = quantity(LENGTH, "14 cm", "0 cm", "50 m", "The wall across each corner")
    outer_area: float = quantity(
        LENGTH, "0 cm", "0 cm", "50 m", "From a white line round the field to the walls; 0 for none"
    )
    wedge_width: float = quantity(LENGTH, "0 cm", "0 cm", "10 m", "Of a slope along the walls")
    wedge_height: float = quantity(LENGTH, "2 cm", "0 cm", "1 m", "Of that slope, at the wall")
    penalty_depth: float = quantity(LENGTH, "0 cm", "0 cm", "50 m", "Of each area; 0 for none")
    penalty_width: float = quantity(LENGTH, "80 cm", "5 cm", "200 m", "Of each area")
    penalty_radius: float = quantity(LENGTH, "15 cm", "0 cm", "50 m", "Of an area's front corners")

    @property
    def has_lines(self) -> bool:
        return self.outer_area > 0

    @property
    def has_areas(self) -> bool:
        return self.penalty_depth > 0

    @property
    def penalty_corner(self) -> float:
        return min(self.penalty_radius, self.penalty_depth, self.penalty_width / 2)

    @property
    def wall_length(self) -> float:
        return self.length + 2 * self.outer_area

    @property
    def wall_width(self) -> float:
        return self.width + 2 * self.outer_area

    @property
    def corner_cut(self) -> float:
        """How much of each side a corner's wall takes."""
        return self.corner_wall / math.sqrt(2)

    def outline(self) -> list[Point]:
        """The corners of the walls, counter-clockwise. A goal's sides reach back to the wall."""
        line, post = self.length / 2, self.goal_width / 2
        x, y, cut = self.wall_length / 2, self.wall_width / 2, self.corner_cut
        side = [(line, post + _POST_WIDTH), (x, post + _POST_WIDTH)] if self.has_lines else []
        quarter = [(line + self.goal_depth, post), (line, post), *side, (x, y - cut), (x - cut, y)]
        half = quarter + [(-x, y) for x, y in reversed(quarter)]
        return list(dict.fromkeys(half + [(-x, -y) for x, y in half]))

    def walls(self) -> tuple[tuple[Point, Point], ...]:
        return _walls_of(self)

    def is_goal_back(self, wall: tuple[Point, Point]) -> int:
        """+1 or −1 for the back wall of the goal at that end of x, and else 0."""
        (x, y0), (_, y1) = wall
        return int(math.copysign(1, x)) if y0 * y1 < 0 else 0

    def neutral_spots(self) -> list[Point]:
        """The centre, then the four in line with the penalty areas' sides, or with the posts."""
        x = max(self.length / 2 - _SPOT_FROM_GOAL_LINE, self.length / 4)
        y = min((self.penalty_width if self.has_areas else self.goal_width) / 2, self.width / 3)
        return [(0.0, 0.0), (x, y), (x, -y), (-x, y), (-x, -y)]

    def room_at(self, x: float, y: float) -> float:
        """The distance to the nearest wall, negative outside the field."""
        inside, distance = False, math.inf
        for (x0, y0), (x1, y1) in self.walls():
            dx, dy = x1 - x0, y1 - y0
            along = min(max(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy), 0.0), 1.0)
            distance = min(distance, math.hypot(x - x0 - along * dx, y - y0 - along * dy))
            inside ^= (y0 > y) != (y1 > y) and x < x0 + (y - y0) * dx / dy
        return distance if inside else -distance

    def pulled_inside(self, x: float, y: float, radius: float) -> Point:
        """A place near (x, y) where a circle is clear of the walls."""
        reach_x = self.length / 2 + max(self.goal_depth, self.outer_area) - radius
        reach_y = self.wall_width / 2 - radius
        x, y = min(max(x, -reach_x), reach_x), min(max(y, -reach_y), reach_y)
        while (lack := radius - self.room_at(x, y)) > 0 and abs(x) > lack:
            x -= math.copysign(max(lack, 1e-4), x)
        return x, y


@lru_cache(maxsize=8)
def _walls_of(field: Field) -> tuple[tuple[Point, Point], ...]:
    corners = field.outline()
    return tuple(zip(corners, [*corners[1:], corners[0]], strict=True))
