"""The look of every Matplotlib figure."""

import io
import warnings
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure

INK, MUTED, RULE = "#1f2933", "#66727f", "#b8c0c8"
COLOURS = ("#1f6fd0", "#e06c0a", "#12946a", "#a545c4", "#d1364a", "#8f7d00")
ACCENT = COLOURS[0]


def new_figure(width: int, height: int) -> "Figure":
    """Its size is in the page's pixels."""
    from matplotlib.figure import Figure
    from matplotlib.layout_engine import ConstrainedLayoutEngine

    layout = ConstrainedLayoutEngine(w_pad=0.12, h_pad=0.1)
    return Figure(figsize=(width / 100, height / 100), facecolor="white", layout=layout)


def png_of(figure: "Figure", dpi: int = 150) -> bytes:
    from matplotlib.text import Text

    for axes in figure.axes:
        axes.tick_params(colors=RULE, labelcolor=INK)
        for side, spine in axes.spines.items():
            spine.set(color=RULE, visible=spine.get_visible() and side not in ("top", "right"))
    for text in figure.findobj(Text):
        text.set_parse_math(False)  # a $ in a file's name is no formula
    picture = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # of letters that the font lacks
        figure.savefig(picture, format="png", dpi=dpi)
    return picture.getvalue()
