import pytest

from softmaxbook.book.data.ratings import WORDSIM, rated_pairs, records


@pytest.mark.parametrize(
    ("name", "lines", "fields"),
    [(WORDSIM, 353, 3), ("simlex999.txt", 999, 3), ("questions-words.txt", 19_544, 4)],
)
def test_every_record_is_read_and_nothing_else(name, lines, fields):
    assert list(map(len, records(name))) == [fields] * lines


def test_a_pair_needs_both_its_words_in_lower_case():
    assert rated_pairs(WORDSIM, {"jerusalem", "israel", "cat"}) == [("jerusalem", "israel", 8.46)]
