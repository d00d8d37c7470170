"""A metadata filter gives the same reviews, whether or not a column of tags can answer it."""

from itertools import count

from tests.web.events import corpus_of, rated
from topicstars.analytics.entries import digest
from topicstars.analytics.listing import ReviewQuery, list_reviews


def test_lists_values_that_share_a_tag_and_fields_past_the_last_column_are_told_apart():
    twin = next(f"v{n}" for n in count() if (digest(f"v{n}") - digest("app")) % 2**15 == 0)
    many = {f"field{n}": "x" for n in range(14)}
    described = [
        {"source": "app", "plan": "free", "labels": "a"},
        {"source": twin, "plan": "paid", "labels": ["a", "b"]},
        {"source": "web", "plan": "free", "labels": "a", **many},
        {},
    ]
    events = [rated(str(n), host=1) | {"metadata": each} for n, each in enumerate(described)]
    corpus = corpus_of(events)

    def listed(parameter, value):
        found = corpus.answer(list_reviews, ReviewQuery(**{parameter: value}, topic="host"))
        return "".join(sorted(review["review_id"] for review in found.reviews))

    with corpus.store:
        assert [listed("metadata.source", each) for each in ("app", twin, "web")] == ["0", "1", "2"]
        assert [listed("metadata.plan", each) for each in ("free", "none")] == ["02", ""]
        assert listed("without.metadata.plan", "free") == "13"
        assert [listed("metadata.labels", each) for each in "ab"] == ["012", "1"]
        assert {listed(f"metadata.{field}", "x") for field in many} == {"2"}
