"""A picture's pixels, and drawing on them."""

import math
from collections.abc import Callable, Sequence
from functools import wraps
from itertools import pairwise
from operator import index
from typing import Any, Self

import numpy as np

from kinebench.camera.picture.colours import Format, Pixels, converted, packed, unpacked
from kinebench.camera.picture.machine_code import kernels
from kinebench.camera.picture.view import View
from kinebench.camera.unsupported import StandIn
from kinebench.core.live import Label

Colour = int | Sequence[int] | None

_FAR = 1 << 20  # pixels; a kernel's arithmetic is safe within it
_MAX_PIXELS = 1 << 23
_MAX_LABELS = 100
_ELLIPSE_SIDES = 48


def _placed(count: int) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """A method's first numbers may come in one sequence, and must be whole."""

    def decorate(method: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(method)
        def call(self: object, *given: Any, **named: Any) -> Any:
            if given and hasattr(given[0], "__len__"):
                given = (*given[0], *given[1:])
            return method(self, *map(index, given[:count]), *given[count:], **named)

        return call

    return decorate


class Canvas(StandIn):
    """Like OpenMV 4, its methods take no notice of keywords that they do not know."""

    def __init__(self, width: int, height: int, pixel_format: Format) -> None:
        if not (width > 0 and height > 0 and width * height <= _MAX_PIXELS):
            raise ValueError(f"an image cannot be {width} by {height} pixels")
        self._width, self._format = index(width), pixel_format
        self._pixels: Pixels = np.zeros(width * height, np.uint16)
        self._view: View | None = None  # of a frame that may not be wholly painted
        self._drawn: set[int] = set()  # the values that the script has put on such a frame
        self._labels: list[Label] = []

    def width(self) -> int:
        return self._width

    def height(self) -> int:
        return len(self._pixels) // self._width

    def format(self) -> Format:
        return self._format

    def size(self) -> int:
        return len(self._pixels) * self._format.white.bit_length() // 8

    @_placed(2)
    def get_pixel(self, x: int, y: int, rgbtuple: bool | None = None, **_: object) -> Any:
        if not (0 <= x < self._width and 0 <= y < self.height()):
            return None
        value = int(self._painted()[y * self._width + x])
        if self._format == Format.RGB565 if rgbtuple is None else rgbtuple:
            return unpacked(converted(value, self._format, Format.RGB565))
        return value

    @_placed(2)
    def set_pixel(self, x: int, y: int, color: Colour = None, **_: object) -> Self:
        return self._fill(x, y, x + 1, y + 1, self._ink(color))

    def clear(self, **_: object) -> Self:
        self._view = None
        self._pixels.fill(0)
        return self

    @_placed(4)
    def draw_line(
        self,
        x0: int,
        y0: int,
        x1: int,
        y1: int,
        color: Colour = None,
        thickness: int = 1,
        **_: object,
    ) -> Self:
        if (thickness := index(thickness)) > 0:
            numbers = map(_near, (x0, y0, x1, y1, thickness))
            kernels().draw_segment(self._pixels, self._width, *numbers, self._ink(color))
        return self

    @_placed(4)
    def draw_rectangle(
        self,
        x: int,
        y: int,
        w: int,
        h: int,
        color: Colour = None,
        thickness: int = 1,
        fill: bool = False,
        **_: object,
    ) -> Self:
        value = self._ink(color)
        if fill:
            return self._fill(x, y, x + w, y + h, value)
        if thickness > 0:
            left, top = x - thickness // 2, y - thickness // 2
            right, bottom = left + w - 1 + thickness, top + h - 1 + thickness
            self._fill(left, top, right, top + thickness, value)
            self._fill(left, bottom - thickness, right, bottom, value)
            self._fill(left, top, left + thickness, bottom, value)
            self._fill(right - thickness, top, right, bottom, value)
        return self

    @_placed(3)
    def draw_circle(
        self,
        x: int,
        y: int,
        radius: int,
        color: Colour = None,
        thickness: int = 1,
        fill: bool = False,
        **_: object,
    ) -> Self:
        if radius >= 0 and (fill or thickness > 0):
            inner = 0 if fill else radius - (thickness - 1) // 2
            self._ring(x, y, inner, radius + max(thickness, 0) // 2, self._ink(color))
        return self

    @_placed(2)
    def draw_cross(
        self, x: int, y: int, color: Colour = None, size: int = 5, thickness: int = 1, **_: object
    ) -> Self:
        value, left, top = self._ink(color), x - thickness // 2, y - thickness // 2
        self._fill(x - size, top, x + size + 1, top + thickness, value)
        return self._fill(left, y - size, left + thickness, y + size + 1, value)

    @_placed(4)
    def draw_arrow(
        self,
        x0: int,
        y0: int,
        x1: int,
        y1: int,
        color: Colour = None,
        size: int = 10,
        thickness: int = 1,
        **_: object,
    ) -> Self:
        scale = size / (math.hypot(x1 - x0, y1 - y0) or 1)
        dx, dy = scale * (x1 - x0), scale * (y1 - y0)
        barbs = [(round(x1 - dx - side * dy), round(y1 - dy + side * dx)) for side in (0.5, -0.5)]
        for x, y in ((x0, y0), *barbs):
            self.draw_line(x, y, x1, y1, color, thickness)
        return self

    def draw_edges(
        self,
        corners: Sequence[Sequence[int]],
        color: Colour = None,
        size: int = 0,
        thickness: int = 1,
        fill: bool = False,
        **_: object,
    ) -> Self:
        for start, end in pairwise([*corners, corners[0]]):
            self.draw_line(*start, *end, color, thickness)
            if size >= 1:
                self.draw_circle(*start, size, color, thickness, fill)
        return self

    def draw_keypoints(
        self,
        keypoints: Sequence[Sequence[int]],
        color: Colour = None,
        size: int = 10,
        thickness: int = 1,
        fill: bool = False,
        **_: object,
    ) -> Self:
        """Each is x, y and degrees: a circle with a line from its centre."""
        for x, y, degrees in keypoints:
            turn = math.radians(degrees)
            dx, dy = int(size * math.cos(turn)), int(size * math.sin(turn))
            self.draw_line(x, y, x + dx, y + dy, color, thickness)
            self.draw_circle(x, y, (size - 2) // 2, color, thickness, fill)
        return self

    @_placed(5)
    def draw_ellipse(
        self,
        x: int,
        y: int,
        a: int,
        b: int,
        rotation: int,
        color: Colour = None,
        thickness: int = 1,
        fill: bool = False,
        **_: object,
    ) -> Self:
        turn = np.exp(1j * math.radians(rotation))
        if fill:
            rows, columns = np.ogrid[: self.height(), : self._width]
            z, value = (columns - x + 1j * (rows - y)) / turn, self._ink(color)
            self._grid[np.hypot(z.real / (abs(a) + 0.5), z.imag / (abs(b) + 0.5)) <= 1] = value
            return self
        angles = np.linspace(0, math.tau, _ELLIPSE_SIDES, endpoint=False)
        rim = turn * (a * np.cos(angles) + 1j * b * np.sin(angles))
        return self.draw_edges(
            [(x + round(z.real), y + round(z.imag)) for z in rim], color, 0, thickness
        )

    @_placed(2)
    def draw_string(
        self,
        x: int,
        y: int,
        text: str,
        color: Colour = None,
        scale: float = 1,
        *_: object,
        **__: object,
    ) -> Self:
        """The page shows the text over the picture. It is not in the pixels."""
        if not isinstance(text, str):
            raise TypeError(f"draw_string takes text, not {type(text).__name__}. Use str()")
        if len(self._labels) < _MAX_LABELS:
            value = converted(self._value_of(color), self._format, Format.RGB565)
            self._labels.append(
                Label(_near(x), _near(y), text[:200], unpacked(value), float(scale))
            )
        return self

    def mask_circle(self, *circle: Any, **_: object) -> Self:
        """All that is outside it turns black."""
        width, height = self._width, self.height()
        whole = (width // 2, height // 2, min(width, height) // 2)
        x, y, radius = map(index, circle[0] if len(circle) == 1 else circle or whole)
        return self._ring(x, y, radius + 1, _FAR, self._ink(0))

    def mask_rectangle(self, *rectangle: Any, **_: object) -> Self:
        """All that is outside it turns black."""
        width, height, black = self._width, self.height(), self._ink(0)
        middle = (width // 4, height // 4, width // 2, height // 2)
        x, y, w, h = map(index, rectangle[0] if len(rectangle) == 1 else rectangle or middle)
        self._fill(0, 0, width, y, black)._fill(0, y + h, width, height, black)
        return self._fill(0, 0, x, height, black)._fill(x + w, 0, width, height, black)

    @property
    def _grid(self) -> Pixels:
        return self._pixels.reshape(-1, self._width)

    def _painted(self) -> Pixels:
        if self._view:
            self._view.paint()
        return self._pixels

    def _value_of(self, color: Any) -> int:
        if color is None:
            return self._format.white
        if not hasattr(color, "__len__"):
            return index(color) & self._format.white
        red, green, blue = color
        if not 0 <= red | green | blue <= 255:
            red, green, blue = (min(max(each, 0), 255) for each in color)
        return int(converted(packed(red, green, blue), Format.RGB565, self._format))

    def _ink(self, color: Colour) -> int:
        """The value to draw with."""
        value = self._value_of(color)
        if self._view and value not in self._drawn:
            self._drawn.add(value)
            if value == self._view.carpet:  # the view would take it for a pixel yet to be painted
                self._view.paint()
        return value

    def _fill(self, left: int, top: int, right: int, bottom: int, value: int) -> Self:
        if right > 0 and bottom > 0:
            self._grid[top if top > 0 else 0 : bottom, left if left > 0 else 0 : right] = value
        return self

    def _ring(self, x: int, y: int, inner: int, outer: int, value: int) -> Self:
        numbers = (_near(index(each)) for each in (x, y, inner, outer))
        kernels().draw_ring(self._pixels, self._width, *numbers, value)
        return self


def _near(number: int) -> int:
    return number if -_FAR <= number <= _FAR else _FAR if number > 0 else -_FAR
