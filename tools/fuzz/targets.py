"""Each target makes one input, and takes it as far as the product would.

It may end in a result or in a TopicstarsError. Anything else is a fault.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import bson
import numpy as np
import safetensors.numpy
from aiokafka.record.default_records import DefaultRecordBatchBuilder

from tools.fuzz.mutations import damage_bytes, damage_value
from tools.fuzz.review_files import review_files
from topicstars import exact_json, stages
from topicstars.errors import InvalidReview
from topicstars.model import Model, _checksum
from topicstars.seeds import load_seeds
from topicstars.topic import Topic
from topicstars_services.kafka.batches import Batches
from topicstars_services.kafka.clients import MAX_REQUEST_BYTES
from topicstars_services.kafka.messages import Record, decode, encode
from topicstars_services.store.document import content_of, read_review
from topicstars_services.stream import intake
from topicstars_services.stream.dead_letters import DeadLetter, write_letter
from topicstars_services.stream.failures import Failure

_REVIEW = {
    "review_id": "r1",
    "item_id": 7,
    "text": "Great <b>location</b> &amp; view, but a filthy bathroom &#33; 5/10.",
    "created_at": "2026-05-01T09:30:00+02:00",
    "updated_at": "2026-05-02",
    "stars": 4.5,
    "stars_max": 10,
    "metadata": {"order": 12, "tags": ["app", {"paid": True}]},
    "deleted": False,
}
_KEYS = (b"r1", b'"r1"', b'{"schema":{},"payload":{"review_id":1}}', b"Struct{review_id=r1}")
_TOPICS_FILE = (
    b'location: [walk, "the station"]\nhost:\n  - staff\n  - reply # quick\nvalue: a, b\n'
)
_MODEL = Model(
    "paper",
    "paper",
    (Topic("T1", "Host", ("host",), (0.5,)), Topic("T2", "Staff", seeds=("a",), merged_into="T1")),
    {"weights": np.ones((2, 3), np.float32)},
    {"words": ["host"]},
    quality={"coherence": 0.1},
).to_bytes()


def records(chance: Random) -> None:
    review = damage_value(chance, _REVIEW)
    value = json.dumps(review).encode()
    _take_in(value=damage_bytes(chance, value) if chance.random() < 0.5 else value)


def keys(chance: Random) -> None:
    _take_in(key=damage_bytes(chance, chance.choice(_KEYS)), value=None)


def headers(chance: Random) -> None:
    """Any bytes as a header's name or value, and any timestamp, in a batch as Kafka sends it."""
    name = damage_bytes(chance, b"topicstars-arrival") if chance.random() < 0.5 else None
    arrival = damage_bytes(chance, b"1798763521677:1:20")
    stand_in = "\0" * len(name) if name is not None else "topicstars-arrival"
    value, timestamp = json.dumps(_REVIEW).encode(), chance.choice((-2, 0, 10**12, 2**62))
    builder = DefaultRecordBatchBuilder(2, 0, 0, -1, -1, 0, 10**8)
    for offset, listed in enumerate([[], [(stand_in, arrival)], []]):
        builder.append(offset, timestamp, None, value, listed)
    raw = bytes(builder.build())
    start = raw.index(stand_in.encode(), raw.index(value, raw.index(value) + 1) + len(value))
    if name:
        raw = raw[:start] + name + raw[start + len(name) :]
    found = {message.offset: message for message in Batches(raw).next_batch()}
    assert [message.value for message in found.values()] == [value] * 3
    assert _take_in(value=value, headers=found[1].headers, timestamp=found[1].timestamp)


def topics_files(chance: Random) -> None:
    with TemporaryDirectory() as folder:
        path = Path(folder, "topics.yaml")
        path.write_bytes(damage_bytes(chance, _TOPICS_FILE))
        # What is accepted must fit in a model file.
        exact_json.dumps(load_seeds(path))


def model_files(chance: Random) -> None:
    """Half are damaged by chance, and half have a wrong manifest under the right checksum."""
    if chance.random() < 0.5:
        raw = damage_bytes(chance, _MODEL)
    else:
        arrays = safetensors.numpy.load(_MODEL)
        del arrays["sha256"]
        manifest = damage_value(chance, json.loads(arrays["manifest.json"].tobytes()))
        arrays["manifest.json"] = np.frombuffer(json.dumps(manifest).encode(), np.uint8)
        raw = safetensors.numpy.save(
            arrays | {"sha256": np.frombuffer(_checksum(arrays), np.uint8)}
        )
    model = Model.from_bytes(raw)
    assert model.reported_as.keys() <= model.names.keys()
    assert all(isinstance(name, str) for name in model.names.values())


def _take_in(key=None, value=None, headers=(), timestamp=0) -> bool:
    """Whether the record becomes a document, which holds it exactly. Else it is a dead letter."""
    record = Record("raw", 0, 0, timestamp, key, value, headers)
    with suppress(InvalidReview):
        review = intake.read_review(record)
        sent = encode("cleaned", stages.clean([review])[0])
        stored = bson.encode(content_of(decode(record._replace(value=sent.value))))
        assert read_review(bson.decode(stored), review["project"]) == review
        return True
    letter = write_letter("cleaner", Failure(record, InvalidReview("refused"))).model_dump_json()
    assert len(letter) < MAX_REQUEST_BYTES
    DeadLetter.model_validate_json(letter)
    return False


TARGETS: dict[str, Callable[[Random], None]] = {
    target.__name__: target
    for target in (records, keys, headers, topics_files, model_files, review_files)
}
