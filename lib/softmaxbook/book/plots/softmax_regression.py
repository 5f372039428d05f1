"""Figures for "Softmax regression"."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from softmaxbook.book.figures import BLUE, GREY, INK, NARROW, PALETTE, RED, WIDE, panel
from softmaxbook.book.plots.common import Curve, Labels, Numbers, Point, over_plane, scatter_classes


def classes(
    points: Numbers,
    labels: Labels,
    features: tuple[str, str],
    names: Sequence[str],
    title: str = "",
    star: Point | None = None,
) -> Axes:
    """Classes in the plane, with one point starred."""
    axes = panel(*features, title, NARROW if title else WIDE)
    scatter_classes(axes, points, labels, names)
    if star is not None:
        axes.plot(*star, "*", color="white", markeredgecolor=INK, markersize=14, zorder=3)
    axes.legend(loc="upper left", handletextpad=0, markerscale=1.5, frameon=True, framealpha=0.9)
    return axes


def regions(
    points: Numbers,
    labels: Labels,
    probabilities: Curve,
    features: tuple[str, str],
    names: Sequence[str],
    title: str = "",
    star: Point | None = None,
) -> Axes:
    """Classes in the plane, the borders between them, and a tint for each level of probability."""
    axes = classes(points, labels, features, names, title, star)
    for label, colour in enumerate(PALETTE[: len(names)]):
        _shade_class(axes, probabilities, label, colour)
    return axes


def _shade_class(axes: Axes, probabilities: Curve, label: int, colour: str) -> None:
    def lead(grid: Numbers) -> Numbers:
        logs = np.log(probabilities(grid))
        return logs[:, label] - np.delete(logs, label, axis=1).max(axis=1)

    tints = [to_rgba(colour, alpha) for alpha in (0.1, 0.2, 0.32)]
    chance = over_plane(axes, lambda grid: probabilities(grid)[:, label], steps=80)
    axes.contourf(*chance, levels=[0.5, 0.7, 0.9, 1.1], colors=tints)
    axes.contour(*over_plane(axes, lead, steps=80), levels=[0], colors=INK, linewidths=1)


def valley(cost: Callable[[Numbers], float], best: Numbers, title: str, flat: bool = False) -> Axes:
    """Contours of a cost in two weights, with its minimum: a point or, if `flat`, a line."""
    axes = panel("weight θ₁ of class 1", "weight θ₂ of class 2", title, NARROW)
    axes.set(xlim=(-7, 3), ylim=(-3, 7), aspect="equal")
    grid = over_plane(axes, lambda pairs: np.array([cost(pair) for pair in pairs]), steps=50)
    heights = cost(best) + np.array([-1, 1, 3, 8, 20, 50])
    tints = [to_rgba(BLUE, alpha) for alpha in (0.6, 0.45, 0.3, 0.18, 0.08)]
    axes.contourf(*grid, levels=heights, colors=tints)
    axes.axline((0, 0), slope=-1, color=INK, linestyle=":", linewidth=1.2)
    if flat:
        axes.axline((best[0], best[1]), slope=1, color=RED)
    else:
        axes.plot(*best, "o", color=RED)
    return axes


def eigenvalues(spectra: Sequence[Numbers], names: Sequence[str]) -> Axes:
    """Each Hessian's eigenvalues in order, on a scale that is logarithmic except next to 0."""
    axes = panel(ylabel="eigenvalue")
    axes.set_yscale("symlog", linthresh=0.01, linscale=0.7)
    axes.axhline(0, color=GREY, linewidth=0.7)
    for place, spectrum in enumerate(spectra):
        across = place + np.linspace(-0.32, 0.32, len(spectrum))
        axes.scatter(across, spectrum, color=np.where(spectrum < 1e-9, RED, BLUE), s=26, zorder=3)
    axes.set_xticks(range(len(spectra)), names)
    axes.set_ylim(-0.005, 3000)
    return axes


def regularisation_path(
    decays: Numbers, weights: Numbers, names: Sequence[str], features: Sequence[str]
) -> Axes:
    """Each weight against the decay, with a colour for its class and dashes for its feature."""
    axes = panel("weight decay λ", "weight", size=NARROW)
    for label, name in enumerate(names):
        axes.semilogx(decays, weights[:, label, 0], color=PALETTE[label], label=name)
        axes.semilogx(decays, weights[:, label, 1], "--", color=PALETTE[label])
    dashes = [
        axes.plot([], style, color=INK, label=name)[0]
        for name, style in zip(features, ["-", "--"], strict=True)
    ]
    axes.add_artist(axes.legend(handles=dashes, loc="lower right"))
    axes.legend(handles=axes.lines[: 2 * len(names) : 2], loc="upper right")
    return axes


def validation_curves(decays: Numbers, training: Numbers, held_out: Numbers, best: float) -> Axes:
    """The mean loss on the training and the held-out examples, against the decay."""
    axes = panel("weight decay λ", "mean loss", size=NARROW)
    axes.loglog(decays, held_out, "o-", color=INK, markersize=3, label="held out")
    axes.loglog(decays, training, "--", color=GREY, label="training")
    axes.axvline(best, color=INK, linestyle=":", linewidth=1.2)
    axes.set_yticks([0.1, 0.2, 0.5, 1], ["0.1", "0.2", "0.5", "1"])
    axes.legend(loc="lower right")
    return axes


def tag_probabilities(models: Mapping[str, Numbers], tags: Sequence[str], title: str) -> Axes:
    """Two models' probabilities for each tag, side by side."""
    axes, places = panel(ylabel="probability", title=title, size=NARROW), np.arange(len(tags))
    for offset, (name, chances) in zip([-0.2, 0.2], models.items(), strict=True):
        axes.bar_label(axes.bar(places + offset, chances, 0.38, label=name), fmt="%.2f", fontsize=8)
    axes.set_xticks(places, tags)
    axes.set(ylim=(0, 1.3), yticks=[0, 0.5, 1])
    axes.legend(loc="upper center", ncols=2, handlelength=1, columnspacing=1, borderaxespad=0)
    return axes
