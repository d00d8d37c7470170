"""pandas and Polars frames, and the values that come out of them, in the Python API."""

import re

import numpy as np
import pandas
import polars
import pytest

import topicstars
from topicstars import stages
from topicstars.files.read.source import SAMPLE

MIXED = "Great location but a filthy bathroom."
LIBRARIES = pytest.mark.parametrize("library", [pandas, polars], ids=["pandas", "polars"])


@LIBRARIES
def test_a_frame_is_rated_as_its_file_is(library, sample_model, sample_reviews):
    rated = list(topicstars.rate(library.read_csv(SAMPLE).head(20), sample_model))
    assert rated == stages.run_all(sample_reviews[:20], sample_model)


def test_training_takes_the_rows_of_a_frame():
    frame = polars.read_csv(SAMPLE).head(10)
    assert topicstars.train(frame, {"location": ["walk"]}).training_size == 10


@LIBRARIES
def test_the_table_has_a_row_a_review_and_a_column_a_topic(library, sample_model):
    frame = library.DataFrame({"id": [1, 1], "Comments": [None, MIXED], "date": ["1/2/2026"] * 2})
    table = topicstars.rate_table(frame, sample_model)
    assert isinstance(table, library.DataFrame)
    assert list(table.columns) == [topic.id for topic in sample_model.topics]
    assert pandas.isna(table["location"][0])
    assert table["location"][1] > 3 > table["cleanliness"][1]
    assert topicstars.rate_table(frame.head(0), sample_model).shape == (0, table.shape[1])


@pytest.mark.parametrize(
    "index",
    [
        pandas.Index([9, 3]),
        pandas.Index(["a", "a"], name="guest"),
        pandas.MultiIndex.from_tuples([(2, "x"), (1, "y")]),
    ],
)
def test_the_table_keeps_the_callers_index(index, sample_model):
    frame = pandas.DataFrame({"text": ["Awful location.", MIXED]}, index)
    table = topicstars.rate_table(frame, sample_model)
    pandas.testing.assert_index_equal(table.index, index)
    assert table["location"].iloc[0] < 3 < table["location"].iloc[1]


def test_a_doubt_is_put_in_the_terms_of_python(sample_model):
    frame = pandas.DataFrame({"a": [MIXED], "b": ["The host never wrote back to us."]})
    with pytest.raises(topicstars.TopicstarsError, match=re.escape('columns={"text": ...}')):
        topicstars.rate_table(frame, sample_model)
    [event] = topicstars.rate(frame, sample_model, columns={"text": "a"}, keep=["b"])
    assert (event["text"], event["metadata"]) == (MIXED, {"b": frame["b"][0]})


@pytest.mark.parametrize("missing", [None, np.nan, pandas.NA, pandas.NaT])
def test_missing_values_and_numpy_numbers_are_taken_in_lists_too(missing, sample_model):
    review = {"review_id": np.int64(7), "item_id": 12.0, "text": MIXED, "stars": np.float32(4)}
    review |= {"created_at": missing, "updated_at": np.datetime64("2026-05-01", "ns")}
    blank, full = topicstars.rate([missing, review], sample_model)
    assert blank["status"] == "skipped"
    assert (full["review_id"], full["item_id"], full["stars"]) == ("7", "12", 4)


def test_a_review_sent_again_after_its_erasure_stays_erased(sample_model):
    reviews = [{"review_id": 1, "deleted": True}, {"review_id": 1, "text": MIXED}]
    assert [event["text"] for event in topicstars.rate(reviews, sample_model)] == ["", ""]


def test_the_manuals_example_runs(pytestconfig, sample_model):
    manual = (pytestconfig.rootpath / "docs/files.md").read_text()
    names = {"model": sample_model}
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], names)
    assert names["by_flat"]["cleanliness"]["Loft"] < 3 < names["by_flat"]["cleanliness"]["Mill"]
