"""The picture's kernels, compiled."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from kinebench.camera.picture import raster, regions, render
from kinebench.core.jit.kernels import compiled


class Kernels(NamedTuple):
    paint_foreground: Callable[..., None]
    paint_background: Callable[..., None]
    find_regions: Callable[..., int]
    draw_ring: Callable[..., None]
    draw_segment: Callable[..., None]
    blur: Callable[..., None]


@cache
def kernels() -> Kernels:
    """They check neither types nor bounds, so their callers must."""
    view = (render.Scene, render.Columns, np.float32, np.int32, np.uint16)
    search = (np.uint16, int, np.bool_, np.bool_, np.int64, np.float64, np.int64)
    make = partial(compiled, part="the camera")
    return Kernels(
        make(render.paint_foreground, *view, np.int64),
        make(render.paint_background, *view),
        make(regions.find_regions, *search, *[int] * 9),
        make(raster.draw_ring, np.uint16, *[int] * 6),
        make(raster.draw_segment, np.uint16, *[int] * 7),
        make(raster.blur, np.uint16, int, int, int, np.uint16),
    )
