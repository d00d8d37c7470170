import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicstars.errors import InvalidReview
from topicstars.intake import decode_review, parse_review
from topicstars.ordering import Arrival, edit_revision, erasure_revision, sequence

arrivals = st.builds(
    Arrival, st.integers(0, 4 * 10**12), st.integers(0, 999), st.integers(0, 2**62)
)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=4,
)
FIELDS = ["item_id", "created_at", "updated_at", "stars", "stars_max", "metadata", "deleted"]


def record(**fields):
    return orjson.dumps({"review_id": "r1", "text": "Secret words", **fields})


def nested(levels):
    return {"a": nested(levels - 1)} if levels else 1


def test_ids_become_strings_and_dates_utc():
    raw = record(review_id=2**62 + 1, item_id=7, created_at="2026-05-01T01:30:00+02:00")
    review = decode_review(raw, Arrival())
    assert (review["review_id"], review["item_id"]) == ("4611686018427387905", "7")
    assert review["created_at"] == "2026-04-30T23:30:00Z"
    assert decode_review(record(), Arrival(time_ms=10**12))["created_at"] is None


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b'{"text": "Secret words', "not JSON"),
        (b'["Secret words"]', "not list"),
        (b'{"review_id": 1}', "text: Field required"),
        (record(review_id=True), "review_id"),
        (record(created_at="Secret day"), "ISO 8601"),
        (record(text="Secret" * 20_000), "100000 characters"),
        (record(metadata={"a": "Secret" * 70_000}), "the limit is 400,000"),
        (record(metadata=nested(33)), "more than 32 levels"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_record_is_explained_and_never_quoted(raw, cause):
    with pytest.raises(InvalidReview, match=cause) as refusal:
        decode_review(raw, Arrival())
    assert "Secret" not in str(refusal.value)


@given(st.dictionaries(st.sampled_from(FIELDS), values, max_size=2))
def test_any_json_is_refused_or_becomes_a_review_that_json_can_hold(fields):
    try:
        review = decode_review(record(**fields), Arrival())
    except InvalidReview as refusal:
        assert str(refusal).partition(":")[0] in fields
    else:
        assert orjson.loads(orjson.dumps(review)) == review


def test_an_erasure_keeps_nothing_but_the_id():
    marker = decode_review(
        record(deleted=True, item_id="Secret", metadata={"Secret": 1}), Arrival()
    )
    assert (marker["review_id"], marker["deleted"]) == ("r1", True)
    assert "Secret" not in str(marker)


@given(arrivals, arrivals, st.integers(0, 10**6), st.integers(0, 10**6))
def test_sequences_sort_by_arrival_and_then_by_activation(first, second, one, other):
    keys = [(a.time_ms, a.partition, a.offset, n) for a, n in ((first, one), (second, other))]
    left, right = sequence(edit_revision(first), one), sequence(edit_revision(second), other)
    assert (left < right, len(left)) == (keys[0] < keys[1], len(right))


@given(arrivals, arrivals, st.datetimes(), st.datetimes())
def test_updated_at_outranks_arrival_and_an_erasure_outranks_both(first, second, one, other):
    left, right = (
        parse_review({"review_id": 1, "text": "", "updated_at": at.isoformat()}, arrival)[
            "revision"
        ]
        for at, arrival in ((one, first), (other, second))
    )
    assert one == other or (left < right) == (one < other)
    assert erasure_revision(first) > max(left, right)
