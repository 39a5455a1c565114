"""The white lines: the boundary and the penalty areas. Each line is part of what it encloses."""

from kinebench.core.jit.kernels import kernel
from kinebench.core.jit.structs import Struct
from kinebench.soccer.physics.scalars import length
from kinebench.soccer.pitch.field import LINE_WIDTH, Field


class Markings(Struct):
    has_boundary: bool
    has_areas: bool
    half_length: float
    half_width: float
    area_front: float  # the |x| of the areas' front lines
    area_half_width: float
    area_radius: float


def draw_markings(markings: Markings, field: Field) -> None:
    markings.has_boundary, markings.has_areas = field.has_lines, field.has_areas
    markings.half_length, markings.half_width = field.length / 2, field.width / 2
    markings.area_front = field.length / 2 - field.penalty_depth
    markings.area_half_width = field.penalty_width / 2
    markings.area_radius = field.penalty_corner


@kernel
def depth_in_area(markings: Markings, x: float, y: float) -> float:
    """How far a point is inside the nearer penalty area, which reaches back into its goal."""
    radius = markings.area_radius
    past_front = markings.area_front + radius - abs(x)
    past_side = abs(y) - markings.area_half_width + radius
    beyond = length(max(past_front, 0.0), max(past_side, 0.0))
    return radius - beyond - min(max(past_front, past_side), 0.0)


@kernel
def depth_in_line(markings: Markings, x: float, y: float) -> float:
    """How far a point is inside the nearest white line, and negative on the carpet."""
    inside = min(markings.half_length - abs(x), markings.half_width - abs(y))
    depth = min(inside, LINE_WIDTH - inside) if markings.has_boundary else -1.0
    if markings.has_areas:
        in_area = min(depth_in_area(markings, x, y), inside)
        depth = max(depth, min(in_area, LINE_WIDTH - in_area))
    return depth
