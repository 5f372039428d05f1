"""Figures for "Reading a fit, and when there is none"."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.stats import norm
from sklearn import metrics

from softmaxbook.book.figures import BLUE, GREEN, GREY, INK, NARROW, PURPLE, RED, SKY, panel
from softmaxbook.book.plots.common import Curve, Labels, Numbers, scatter_classes

# Separated data fitted with no penalty, with weight decay, and with Firth's correction.
CURES = (INK, "-"), (GREEN, "--"), (PURPLE, "-.")


def method_effect(old: Curve, new: Curve, marked: Sequence[float]) -> Axes:
    """The chance of improving under each method, with the gap drawn at each marked GPA."""
    axes, gpa = panel("grade point average (GPA)", "chance of improving"), np.linspace(2, 4, 100)
    axes.plot(gpa, new(gpa), color=RED, label="new method")
    axes.plot(gpa, old(gpa), "--", color=BLUE, label="old method")
    at = np.array(marked)
    axes.vlines(at, old(at), new(at), color=GREY, linewidth=1.2)
    axes.set(ylim=(0, 1))
    axes.legend(loc="upper left")
    return axes


def refits(estimates: Numbers, truth: float, error: float, feature: str, title: str) -> Axes:
    """A histogram of estimates, under the bell curve that the standard error predicts.

    The last bar also holds the estimates that lie beyond it.
    """
    axes = panel(f"fitted coefficient of {feature}", "density", title, NARROW)
    low, high = truth - 4 * error, truth + 7 * error
    bins, grid = np.linspace(low, high, 34).tolist(), np.linspace(low, high, 300)
    axes.hist(np.clip(estimates, low, high), bins, density=True, color=SKY, label="refits")
    axes.plot(grid, norm.pdf(grid, truth, error), color=INK, label="predicted")
    axes.legend(loc="upper right")
    return axes


def growth(slopes: Mapping[str, Numbers]) -> Axes:
    """The slope after each of Newton's steps."""
    axes = panel("Newton step", "slope θ₁", size=NARROW)
    for (name, slope), (colour, dashes) in zip(slopes.items(), CURES, strict=False):
        axes.plot(slope, dashes, color=colour, marker="o", markersize=3, label=name)
    axes.locator_params("x", integer=True)
    axes.legend(loc="upper left")
    return axes


def cures(sizes: Numbers, malignant: Labels, curves: Mapping[str, Curve]) -> Axes:
    """Three fits to tumours that a threshold separates."""
    axes, grid = panel("tumour size (cm)", "prediction", size=NARROW), np.linspace(0, 5, 400)
    for (name, curve), (colour, dashes) in zip(curves.items(), CURES, strict=True):
        axes.plot(grid, curve(grid), dashes, color=colour, label=name)
    axes.legend(loc="upper left", borderaxespad=0.2, handlelength=1.8)
    scatter_classes(axes, np.c_[sizes, malignant], malignant, ["benign", "malignant"], area=30)
    return axes


def flagged(predictions: Numbers, labels: Labels, threshold: float) -> Axes:
    """Each class's predictions, one above the axis and one below, cut in four by a threshold."""
    axes = panel("prediction h (log scale)", "share of each class")
    edges = np.geomspace(0.01, 1, 33)
    counts = metrics.confusion_matrix(labels, predictions >= threshold)
    classes = (
        (0, -1, BLUE, "others", "rightly passed", "false alarms"),
        (1, 1, RED, "frequent\npatients", "missed", "found"),
    )
    for label, sign, colour, name, *outcomes in classes:
        shares = np.histogram(predictions[labels == label], edges)[0] / np.sum(labels == label)
        axes.stairs(sign * shares, edges, fill=True, color=colour, alpha=0.75)
        axes.text(0.0034, sign * 0.05, name, color=colour, va="center")
        for side, count, outcome in zip((-1, 1), counts[label], outcomes, strict=True):
            align = "left" if side > 0 else "right"
            place = threshold * 1.07**side, sign * 0.21
            axes.text(*place, f"{count:,}\n{outcome}", color=colour, ha=align, va="center")
    axes.axvline(threshold, color=INK, linewidth=1.4)
    axes.set(xscale="log", xlim=(0.003, 2.6), ylim=(-0.26, 0.26))
    axes.set_xticks([0.01, 0.03, 0.1, 0.3, 1], ["0.01", "0.03", "0.1", "0.3", "1"])
    axes.set_yticks([-0.2, -0.1, 0, 0.1, 0.2], ["20%", "10%", "0", "10%", "20%"])
    axes.minorticks_off()
    return axes


def roc(predictions: Numbers, labels: Labels, threshold: float) -> Axes:
    """Recall against the rate of false alarms, with a dot at one threshold."""
    axes = panel("false-alarm rate", "recall", "ROC curve", NARROW)
    alarms, recall, thresholds = metrics.roc_curve(labels, predictions, drop_intermediate=False)
    _trade_off(axes, alarms, recall, np.sum(thresholds >= threshold) - 1, (0, 1), threshold)
    axes.legend(loc="lower right")
    return axes


def precision_recall(predictions: Numbers, labels: Labels, threshold: float) -> Axes:
    """Precision against recall, with a dot at one threshold."""
    axes = panel("recall", "precision", "Precision-recall curve", NARROW)
    precision, recall, thresholds = metrics.precision_recall_curve(labels, predictions)
    chance = labels.mean(), labels.mean()
    # The last point stands for flagging nobody, where there is no precision.
    _trade_off(axes, recall[:-1], precision[:-1], np.sum(thresholds < threshold), chance, threshold)
    axes.legend(loc="upper right")
    return axes


def _trade_off(
    axes: Axes,
    across: Numbers,
    up: Numbers,
    chosen: np.integer,
    chance: tuple[float, float],
    threshold: float,
) -> None:
    axes.plot(across, up, linewidth=1.4, label="the model")
    axes.plot((0, 1), chance, "--", color=GREY, linewidth=1.2, label="guessing")
    axes.plot(across[chosen], up[chosen], "o", color=RED, label=f"threshold {threshold:g}")
    axes.set(xlim=(-0.02, 1.02), ylim=(0, 1.02))


def reliability(groups: pd.DataFrame, title: str, largest: float) -> Axes:
    """Each group's observed share against its mean prediction, and the band that chance allows."""
    axes = panel("mean prediction", "observed share of 1s", title, NARROW)
    axes.plot((0, largest), (0, largest), "--", color=GREY, linewidth=1.2, label="calibrated")
    predicted, margin = groups["predicted"], 2 * groups["error"]
    axes.vlines(
        predicted, predicted - margin, predicted + margin, color=SKY, lw=4, label="± 2 s.e."
    )
    axes.plot(predicted, groups["observed"], "o", color=INK, markersize=4.5, label="observed")
    ticks = np.linspace(0, largest, 5)
    axes.set(xlim=(0, largest), ylim=(0, largest), xticks=ticks, yticks=ticks)
    axes.legend(loc="upper left")
    return axes
