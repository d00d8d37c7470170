"""Reads what earlier releases stored. Never edit a fixture: add a folder for each model format."""

import gzip
from datetime import UTC, datetime
from pathlib import Path

import orjson
import safetensors.numpy
from bson import json_util

FIXTURES = Path(__file__).with_name("fixtures")


def read_messages(folder):
    """By topic, each message's key and value."""
    return {
        topic: [(m["key"] and m["key"].encode(), m["value"].encode()) for m in found]
        for topic, found in orjson.loads((folder / "messages.json").read_bytes()).items()
    }


def restore(site, folder):
    collections = json_util.loads(gzip.decompress((folder / "database.json.gz").read_bytes()))
    for name, documents in collections.items():
        site.database[name].insert_many(documents)
    # Whatever this machine's clock says, the deployment ran before now.
    past = datetime(2020, 1, 1, tzinfo=UTC)
    site.database.reviews.update_many({}, {"$set": {"changed_at": past}})
    site.database.models.update_many({}, {"$set": {"created_at": past}})
    return site


def manifest_of(raw):
    return orjson.loads(safetensors.numpy.load(raw)["manifest.json"].tobytes())


def in_shape_of(earlier, value):
    """A JSON value, less the fields that the earlier one lacks."""
    if isinstance(earlier, dict):
        return {name: in_shape_of(part, value[name]) for name, part in earlier.items()}
    if isinstance(earlier, list):
        return [in_shape_of(*pair) for pair in zip(earlier, value, strict=True)]
    return value
