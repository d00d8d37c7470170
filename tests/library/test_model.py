import orjson
import pytest
import safetensors.numpy
from hypothesis import given
from hypothesis import strategies as st

from topicstars import Model, model, rate
from topicstars.errors import InvalidModel, InvalidTopics


def test_a_saved_model_keeps_its_version_and_its_ratings(sample_model, sample_model_path):
    texts = ["Great location but a filthy bathroom.", "The host never replied."]
    loaded = Model.load(sample_model_path)
    assert (loaded.version, loaded.topics) == (sample_model.version, sample_model.topics)
    assert list(rate(texts, loaded)) == list(rate(texts, sample_model))


def test_the_file_holds_no_run_of_a_reviews_words(found_model, sample_reviews):
    manifest = safetensors.numpy.load(found_model.to_bytes())["manifest.json"].tobytes()
    assert orjson.loads(manifest)["format"] == 3
    openings = [review["text"].lower().split()[:5] for review in sample_reviews]
    assert [w for w in openings if len(w) == 5 and " ".join(w).encode() in manifest.lower()] == []


@given(st.floats(0, 1, exclude_max=True), st.booleans())
def test_a_damaged_file_is_refused(sample_model_path, share, cut):
    raw = bytearray(sample_model_path.read_bytes())
    place = int(share**4 * len(raw))
    raw[place:] = b"" if cut else bytes([raw[place] ^ 0x55]) + raw[place + 1 :]
    with pytest.raises(InvalidModel):
        Model.from_bytes(bytes(raw))


def test_a_file_of_a_later_format_asks_for_an_upgrade(sample_model, monkeypatch):
    with monkeypatch.context() as later_release:
        later_release.setattr(model, "FORMAT", model.FORMAT + 1)
        raw = sample_model.to_bytes()
    with pytest.raises(InvalidModel, match="upgrade topicstars"):
        Model.from_bytes(raw)


def test_renames_merges_and_hiding_make_a_new_version(sample_model, rated):
    edited = sample_model.edited(
        rename={"room": "Flat"}, merge={"cleanliness": "room"}, hide=["location"]
    )
    event = rated("Great location. Everything was spotless. Lovely bed.", edited)
    assert [(r["topic"], r["name"], r["mentions"]) for r in event["ratings"]] == [
        ("room", "Flat", 2)
    ]
    assert event["model_version"] == edited.version != sample_model.version


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({"hide": ["pool"]}, "no topic 'pool'"),
        ({"rename": {"room": " "}}, "1 to 100 characters"),
        ({"merge": {"room": "host", "host": "room"}}, "inside itself"),
    ],
)
def test_a_senseless_edit_is_refused(sample_model, edit, cause):
    with pytest.raises(InvalidTopics, match=cause):
        sample_model.edited(**edit)
