"""What `find_blobs` gives, and how it merges blobs, as in OpenMV 4.5.9."""

import math
from collections.abc import Callable, Iterator
from copy import copy
from typing import Any

import numpy as np

from kinebench.camera.picture.regions import CORNER_COUNT, CORNERS, COSINES, SINES, angle_of
from kinebench.camera.unsupported import StandIn

Point = tuple[int, int]
Line = tuple[int, int, int, int]

_FIELDS = "x y w h pixels cx cy rotation code count perimeter roundness".split()  # noqa: SIM905


class Blob(StandIn):
    _VALUES = _FIELDS  # for `watch`
    _count = 1
    _absorbed: tuple["Blob", ...] = ()
    _sums: tuple[Any, ...] = ()

    def __init__(self, row: list[float], code: int) -> None:
        x, y, w, h, pixels, self._cx, self._cy, self._rotation, perimeter, self._roundness = row[
            :CORNERS
        ]
        self._x, self._y, self._w, self._h = int(x), int(y), int(w), int(h)
        self._pixels, self._perimeter, self._code, self._row = (
            int(pixels),
            int(perimeter),
            code,
            row,
        )

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return tuple(getattr(self, f"_{name}") for name in _FIELDS[index])
        return getattr(self, _FIELDS[index])()

    def __repr__(self) -> str:
        values = (f"{x:f}" if isinstance(x, float) else x for x in map(self.__getitem__, range(12)))
        return "{" + ", ".join(map('"{}":{}'.format, _FIELDS, values)) + "}"

    def x(self) -> int:
        return self._x

    def y(self) -> int:
        return self._y

    def w(self) -> int:
        return self._w

    def h(self) -> int:
        return self._h

    def rect(self) -> Line:
        return self._x, self._y, self._w, self._h

    def pixels(self) -> int:
        return self._pixels

    def cx(self) -> int:
        return round(self._cx)

    def cy(self) -> int:
        return round(self._cy)

    def cxf(self) -> float:
        return self._cx

    def cyf(self) -> float:
        return self._cy

    def rotation(self) -> float:
        return self._rotation

    rotation_rad = rotation

    def rotation_deg(self) -> int:
        return int(np.float32(math.degrees(self._rotation)))

    def code(self) -> int:
        return self._code

    def count(self) -> int:
        return self._count

    def perimeter(self) -> int:
        return self._perimeter

    def roundness(self) -> float:
        return self._roundness

    def elongation(self) -> float:
        return 1 - self._roundness

    def area(self) -> int:
        return self._w * self._h

    def density(self) -> float:
        return self._pixels / self.area()

    def compactness(self) -> float:
        return 4 * math.pi * self._pixels / self._perimeter**2

    def solidity(self) -> float:
        area = sum(x0 * y1 - y0 * x1 for (x0, y0), (x1, y1) in _sides(self.min_corners())) / 2
        return min(self._pixels / area, 1.0) if area else 0.0

    def convexity(self) -> float:
        return min(sum(math.dist(*x) for x in _sides(self.min_corners())) / self._perimeter, 1.0)

    def corners(self) -> tuple[Point, ...]:
        return tuple(self._outline()[:: CORNER_COUNT // 4])

    def min_corners(self) -> tuple[Point, ...]:
        """Those of the smallest rectangle that lies along a side of the outline."""
        outline, choices = self._outline(), []
        for pivot, (x, y) in _sides(outline):
            angle = angle_of(y - pivot[1], x - pivot[0])
            xs, ys = zip(*(_turned(each, -angle, pivot) for each in outline), strict=True)
            left, top, right, bottom = min(xs), min(ys), max(xs), max(ys)
            box = (left, top), (right, top), (right, bottom), (left, bottom)
            choices.append(((right - left + 1) * (bottom - top + 1), box, angle, pivot))
        _, box, angle, pivot = min(choices, key=lambda each: each[0])
        return tuple(_turned(each, angle, pivot) for each in box)

    def major_axis_line(self) -> Line:
        return max(self._axes(), key=_length)

    def minor_axis_line(self) -> Line:
        return min(reversed(self._axes()), key=_length)

    def enclosing_circle(self) -> tuple[int, int, int]:
        corners = self.min_corners()
        centre = _middle(*corners)
        return *centre, round(max(math.dist(centre, each) for each in corners))

    def enclosed_ellipse(self) -> tuple[int, ...]:
        centre, (first, second) = _middle(*self.min_corners()), self._axes()
        radii = (min(math.dist(centre, x[:2]), math.dist(centre, x[2:])) for x in (first, second))
        x0, y0, x1, y1 = major = max(first, second, key=_length)
        angle = angle_of(y0 - y1, x0 - x1) + (0 if major is first else math.pi / 2)
        return *centre, *map(int, radii), int(math.degrees(angle))

    def _axes(self) -> tuple[Line, Line]:
        a, b, c, d = (_middle(*side) for side in _sides(self.min_corners()))
        return (*a, *c), (*b, *d)

    def _outline(self) -> list[Point]:
        values = [int(each) for each in self._row[CORNERS:]]
        outline = list(zip(values[::2], values[1::2], strict=True))
        for other in self._absorbed:
            for i, ((x, y), (its_x, its_y)) in enumerate(
                zip(outline, other._outline(), strict=True)
            ):
                # OpenMV weighs the other's y by the cosine too.
                if its_x * COSINES[i] + its_y * COSINES[i] < x * COSINES[i] + y * SINES[i]:
                    outline[i] = its_x, its_y
        return outline

    def _weighted(self) -> tuple[Any, ...]:
        """The sums that merging averages. A centroid has 32 bits, which decides how it rounds."""
        if self._sums:
            return self._sums
        weight, count, angle = np.float32(self._pixels), self._pixels, self._rotation
        shape = math.cos(angle) * count, math.sin(angle) * count, self._roundness * count
        return np.float32(self._cx) * weight, np.float32(self._cy) * weight, *shape

    def _joined(self, other: "Blob") -> "Blob":
        both = copy(self)
        both._x, both._y = min(self._x, other._x), min(self._y, other._y)
        both._w = max(self._x + self._w, other._x + other._w) - both._x
        both._h = max(self._y + self._h, other._y + other._h) - both._y
        both._pixels += other._pixels
        both._perimeter += other._perimeter
        both._count += other._count
        both._code |= other._code
        both._absorbed += (other,)
        both._sums = tuple(a + b for a, b in zip(self._weighted(), other._weighted(), strict=True))
        x, y, cos, sin, roundness = both._sums
        weight = np.float32(both._pixels)
        both._cx, both._cy = float(x / weight), float(y / weight)
        both._rotation, both._roundness = angle_of(sin, cos), roundness / both._pixels
        return both

    def __copy__(self) -> "Blob":
        twin = Blob.__new__(Blob)
        vars(twin).update(vars(self))
        return twin


def merged(
    blobs: list[Blob], margin: int, may_merge: Callable[[Blob, Blob], object] | None
) -> list[Blob]:
    """Each blob takes in the later ones that it overlaps, again and again until none does."""
    while True:
        waiting, result = blobs, []
        while waiting:
            blob, apart = waiting[0], []
            for other in waiting[1:]:
                if _overlap(blob, other, margin) and (not may_merge or may_merge(blob, other)):
                    blob = blob._joined(other)
                else:
                    apart.append(other)
            result.append(blob)
            waiting = apart
        if len(result) == len(blobs):
            return result
        blobs = result


def _overlap(blob: Blob, other: Blob, margin: int) -> bool:
    x, y = other._x - margin, other._y - margin
    return (
        x < blob._x + blob._w
        and y < blob._y + blob._h
        and blob._x < x + max(other._w + 2 * margin, 0)
        and blob._y < y + max(other._h + 2 * margin, 0)
    )


def _sides(corners: tuple[Point, ...] | list[Point]) -> Iterator[tuple[Point, Point]]:
    return zip(corners, [*corners[1:], corners[0]], strict=True)


def _middle(*points: Point) -> Point:
    xs, ys = zip(*points, strict=True)
    return int(sum(xs) / len(points)), int(sum(ys) / len(points))


def _length(line: Line) -> float:
    return math.dist(line[:2], line[2:])


def _turned(point: Point, angle: float, pivot: Point) -> Point:
    """The result is cut to whole numbers, so the floats have 32 bits, as on the camera."""
    x, y, angle = point[0] - pivot[0], point[1] - pivot[1], float(np.float32(angle))
    cos, sin = np.float32(math.cos(angle)), np.float32(math.sin(angle))
    return int(x * cos - y * sin + pivot[0]), int(x * sin + y * cos + pivot[1])
