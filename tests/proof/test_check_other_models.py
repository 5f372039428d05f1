"""The checker on models that the book does not derive."""

import pytest

from softmaxbook.proof.checking import check
from tests.proof.claims import coursework, losses, regressions
from tests.proof.search.oracle import arguments


@pytest.mark.parametrize(
    "case", losses.CLAIMS + regressions.CLAIMS + coursework.CLAIMS, ids=lambda case: case.name
)
def test_other_models(case):
    verdict = check(*arguments(case), given=case.given, time_limit=120).verdict
    assert verdict == ("proved" if case.truth else "refuted")
