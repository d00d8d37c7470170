import gc
import re

import pytest

import topicstars


def test_the_public_names():
    assert [getattr(topicstars, name).__name__ for name in topicstars.__all__] == [
        "Correction",
        "Model",
        "Rated",
        "TopicstarsError",
        "TrainingOptions",
        "load_seeds",
        "rate",
        "rate_table",
        "train",
    ]


def test_the_manuals_example_runs(pytestconfig, tmp_path, monkeypatch, capsys):
    manual = (pytestconfig.rootpath / "docs/commands.md").read_text()
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
    assert capsys.readouterr().out.splitlines() == [
        "1 {'location': 5, 'cleanliness': 1}",
        "r2 {'cleanliness': 5}",
    ]


def test_a_bad_review_is_named_by_its_position(sample_model):
    with pytest.raises(topicstars.TopicstarsError, match="review 2: text"):
        list(topicstars.rate(["Fine", 5], sample_model))


def test_one_string_is_not_taken_for_a_review_a_letter(sample_model):
    with pytest.raises(TypeError, match="in a list"):
        list(topicstars.rate("Fine", sample_model))


@pytest.mark.parametrize("switch", [gc.enable, gc.disable])
def test_rating_leaves_the_garbage_collector_as_it_was(sample_model, switch):
    try:
        switch()
        list(topicstars.rate(["Lovely host."], sample_model))
        assert gc.isenabled() == (switch is gc.enable)
    finally:
        gc.enable()
