"""Figures for "The softmax, and three ways to see it"."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap

from softmaxbook.book.figures import (
    BLUE,
    GREEN,
    GREY,
    INK,
    NARROW,
    PALETTE,
    RED,
    SIGNED,
    canvas_of,
    panel,
)
from softmaxbook.book.plots.common import (
    Labels,
    Numbers,
    arrow,
    box,
    diagram,
    over_plane,
    scatter_classes,
)

CORNERS = np.array([[0.5, 0.75**0.5], [0, 0], [1, 0]])


def layer() -> Axes:
    """Four inputs, three scores and three probabilities, with one class's weights picked out."""
    axes = diagram(4.8, 2.7)
    inputs, classes = np.linspace(2.05, 0.25, 4), np.linspace(1.85, 0.45, 3)
    for row, height in enumerate(classes):
        for start in inputs:
            axes.plot([0.5, 2], [start, height], color=GREY if row else RED, lw=0.7 if row else 1.4)
        box(axes, (2, height), f"$z_{row + 1}$", BLUE, "circle")
        arrow(axes, (2.2, height), (2.9, height))
        arrow(axes, (3.3, height), (4.0, height))
        box(axes, (4.2, height), f"$a_{row + 1}$", GREEN, "circle")
    for row, height in enumerate(inputs):
        box(axes, (0.5, height), f"$x_{row + 1}$", INK, "circle")
    axes.fill_between([2.9, 3.3], 0.15, 2.15, color=GREEN, alpha=0.15)
    axes.text(3.1, 1.15, "softmax", rotation=90, ha="center", va="center")
    axes.text(1.25, 2.08, "$w_1$", color=RED)
    for place, role in (0.5, "inputs"), (2, "scores"), (4.2, "probabilities"):
        axes.text(place, 2.45, role, ha="center")
    return axes


def simplex(path: Numbers, point: Numbers) -> Axes:
    """The triangle of all distributions over three classes, with a path and one point on it."""
    axes = panel(size=(3.8, 3.3))
    axes.set(aspect="equal", xlim=(-0.17, 1.17), ylim=(-0.12, 0.98))
    axes.set_axis_off()
    axes.fill(*CORNERS.T, facecolor="none", edgecolor=INK)
    for number, (corner, lift) in enumerate(zip(CORNERS, [0.03, -0.08, -0.08], strict=True), 1):
        axes.text(corner[0], corner[1] + lift, f"all on class {number}", ha="center")
    axes.plot(*CORNERS.mean(axis=0), "+", color=GREY)
    axes.text(0.53, 0.26, "uniform")
    axes.plot(*(path @ CORNERS).T, color=BLUE, lw=1)
    axes.plot(*point @ CORNERS, "o", color=RED, markersize=9)
    return axes


def average_digits(averages: Numbers) -> Axes:
    """Ten rows of pixels, each as an 8 by 8 image."""
    return _ten_images(averages, "Greys", (0, 1), "ink")


def templates(weights: Numbers) -> Axes:
    """Ten rows of weights, each as an 8 by 8 image."""
    largest = float(np.abs(weights).max())
    return _ten_images(weights, SIGNED, (-largest, largest), "weight")


def _ten_images(
    rows: Numbers, colours: Colormap | str, ends: tuple[float, float], meaning: str
) -> Axes:
    axes = panel(size=(NARROW[0], 2.3))
    axes.set(xlim=(0, 44), ylim=(0, 22))
    axes.set_axis_off()
    for digit, row in enumerate(rows):
        left, bottom = 9 * (digit % 5), 11 * (digit < 5)
        place = (left, left + 8, bottom, bottom + 8)
        axes.imshow(row.reshape(8, 8), colours, vmin=ends[0], vmax=ends[1], extent=place)
        axes.text(left + 4, bottom + 8.5, str(digit), ha="center")
    canvas_of(axes).colorbar(axes.images[0], label=meaning, location="bottom", shrink=0.7)
    return axes


