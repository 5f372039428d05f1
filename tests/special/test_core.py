"""The formulas that the book prints are the code that runs, and they import lightly."""

import subprocess
import sys

import numpy as np
import pytest

from softmaxbook import special
from softmaxbook.special import core


@pytest.mark.parametrize("rows", [2, 20_000])
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("sigmoid", "z"),
        ("log_sigmoid", "z"),
        ("softmax", "z"),
        ("log_softmax", "z"),
        ("logsumexp", "z"),
        ("cross_entropy", "z labels"),
        ("cross_entropy_with_gradient", "z labels"),
        ("soft_cross_entropy", "z p"),
        ("soft_cross_entropy_with_gradient", "z p"),
        ("entropy", "p"),
        ("kl_divergence", "p q"),
    ],
)
def test_a_change_to_the_core_changes_the_public_result(monkeypatch, name, arguments, rows):
    if name in ("sigmoid", "log_sigmoid", "entropy", "kl_divergence"):
        rows = max(rows, 1400)  # Up to 4,096 entries, these are left to SciPy.
    row = {"z": [1.0, 2.0, 4.0], "p": [0.5, 0.25, 0.25], "q": [0.125, 0.125, 0.75], "labels": 1}
    arrays = [np.array([row[argument]] * rows) for argument in arguments.split()]
    public, formula = getattr(special, name.removeprefix("soft_")), getattr(core, name)

    def parts(result):
        return result if isinstance(result, tuple) else (result,)

    def doubled(*arrays):
        result = formula(*arrays)
        return tuple(2 * part for part in result) if isinstance(result, tuple) else 2 * result

    before = parts(public(*arrays))
    monkeypatch.setattr(core, name, doubled)
    for old, new in zip(before, parts(public(*arrays)), strict=True):
        assert old.all()
        assert np.array_equal(new, 2 * old)


def test_importing_loads_no_heavy_package():
    script = "import sys, softmaxbook.special, softmaxbook.layers; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "softmaxbook.special" in loaded
    assert not {"sympy", "matplotlib", "sklearn", "numba", "pandas", "scipy"} & set(loaded)
