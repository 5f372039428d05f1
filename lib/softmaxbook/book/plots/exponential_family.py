"""Figures for "The exponential family and the recipe"."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from softmaxbook.book.figures import BLUE, GREEN, GREY, INK, NARROW, RED, SKY, panel
from softmaxbook.book.plots.common import Curve, Numbers, arrow, box, diagram

FAMILY_STYLES = {"Gaussian": (BLUE, "--"), "Bernoulli": (GREEN, "-"), "Poisson": (RED, "-")}


def visit_shares(visits: NDArray[np.integer], model: Numbers | None = None, last: int = 15) -> Axes:
    """The share of records with each count, under a model's. The last bar holds all beyond it."""
    axes, counts = panel("visits in a year", "share of the records"), np.arange(last + 1)
    shares = np.bincount(np.minimum(visits, last)) / len(visits)
    axes.bar(counts, shares, color=SKY, label="observed")
    if model is not None:
        axes.plot(counts, [*model[:last], model[last:].sum()], "o-", color=RED, label="Poisson")
        axes.legend(loc="upper right")
    axes.set_xticks(counts[::5], [*map(str, counts[:-1:5]), f"{last}+"])
    axes.yaxis.set_major_formatter("{x:.0%}")
    return axes


def loaded_die(log_partition: Curve, eta: float, slope: float, probabilities: Numbers) -> Axes:
    """A die's log-partition with its tangent at `eta`, and the faces' probabilities there."""
    axes, grid = panel("natural parameter η", "A(η)"), np.linspace(-2.5, 2.5, 101)
    axes.set(xlim=(-2.5, 2.5), ylim=(-4, 16), yticks=[0, 5, 10, 15])
    axes.plot(grid, log_partition(grid), color=INK)
    height, reach = log_partition(np.array([eta]))[0], np.array([-0.9, 0, 0.9])
    axes.plot(eta + reach, height + slope * reach, "o-", color=RED, markevery=[1], linewidth=1.3)
    bars = axes.inset_axes((0.19, 0.58, 0.34, 0.38))
    faces = np.arange(1, len(probabilities) + 1)
    bars.bar(faces, probabilities, color=BLUE)
    bars.axvline(slope, color=RED, linewidth=1.3)
    bars.set(xticks=faces, yticks=[0, 0.5, 1], ylim=(0, 1), xlabel="face", ylabel="probability")
    return axes


def recipe() -> Axes:
    """From the features to the prediction through one of three families, and on to the gradient."""
    axes = diagram(4.8, 2.7)
    for place, role in (0.35, "features"), (1.3, "natural\nparameter"), (4.25, "prediction"):
        axes.text(place, 2.05, role, ha="center")
    box(axes, (0.35, 1.7), "$x$", INK)
    box(axes, (1.3, 1.7), r"$\eta = \theta^\top x$", INK)
    box(axes, (4.25, 1.7), r"$h = A'(\eta)$", INK)
    arrow(axes, (0.5, 1.7), (0.93, 1.7))
    responses = {"Gaussian": r"\eta", "Bernoulli": r"\sigma(\eta)", "Poisson": r"e^\eta"}
    for rise, (name, response) in zip([0.55, 0, -0.55], responses.items(), strict=True):
        colour, _ = FAMILY_STYLES[name]
        box(axes, (2.75, 1.7 + rise), f"{name}: ${response}$", colour)
        arrow(axes, (1.68, 1.7 + rise / 6), (2.17, 1.7 + rise), colour)
        arrow(axes, (3.33, 1.7 + rise), (3.83, 1.7 + rise / 6), colour)
    box(axes, (4.25, 0.4), "error\n$h - T(y)$")
    box(axes, (1.3, 0.4), "gradient\n$(h - T(y))\\,x$")
    arrow(axes, (4.25, 1.52), (4.25, 0.65), GREY)
    arrow(axes, (3.87, 0.4), (1.8, 0.4), GREY)
    arrow(axes, (1.3, 0.65), (1.3, 1.52), GREY)
    axes.text(4.18, 1.0, "label $y$", ha="right")
    axes.text(2.8, 0.47, "times the features", ha="center")
    axes.text(1.23, 1.0, r"update $\theta$", ha="right")
    return axes


def fitted_means(
    ratings: Numbers, labels: Numbers, fits: Mapping[str, Curve], measure: str, band: float = 5
) -> Axes:
    """The mean label in each band of disease ratings, under the named families' predictions."""
    axes = panel("chronic-disease rating", measure, size=NARROW)
    _, bands, counts = np.unique(ratings // band, return_inverse=True, return_counts=True)
    across, up = (np.bincount(bands, values) / counts for values in (ratings, labels))
    axes.scatter(across, up, s=4 + np.sqrt(counts), color=GREY, linewidths=0)
    grid = np.linspace(0, ratings.max(), 100)
    for name, curve in fits.items():
        colour, dashes = FAMILY_STYLES[name]
        axes.plot(grid, curve(grid), dashes, color=colour, label=name)
    axes.set_ylim(bottom=0)
    axes.legend(loc="best")
    return axes