def distance_to_hyperplane() -> Axes:
    """A hyperplane, its normal, and the way from a point to its foot."""
    axes = diagram(3.8, 2.2)

    def at(along: float, out: float) -> tuple[float, float]:
        return 0.3 + 0.96 * along + 0.28 * out, 1.15 - 0.28 * along + 0.96 * out

    axes.plot(*zip(at(-0.2, 0), at(3.4, 0), strict=True), color=BLUE)
    arrow(axes, at(0.7, -0.02), at(0.7, 0.8), BLUE)
    axes.plot(*zip(at(2, 0), at(2, 1.3), strict=True), "o--", color=RED, lw=1.2)
    axes.plot(*zip(at(2, 0.15), at(2.15, 0.15), at(2.15, 0), strict=True), color=GREY, lw=0.8)
    labels = {
        "$w_j$": at(0.5, 0.6),
        "$x$": at(2.18, 1.35),
        r"$\bar x$": at(2, -0.2),
        "$d_j$": at(2.17, 0.7),
        "$z_j = 0$": at(3.15, 0.2),
        "$z_j > 0$": at(2.95, 1.1),
        "$z_j < 0$": at(0.7, -0.5),
    }
    for words, place in labels.items():
        axes.text(*place, words, ha="center", va="center", fontsize=11)
    return axes


def _plane(points: Numbers, labels: Labels, names: Sequence[str], title: str) -> Axes:
    axes = panel("alcohol (standardised)", "flavanoids (standardised)", title, (3.4, 3.4))
    axes.set(xlim=(-3.2, 3.2), ylim=(-3.2, 3.2), aspect="equal")
    scatter_classes(axes, points, labels, names, area=9)
    return axes


def hyperplanes(
    points: Numbers, labels: Labels, names: Sequence[str], W: Numbers, b: Numbers
) -> Axes:
    """Each class's line of zero score, with its weight vector standing on it."""
    axes = _plane(points, labels, names, "Where each score is 0")
    for dots in axes.lines:
        dots.set_alpha(0.35)
    for weights, bias, colour in zip(W.T, b, PALETTE, strict=False):
        foot = -bias * weights / (weights @ weights)
        axes.axline(tuple(foot), (foot[0] - weights[1], foot[1] + weights[0]), color=colour, lw=1.2)
        tip = foot + 2.6 * weights / np.linalg.norm(W, axis=0).max()
        axes.annotate(
            "", tip, foot, arrowprops={"arrowstyle": "-|>", "color": colour, "shrinkA": 0, "lw": 2}
        )
    return axes


def regions(points: Numbers, labels: Labels, names: Sequence[str], W: Numbers, b: Numbers) -> Axes:
    """The part of the plane where each class has the largest score."""
    axes = _plane(points, labels, names, "Where each score is largest")
    winners = over_plane(axes, lambda grid: np.argmax(grid @ W + b, axis=1), steps=500)
    axes.contourf(*winners, levels=[-0.5, 0.5, 1.5, 2.5], colors=PALETTE[:3], alpha=0.13)
    axes.contour(*winners, levels=[0.5, 1.5], colors=GREY, linewidths=0.8)
    axes.legend(loc="lower right", handletextpad=0, markerscale=2, labelspacing=0.1, borderpad=0)
    return axes


def confidences(largest: Mapping[str, Numbers]) -> Axes:
    """A histogram of the largest probability, for each kind of image."""
    axes = panel("largest probability", "share of images", size=(NARROW[0] + 0.8, NARROW[1]))
    for (name, values), dashes in zip(largest.items(), ["-", "--", ":"], strict=True):
        counts, edges = np.histogram(values, np.linspace(0.1, 1, 10))
        axes.stairs(counts / len(values), edges, label=name, linestyle=dashes, linewidth=1.8)
    axes.legend(loc="upper left")
    return axes
