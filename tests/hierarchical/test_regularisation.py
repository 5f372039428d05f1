import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from softmaxbook.hierarchical import HierarchicalSoftmaxClassifier
from softmaxbook.hierarchical.regularisation import default_dropout, default_weight_decay


def test_rare_features_get_the_documented_defaults():
    uses = np.array([1, 7, 200])
    assert [default_dropout(dim, uses) for dim in (10, 60, 300)] == [0.1, 0.2, 0.5]
    assert [default_weight_decay(rows, uses) for rows in (3, 20, 1000)] == [0.3, 2, 5]


@given(st.lists(st.integers(1, 10**6), min_size=1), st.integers(1, 500))
def test_more_rows_for_each_feature_never_bring_more(uses, size):
    uses = np.array(uses)
    assert 0.1 <= default_dropout(size, 10 * uses) <= default_dropout(size, uses) <= 0.5
    assert 0 < default_weight_decay(size, 10 * uses) <= default_weight_decay(size, uses) <= 5


def test_features_with_rows_to_spare_get_less():
    uses = np.array([10_000, 10_000])
    assert default_dropout(120, uses) == pytest.approx(0.2)
    assert default_weight_decay(1000, uses) == pytest.approx(0.1)


@pytest.mark.parametrize("name", ["dropout", "weight_decay"])
def test_zero_is_not_taken_for_the_default(counts, labels, name):
    default, without = (
        HierarchicalSoftmaxClassifier(n_jobs=1, random_state=0, **settings).fit(counts, labels)
        for settings in ({}, {name: 0})
    )
    assert without.loss_curve_[-1] < default.loss_curve_[-1]
