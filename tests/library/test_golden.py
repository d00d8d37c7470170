"""A version id determines its ratings. See `reading/recipe.py` before you change a result."""

from dataclasses import replace
from hashlib import sha256

import orjson
import pytest

from tools.golden import GOLDEN, TOLERANCE, golden_model, result
from tools.harness.comparing import agree
from topicstars import Model
from topicstars.reading.networks import WEIGHTS
from topicstars.reading.recipe import READER


def test_the_recorded_version_gives_the_recorded_results():
    golden, model = orjson.loads(GOLDEN.read_bytes()), golden_model()
    assert model.version == golden["version"], "a new version: run `python -m tools.golden`"
    assert len(golden["cases"]) > 30
    for case in golden["cases"]:
        now = result(case["text"], model)
        assert agree(now["result"], case["result"], TOLERANCE), (now, case)


def test_models_name_the_weights_that_ship_and_those_fit_the_package():
    weights = b"".join(path.read_bytes() for path in sorted(WEIGHTS.iterdir()))
    assert READER.split("-")[0] == sha256(weights).hexdigest()[:16]
    classifiers = (WEIGHTS.parents[1] / "training").rglob("*.safetensors")
    assert len(weights) + sum(path.stat().st_size for path in classifiers) < 60_000_000


@pytest.mark.parametrize("other", [{"reader": "another"}, {"cleaning": "another"}])
def test_a_model_of_another_reader_or_cleaning_opens_as_a_new_version(sample_model, other):
    edited = sample_model.edited(rename={"room": "Flat"}, merge={"cleanliness": "room"})
    data = {**edited.data, "reader": other.get("reader", READER)}
    old = replace(edited, data=data, cleaning=other.get("cleaning", edited.cleaning))
    opened = Model.from_bytes(old.to_bytes())
    assert opened.stored_as == old.version != opened.version
    assert opened.topics == edited.topics
    assert Model.from_bytes(opened.to_bytes()).version == opened.version


def test_a_version_holds_no_copy_of_the_networks(found_model):
    assert len(found_model.to_bytes()) < 50_000
