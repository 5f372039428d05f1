"""Figures for "Log loss beside the hinge"."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from softmaxbook.book.figures import GREEN, GREY, INK, NARROW, PURPLE, WIDE, panel
from softmaxbook.book.plots.common import Labels, Numbers, scatter_classes
from softmaxbook.special import log_sigmoid

Fits = Mapping[str, Numbers]
STYLES: dict[str, dict[str, Any]] = {
    "logistic": {"color": GREEN},
    "SVM": {"color": PURPLE, "linestyle": "--"},
}


def losses() -> Axes:
    """The zero-one, hinge and log losses against the margin."""
    axes, margin = panel("margin t·s", "loss"), np.linspace(-3, 3, 601)
    axes.plot(margin, margin <= 0, color=INK, linewidth=1.2, label="zero-one")
    axes.plot(margin, np.maximum(0, 1 - margin), label="hinge", **STYLES["SVM"])
    axes.plot(margin, -log_sigmoid(margin) / np.log(2), color=GREEN, label="log loss in bits")
    axes.plot(margin, -log_sigmoid(margin), ":", color=GREEN, label="log loss in nats")
    axes.legend()
    return axes


def boundaries(
    points: Numbers,
    labels: Labels,
    fits: Fits,
    before: Fits | None = None,
    added: Numbers | None = None,
    copied: Numbers | None = None,
    title: str = "",
) -> Axes:
    """The tumours with each model's boundary, and faintly as it was `before`.

    `added` points are starred and `copied` ones ringed. The SVM's band is that of the first fit.
    """
    axes = panel(
        "mean radius (standardised)",
        "mean texture (standardised)",
        title,
        NARROW if title else WIDE,
    )
    axes.set(xlim=(-1.7 if title else -2.5, 4), ylim=(-2.5, 2.3))
    scatter_classes(axes, points, labels, ["_benign", "_malignant"], area=20)
    if copied is None:
        left, right = (_radii(axes, (before or fits)["SVM"], score) for score in (-1, 1))
        axes.fill_betweenx(axes.get_ylim(), left, right, color=PURPLE, alpha=0.1, linewidth=0)
    else:
        axes.plot(*copied.T, "o", color=INK, fillstyle="none", markersize=8, markeredgewidth=0.6)
    for name, theta in (before or {}).items():
        axes.plot(_radii(axes, theta), axes.get_ylim(), alpha=0.6, linewidth=0.9, **STYLES[name])
    for name, theta in fits.items():
        axes.plot(_radii(axes, theta), axes.get_ylim(), label=name, **STYLES[name])
    if added is not None:
        axes.plot(*np.transpose(added), "*", color=INK, markersize=10, label="added")
    axes.legend(loc="lower right", labelspacing=0.1, borderpad=0)
    return axes


def _radii(axes: Axes, theta: Numbers, score: float = 0) -> Numbers:
    """Where the line of one score meets the bottom and the top of the axes."""
    radii: Numbers = (score - theta[0] - theta[2] * np.array(axes.get_ylim())) / theta[1]
    return radii


def predicted_moves(margins: Numbers, actual: Numbers, predicted: Numbers) -> Axes:
    """How far one added example moves the logistic fit, by refitting and by the formula."""
    axes = panel("margin of the added example", "distance that θ moves")
    axes.semilogy(margins, predicted, color=GREY, label="one Newton step")
    axes.semilogy(margins, actual, "o", color=GREEN, markersize=4, label="refitted")
    axes.legend()
    return axes


def dragged(distances: Numbers, curves: Mapping[str, Sequence[float]], measure: str) -> Axes:
    """One measure of each model against the distance of a mislabelled point."""
    axes = panel("bad point's radius (standardised)", measure, size=NARROW)
    for name, curve in curves.items():
        axes.plot(distances, curve, label=name, **STYLES[name])
    axes.legend()
    return axes
