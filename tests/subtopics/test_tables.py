"""Subtopics and requests in the tables that `topicstars rate` writes."""

import signal

import orjson
import pandas
import pytest
from click.testing import CliRunner

from tests.subtopics.reviews import unseen
from topicstars_services.cli import cli

TEXTS = [
    f"{unseen('ads')} {unseen('picture')} {unseen('login')}",
    "Please add a dark mode. Please add a sleep timer.",
    "Terrible app.",
]
ADDED = ["complains_of", "praises", "asks_for", "request_passages"]
NAMES = {"ads": "=Ads", "login": "Login", "picture": "Sharp", "dark mode": "Dark mode"}


@pytest.fixture
def rated(model, ids, tmp_path, monkeypatch):
    """Rates the texts, or a file, and gives the name of the output."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    model.edited(rename={ids[thing]: name for thing, name in NAMES.items()}).save("app.model")
    piped = b"\n".join(orjson.dumps({"text": text, "praises": "mine"}) for text in TEXTS)

    def run(out, *options, source="-"):
        arguments = ["rate", source, "--model", "app.model", "--out", out, *options]
        result = CliRunner().invoke(cli, arguments, input=piped, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return out

    return run


@pytest.mark.parametrize(
    ("out", "read", "guard"),
    [("out.csv", pandas.read_csv, "'"), ("out.xlsx", pandas.read_excel, "")],
)
def test_a_sheet_ends_with_the_subtopics_of_each_kind_and_the_requests(rated, out, read, guard):
    table = read(rated(out), keep_default_na=False)

    assert list(table.columns[-5:]) == ["text", *ADDED]
    assert table[ADDED].to_numpy().tolist() == [
        [f"{guard}=Ads; Login", "Sharp", "", ""],
        ["", "", "Dark mode", "Please add a dark mode.; Please add a sleep timer."],
        ["", "", "", ""],
    ]


def test_parquet_has_them_as_lists(rated):
    table = pandas.read_parquet(rated("out.parquet"))

    assert table[ADDED].map(list).to_numpy().tolist() == [
        [["=Ads", "Login"], ["Sharp"], [], []],
        [[], [], ["Dark mode"], ["Please add a dark mode.", "Please add a sleep timer."]],
        [[], [], [], []],
    ]


def test_a_column_of_the_users_own_keeps_its_name_and_place(rated):
    table = pandas.read_csv(rated("out.csv", "--keep", "praises"))

    assert list(table.columns[-6:-2]) == ["text", "praises", "complains_of", "praises (found)"]
    assert (table["praises"][0], table["praises (found)"][0]) == ("mine", "Sharp")


@pytest.mark.parametrize("out", ["out.csv", "out.xlsx", "out.parquet"])
def test_a_table_can_be_rated_again(rated, out):
    assert pandas.read_csv(rated("again.csv", source=rated(out)))["text"].tolist() == TEXTS
