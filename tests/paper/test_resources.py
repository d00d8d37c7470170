import json
import re
import subprocess
import sys
from urllib.error import URLError

import nltk
import pytest
from gensim import downloader

from topicstars.errors import MissingResource
from topicstars.paper import nltk_data
from topicstars.paper.vectors import GOOGLE_NEWS, load_vectors

TEXT_VECTORS = "2 2\ngood 1 0\nbad 0 1\n"


@pytest.fixture
def offline_gensim(monkeypatch, tmp_path):
    def refuse(url):
        raise URLError("offline")

    monkeypatch.setattr(downloader, "urlopen", refuse)
    monkeypatch.setattr(downloader, "BASE_DIR", str(tmp_path))
    return tmp_path


def test_missing_vectors_get_both_remedies(offline_gensim):
    with pytest.raises(MissingResource, match=f"--download {GOOGLE_NEWS}.*--vectors"):
        load_vectors(None)


def test_vectors_come_from_gensims_folder_by_default(offline_gensim):
    catalogue = {"corpora": {}, "models": {GOOGLE_NEWS: {"file_name": "vectors.txt"}}}
    (offline_gensim / "information.json").write_text(json.dumps(catalogue))
    (offline_gensim / GOOGLE_NEWS).mkdir()
    (offline_gensim / GOOGLE_NEWS / "vectors.txt").write_text(TEXT_VECTORS)
    assert load_vectors(None).index_to_key == ["good", "bad"]


@pytest.mark.parametrize("name", ["notes.bin", "notes.bin.gz", "notes.txt"])
def test_a_file_that_holds_no_vectors_is_named(tmp_path, name):
    (tmp_path / name).write_text("these are not vectors\n")
    with pytest.raises(MissingResource, match=f"{name} cannot be read as word2vec"):
        load_vectors(tmp_path / name)


def test_missing_nltk_data_gets_the_command_that_fetches_it(monkeypatch, tmp_path):
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    nltk_data.sentence_splitter.cache_clear()
    with pytest.raises(MissingResource, match=r"nltk\.downloader punkt_tab"):
        nltk_data.require()


def test_rating_needs_only_the_model_file_and_nltks_data(paper_model, tmp_path):
    paper_model.save(tmp_path / "paper.model")
    program = (
        "import sys; from topicstars_services.cli import cli; "
        "cli(standalone_mode=False); assert 'gensim' not in sys.modules"
    )
    arguments = [
        "rate",
        "-",
        "--model",
        "paper.model",
        "--theme",
        "Place=T2,T3",
        "--out",
        "o.jsonl",
    ]
    printed = subprocess.run(
        [sys.executable, "-c", program, *arguments],
        input="Great location. The bed was awful.\n",
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout
    table_1 = re.findall(r"^T\d+ +(?:0\.\d{3}\*\w+ \+ ){9}0\.\d{3}\*\w+$", printed, re.MULTILINE)
    assert len(table_1) == 10
    assert "Place (T2)" in printed
    passages = json.loads((tmp_path / "o.jsonl").read_text())["passages"]
    assert [passage["sentiment"] > 0 for passage in passages] == [True, False]
