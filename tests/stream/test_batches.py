"""Properties of packing, and of finding the records at fault."""

import orjson
from hypothesis import given
from hypothesis import strategies as st

from topicstars_services.kafka.messages import Record, encode, pack, unpack
from topicstars_services.settings import TopicNames
from topicstars_services.stream.failures import attempt

TOPICS = TopicNames()


def record(offset=0, value=b"", topic=TOPICS.raw, partition=0):
    return Record(topic, partition, offset, 0, None, value, ())


@given(st.lists(st.tuples(st.sampled_from("abcdef"), st.text(max_size=5), st.integers(0, 40_000))))
def test_packing_keeps_each_reviews_events_in_order_on_one_partition(drawn):
    events = [{"review_id": id_, "text": text + "\n" * padding} for id_, text, padding in drawn]
    messages = list(pack([encode(TOPICS.cleaned, event) for event in events], partitions=3))
    records = unpack(TOPICS, [record(0, m.value, m.topic, m.partition) for m in messages])
    read = [(r.partition, orjson.loads(r.value)) for r in records]
    for id_ in "abcdef":
        assert [e for _, e in read if e["review_id"] == id_] == [
            event for event in events if event["review_id"] == id_
        ]
        assert len({partition for partition, e in read if e["review_id"] == id_}) <= 1
    assert all(len(message.value) < 100_000 for message in messages)


@given(st.lists(st.integers(0, 5)))
def test_attempt_sets_aside_exactly_the_items_that_fail(numbers):
    batch = [(record(offset), number) for offset, number in enumerate(numbers)]
    results, failures = attempt(lambda items: [60 // item for item in items], batch)
    assert results == [60 // number for number in numbers if number]
    assert [failure.record for failure in failures] == [r for r, number in batch if not number]
