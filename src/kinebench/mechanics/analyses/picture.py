"""The frame of every analysis's picture: its size, its title and its caption."""

import textwrap
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING

from kinebench.core.plot_style import INK, MUTED, png_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.text import Text

# The page shows a picture about 500 px wide. Text of 10 points is then 12.6 px high.
WIDTH, HEIGHT, DPI = 1100, 1000, 200
HEADER = 165  # in pixels, as is the margin
_MARGIN = 24
_CAPTION_LETTERS = 70  # in a line
_LONGEST_NAME = 14
_SMALLEST_TITLE = 10


def picture_of(title: str, caption: str, draw: Callable[["Figure"], None]) -> bytes:
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    layout = ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.06, rect=(0, 0, 1, 1 - HEADER / HEIGHT))
    figure = Figure((WIDTH / DPI, HEIGHT / DPI), DPI, facecolor="white", layout=layout)
    draw(figure)

    def write(line: str, down: int, **style: object) -> None:
        text = figure.text(_MARGIN / WIDTH, 1 - down / HEIGHT, line, parse_math=False)
        text.set(**style)
        with warnings.catch_warnings(action="ignore"):  # of letters that the font lacks
            _fit(text)

    write(" ".join(title.split()), 56, size=13, weight="bold", color=INK)
    lines = textwrap.wrap(caption, _CAPTION_LETTERS, max_lines=2, placeholder="…")
    for down, line in zip((104, 141), lines, strict=False):
        write(line, down, size=10, color=MUTED)
    return png_of(figure, DPI)


def short(name: str) -> str:
    """A coordinate's name, cut to leave room for what it labels."""
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


def _fit(text: "Text") -> None:
    """A line that is too long gets smaller, and then loses its end."""
    while (share := (WIDTH - 2 * _MARGIN) / text.get_window_extent().width) < 1:
        size, line = float(text.get_fontsize()), text.get_text()
        if size > _SMALLEST_TITLE:
            text.set_fontsize(size - 1)
        else:
            text.set_text(f"{line[: int(len(line) * share) - 1]}…")
