"""Which review a tombstone's key names, and which edits have no known order."""

from datetime import UTC, datetime

import pytest

from topicstars.errors import InvalidReview
from topicstars.ordering import Arrival, edit_revision, erasure_revision, is_order_unknown
from topicstars_services.stream.tombstones import read_tombstone

MAY, JUNE = (datetime(2026, month, 1, tzinfo=UTC) for month in (5, 6))


@pytest.mark.parametrize(
    ("key", "review_id"),
    [
        (b"c1", "c1"),
        (b"007", "007"),
        (b"{6F9619FF-8B86}", "{6F9619FF-8B86}"),
        (b'"caf\\u00e9"', "café"),
        (b'{"review_id":"c2"}', "c2"),
        (b'{"review_id": 123456789012345678901234}', "123456789012345678901234"),
        (b'{"schema":{"type":"string"},"payload":"c3"}', "c3"),
        (b'{"schema":{"type":"struct"},"payload":{"review_id":4}}', "4"),
        (b"Struct{review_id=c5,x}", "c5,x"),
    ],
)
def test_a_tombstone_erases_the_review_that_its_key_names(key, review_id):
    assert read_tombstone(key, Arrival())["review_id"] == review_id


@pytest.mark.parametrize(
    "key",
    [
        None,
        b'""',
        b'{"id":"c1"}',
        b'["c1"]',
        b"Struct{id=c1}",
        b"Struct{review_id=c1,shop=2}",
        b"\x00\x00\x00\x00\x01\x04c1",
        (7).to_bytes(8),
        "c1".encode("utf-16-le"),
        b"caf\xe9",
    ],
)
def test_a_key_that_names_no_review_is_refused(key):
    with pytest.raises(InvalidReview, match="tombstone's key"):
        read_tombstone(key, Arrival())


@pytest.mark.parametrize(
    ("one", "other", "is_unknown"),
    [
        (edit_revision(Arrival(5_000, 0)), edit_revision(Arrival(5_900, 1)), True),
        (edit_revision(Arrival(5_000, 0), MAY), edit_revision(Arrival(5_000, 1), MAY), True),
        (edit_revision(Arrival(5_000, 0)), edit_revision(Arrival(6_000, 1)), False),
        (edit_revision(Arrival(5_000, 0, 1)), edit_revision(Arrival(5_000, 0, 2)), False),
        (edit_revision(Arrival(5_000, 0), MAY), edit_revision(Arrival(5_000, 1), JUNE), False),
        (edit_revision(Arrival(5_000, 0)), erasure_revision(Arrival(5_000, 1)), False),
    ],
)
def test_only_close_arrivals_on_two_partitions_have_no_known_order(one, other, is_unknown):
    assert is_order_unknown(one, other) == is_order_unknown(other, one) == is_unknown
