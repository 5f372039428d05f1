"""Drawing that several chapters share."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from softmaxbook.book.figures import BLUE, GREY, INK, PALETTE, RED, SIGNED, panel

Numbers = NDArray[np.floating]
Labels = NDArray[np.integer]
Curve = Callable[[Numbers], Numbers]
Point = tuple[float, float]
MARKERS = "o^sDvP*X"


def scatter_classes(
    axes: Axes, points: Numbers, labels: Labels, names: Sequence[str], area: float = 14
) -> None:
    """Draw points in the plane, with a colour and a shape for each class."""
    for label, name in enumerate(names):
        style = {"color": PALETTE[label], "marker": MARKERS[label], "markersize": area**0.5}
        axes.plot(*points[labels == label].T, linestyle="", label=name, markeredgewidth=0, **style)


def over_plane(axes: Axes, function: Curve, steps: int = 200) -> tuple[Numbers, Numbers, Numbers]:
    """Evaluate `function` on a grid that fills the axes, ready for `contour`."""
    across, up = np.meshgrid(
        *(np.linspace(*ends, steps) for ends in (axes.get_xlim(), axes.get_ylim()))
    )
    return across, up, function(np.c_[across.ravel(), up.ravel()]).reshape(across.shape)


def shade_boundary(axes: Axes, score: Curve) -> None:
    """Draw the curve where `score` is 0, and tint each side in the colour of its class."""
    grid = over_plane(axes, score)
    axes.contourf(*grid, levels=[-np.inf, 0, np.inf], colors=[BLUE, RED], alpha=0.08)
    axes.contour(*grid, levels=[0], colors=INK, linewidths=1.5)


def heat_map(axes: Axes, values: Numbers, limit: float, digits: int = 2) -> None:
    """Draw a small matrix with its numbers, red above 0 and blue below, counting from 1."""
    rows, columns = (np.arange(1, length + 1) for length in values.shape)
    axes.pcolormesh(columns, rows, values, cmap=SIGNED, vmin=-limit, vmax=limit)
    axes.set(xticks=columns, yticks=rows, ylim=(len(rows) + 0.5, 0.5), aspect="equal")
    for (row, column), value in np.ndenumerate(values):
        shown = f"{value:z.{digits}f}".replace("-", "−")
        axes.text(column + 1, row + 1, shown, ha="center", va="center")


def diagram(width: float, height: float) -> Axes:
    """Return blank axes whose coordinates are inches."""
    axes = panel(size=(width, height))
    axes.set(xlim=(0, width), ylim=(0, height))
    axes.set_axis_off()
    return axes


def box(axes: Axes, centre: Point, words: str, colour: str = GREY, shape: str = "round") -> None:
    """Put `words` in a frame: "round", "square" or "circle"."""
    frame = {"boxstyle": f"{shape},pad=0.4", "facecolor": "white", "edgecolor": colour, "lw": 1.4}
    axes.text(*centre, words, ha="center", va="center", bbox=frame)


def arrow(axes: Axes, start: Point, end: Point, colour: str = INK) -> None:
    """Draw an arrow between two points."""
    axes.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": colour, "lw": 1.2})
