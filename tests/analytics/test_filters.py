import pytest
from pydantic import ValidationError

from tests.web.events import HOSTILE, corpus_of, rated
from topicstars.analytics.facets import facets
from topicstars.analytics.figures.profiles import overview
from topicstars.analytics.figures.ranking import ItemQuery, list_items
from topicstars.analytics.figures.sides import Question
from topicstars.analytics.listing import ReviewQuery, list_reviews
from topicstars.errors import Refusal

REVIEWS = {
    "a": {"stars": 1, "metadata": {"app": {"release": "8.117"}, "tags": ["tv", "ads"]}},
    "b": {"stars": 9, "stars_max": 10, "language": "de", "metadata": {"app": {"release": 8.117}}},
    "c": {"stars": 0, "item_id": HOSTILE, "metadata": {"paid": True, HOSTILE: HOSTILE}},
    "d": {"created_at": "2025-01-31T23:30:00-02:00", "metadata": {"paid": False, "tags": []}},
    "e": {"created_at": None, "status": "skipped", "language": None},
}


@pytest.fixture(scope="module")
def corpus():
    return corpus_of([rated(key) | fields for key, fields in REVIEWS.items()])


@pytest.mark.parametrize(
    ("wanted", "expected"),
    [
        ({"item": "", "metadata.paid": ""}, "abcde"),
        ({"since": "2025-02-01"}, "d"),
        ({"until": "2025-01-31"}, "abc"),
        ({"item": HOSTILE}, "c"),
        ({"item": "nowhere"}, ""),
        ({"language": "DE"}, "b"),
        ({"reviewer_stars": [1]}, "ac"),
        ({"reviewer_stars": [4, 5]}, "b"),
        ({"metadata.app.release": "8.117"}, "ab"),
        ({"metadata.app.release": "8.117", "metadata.tags": "ads"}, "a"),
        ({"metadata.paid": "false"}, "d"),
        ({f"metadata.{HOSTILE}": HOSTILE}, "c"),
        ({"without.reviewer_stars": "1"}, "bde"),
        ({"without.metadata.paid": "true", "without.language": "de"}, "ade"),
    ],
)
def test_the_overview_the_items_and_the_list_all_take_the_one_filter(corpus, wanted, expected):
    listed = corpus.answer(list_reviews, ReviewQuery(**wanted))
    items = corpus.answer(list_items, ItemQuery(**wanted)).items
    coverage = corpus.answer(overview, Question(**wanted)).coverage

    assert "".join(sorted(review["review_id"] for review in listed.reviews)) == expected
    assert listed.total == sum(row.reviews for row in items) == coverage.reviews == len(expected)


@pytest.mark.parametrize(
    "wanted", [{"source": "app"}, {"source": ""}, {"since": "2025-02-01", "until": "2025-01-01"}]
)
def test_an_unknown_parameter_or_a_backward_period_is_an_error(wanted):
    with pytest.raises(ValidationError):
        Question(**wanted)


@pytest.mark.parametrize(
    ("asked", "field"),
    [
        ({"metadata.relaese": "8"}, "metadata.relaese"),
        ({"without.colour": "red"}, "without.colour"),
        ({"by": "colour", "segment": "red"}, "by"),
        ({"by": "item"}, "by"),
        ({"by": "reviewer_stars", "segment": "six"}, "segment"),
        ({"by": "item", "segment": "flat", "against": "flat"}, "against"),
        ({"after": "2025-01-05", "after_until": "2025-01-01"}, "after_until"),
        ({"since": "2025-01-10", "before": "2024-01-01", "after": "2025-01-15"}, "since"),
    ],
)
def test_a_senseless_question_names_the_field_at_fault(corpus, asked, field):
    with pytest.raises(Refusal) as refusal:
        corpus.answer(overview, Question(**asked))

    assert refusal.value.field == field


def test_the_form_offers_every_field_but_only_values_that_recur(corpus):
    offered = corpus.answer(facets)

    assert offered.metadata == {HOSTILE: [], "app.release": ["8.117"], "paid": [], "tags": []}
    assert offered.languages == ["de", "en"]
