"""Models that were pickled by a release must load and answer as they did then.

Each file in `stored/` is a list of (model, method, arguments, result), written by that release.
"""

import pickle
from pathlib import Path

import numpy as np
import pytest


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("release", ["0.1.0"])
def test_a_stored_model_answers_as_it_did(release):
    calls = pickle.loads((Path(__file__).parent / "stored" / f"{release}.pickle").read_bytes())
    assert len(calls) == 6
    for model, method, arguments, expected in calls:
        found = getattr(model, method)(*arguments)
        if isinstance(expected, list):
            assert dict(found) == pytest.approx(dict(expected), abs=1e-6)
        else:
            np.testing.assert_allclose(found, expected, rtol=1e-4)
        assert type(model).__name__ in repr(model)
