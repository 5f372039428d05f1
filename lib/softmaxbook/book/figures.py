"""The book's figures: one style, and panels that carry a caption and alt text."""

import io
from collections.abc import Sequence
from typing import cast

import matplotlib as mpl
from cycler import cycler
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from softmaxbook.book.page import say

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, RED, GREEN, ORANGE = "#0072b2", "#d55e00", "#009e73", "#e69f00"
PURPLE, SKY, GREY, INK = "#cc79a7", "#56b4e9", "#8a8a8a", "#222222"
PALETTE = (BLUE, RED, GREEN, ORANGE, PURPLE, SKY, GREY, INK)
SIGNED = mpl.colors.LinearSegmentedColormap.from_list("signed", [BLUE, "white", RED])

# In inches. Two narrow panels fit side by side, and a wide one is still legible on a phone.
NARROW, WIDE = (3.4, 2.8), (4.8, 3.1)
PIXELS_PER_INCH = 100

mpl.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=PALETTE),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 10,
        "figure.constrained_layout.use": True,
        "font.size": 9.5,
        "legend.fontsize": 9,
        "legend.frameon": False,
        "lines.linewidth": 1.8,
    }
)


def panel(
    xlabel: str = "", ylabel: str = "", title: str = "", size: tuple[float, float] = WIDE
) -> Axes:
    """Return new axes, alone in their figure. Only `figure` and `slider` display them."""
    canvas = Figure(figsize=size, facecolor="white")
    return canvas.add_subplot(xlabel=xlabel, ylabel=ylabel, title=title)


def canvas_of(axes: Axes) -> Figure:
    """Return the figure that holds a panel."""
    return cast(Figure, axes.get_figure(root=True))


def figure(*panels: Axes, caption: str, alt: str | Sequence[str]) -> None:
    """Display panels as one numbered figure.

    The `caption` is Markdown and states the figure's point. `alt` describes each panel.
    """
    descriptions = [alt] if isinstance(alt, str) else alt
    if len(descriptions) != len(panels):
        raise ValueError(f"{len(panels)} panels need as many alt texts, not {len(descriptions)}.")
    for axes, description in zip(panels, descriptions, strict=True):
        canvas = canvas_of(axes)
        width, height = (round(PIXELS_PER_INCH * side) for side in canvas.get_size_inches())
        display(
            {"image/png": _png(canvas), "text/plain": "<figure>"},
            metadata={"image/png": {"width": width, "height": height, "alt": description}},
            raw=True,
        )
    say(caption)


def _png(canvas: Figure) -> bytes:
    """Twice the screen's resolution, in few colours, since the notebook stores it."""
    canvas.set_dpi(2 * PIXELS_PER_INCH)
    # savefig would draw everything twice.
    pixels, size = FigureCanvasAgg(canvas).print_to_buffer()
    picture, png = Image.frombytes("RGBA", size, pixels).convert("RGB"), io.BytesIO()
    picture.quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(png, "png")
    return png.getvalue()
