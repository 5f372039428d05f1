"""Figures for "From a line to a probability"."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from softmaxbook.book.figures import GREEN, GREY, INK, NARROW, WIDE, panel
from softmaxbook.book.plots.common import Curve, Labels, Numbers, scatter_classes, shade_boundary
from softmaxbook.special import sigmoid


def tumour_fits(
    sizes: Numbers,
    malignant: Labels,
    *,
    line: Curve | None = None,
    logistic: Curve | None = None,
    title: str = "",
    largest: float = 17,
) -> Axes:
    """Tumours by size, under a fitted line, a logistic fit or both.

    Each fit is marked where it is 0.5, and a tumour that it gets wrong is ringed.
    """
    axes = panel("tumour size (cm)", "label and prediction", title, NARROW if title else WIDE)
    axes.set(xlim=(0, largest), ylim=(-0.3, 1.4), yticks=[0, 0.5, 1])
    axes.locator_params("x", steps=[1, 2, 5, 10])
    axes.axhline(0.5, color=GREY, linewidth=0.7)
    grid = np.linspace(0, largest, 2000)
    for name, curve, colour in ("line", line, INK), ("logistic", logistic, GREEN):
        if curve is not None:
            axes.plot(grid, curve(grid), color=colour, label=name)
            axes.axvline(grid[np.argmax(curve(grid) >= 0.5)], color=colour, linestyle=":", lw=1.2)
            wrong = (curve(sizes) >= 0.5) != malignant
            axes.plot(sizes[wrong], malignant[wrong], "o", color=colour, fillstyle="none", ms=13)
    scatter_classes(axes, np.c_[sizes, malignant], malignant, ["benign", "malignant"], area=40)
    axes.legend(loc="lower right")
    return axes


def sigmoid_curve() -> Axes:
    """The sigmoid and its slope."""
    axes, z = panel("score z", "value"), np.linspace(-7, 7, 300)
    for height in 0, 0.5, 1:
        axes.axhline(height, color=GREY, linewidth=0.6)
    axes.plot(z, sigmoid(z), label="σ(z)")
    axes.plot(z, sigmoid(z) * sigmoid(-z), linestyle="--", label="its slope")
    axes.set(yticks=[0, 0.25, 0.5, 0.75, 1])
    axes.legend(loc=(0.05, 0.68))
    return axes


def boundary(
    points: Numbers,
    labels: Labels,
    score: Curve,
    features: tuple[str, str],
    classes: Sequence[str],
    title: str = "",
) -> Axes:
    """Two classes in the plane, and the curve where `score` is 0."""
    axes = panel(*features, title, NARROW if title else WIDE)
    scatter_classes(axes, points, labels, classes)
    shade_boundary(axes, score)
    axes.legend(loc="upper left" if title else "upper right", handletextpad=0, markerscale=1.5)
    return axes
