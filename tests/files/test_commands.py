"""`rate` and `train`, as users run them."""

import csv
import gzip
import json
import multiprocessing
import re
import resource
import signal
import subprocess
import sys
from datetime import datetime
from statistics import fmean

import pandas
import psutil
import pytest
from click.testing import CliRunner
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from tools.harness.waiting import wait_until
from topicstars import Model, TopicstarsError, stages
from topicstars.files.parallel import rate_batches
from topicstars.files.read.source import SAMPLE
from topicstars.training.fitting import provisional_model
from topicstars_services.cli import cli

COMMAND = [sys.executable, "-m", "topicstars_services"]
TOPICS = {"location": ["location", "walk"], "cleanliness": ["clean", "dirty", "filthy"]}
MIXED = "Great location but a filthy bathroom."
FORMULAS = ["=1+1", "+1+1", "-1+1", "@SUM(1)", "\t=1+1", " =1+1"]


@pytest.fixture(scope="module")
def model():
    return provisional_model(TOPICS)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, model):
    monkeypatch.chdir(tmp_path)
    model.save("given.model")
    (tmp_path / "topics.yaml").write_text(json.dumps(TOPICS))
    handler = signal.getsignal(signal.SIGTERM)
    yield tmp_path
    signal.signal(signal.SIGTERM, handler)


def run(line, *reviews, env=None):
    piped = "".join(json.dumps(review) + "\n" for review in reviews)
    arguments = [str(SAMPLE) if word == "SAMPLE" else word for word in line.split()]
    return CliRunner().invoke(cli, arguments, input=piped, env=env, catch_exceptions=False)


def events(path):
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def test_rate_writes_an_event_a_row_and_a_table_that_agrees(folder, model, sample_reviews):
    result = run("rate SAMPLE --model given.model --out out.jsonl --report out.html")
    rated = events(folder / "out.jsonl")
    assert rated == stages.run_all(sample_reviews, model)
    ratings = [r for e in rated for r in e["ratings"] if r["topic"] == "cleanliness"]
    mean, share = fmean(r["score"] for r in ratings), fmean(r["stars"] <= 2 for r in ratings)
    figures = f"{len(ratings)} +{mean:.2f} +{share:.1%}"
    assert re.search(f"Cleanliness .*clean.* {figures}", result.stdout)
    assert "text = text, id = review_id" in result.stderr
    assert "Canal House" in (folder / "out.html").read_text()
    assert not (folder / "out.model").exists()


def test_rate_trains_on_standard_input_and_saves_the_model_beside_its_output(folder):
    lines = SAMPLE.read_bytes().splitlines(keepends=True)[:41]
    arguments = ["rate", "-", "--topics", "topics.yaml", "--out", "out.jsonl"]
    subprocess.run([*COMMAND, *arguments], input=gzip.compress(b"".join(lines)), check=True)
    saved = Model.load("out.model")
    assert saved.training_size > 30
    assert [event["model_version"] for event in events(folder / "out.jsonl")] == [
        saved.version
    ] * 40


def test_train_takes_settings_and_groups_themes(folder):
    result = run(
        "train - --out new.model --theme Stay=location,cleanliness",
        {"text": MIXED},
        env={"TOPICSTARS_TOPICS": "topics.yaml"},
    )
    assert re.search(r"Stay \(location\) .* 1 +\d\.\d\d", result.stdout)
    assert Model.load("new.model").reported_as == dict.fromkeys(TOPICS, "location")


def test_the_effort_applies_to_a_trained_model_and_to_a_given_one(folder):
    run("train - --topics topics.yaml --effort fast --out new.model", {"text": MIXED})
    assert Model.load("new.model").settings["effort"] == "fast"
    for env, effort in (({}, "fast"), ({"TOPICSTARS_EFFORT": "full"}, "full")):
        run("rate - --model new.model --out out.jsonl", {"text": MIXED}, env=env)
        [event] = events(folder / "out.jsonl")
        assert event["model_version"] == Model.load("new.model").with_effort(effort).version


def test_an_edited_review_has_two_events_and_counts_once(folder):
    edits = [{"review_id": 1, "text": text} for text in ("Awful location.", "Great location!")]
    result = run("rate - --model given.model --out out.jsonl", *edits)
    assert len(events(folder / "out.jsonl")) == 2
    assert re.search(r"Location .* 1 +[45]\.00 +0\.0%", result.stdout)


def test_processes_keep_the_order_and_read_only_a_little_ahead(model, sample_reviews):
    reviews = [sample_reviews[n % 20] | {"review_id": str(n)} for n in range(12_000)]
    unread = iter(reviews)
    batches = rate_batches(unread, model, processes=2)
    rated = next(batches)
    assert unread.__length_hint__() >= 4_000
    rated += [event for batch in batches for event in batch]
    assert [event["review_id"] for event in rated] == [str(n) for n in range(12_000)]
    assert rated[:500] == stages.run_all(reviews[:500], model)


def test_csv_has_a_column_a_topic_and_no_formulas(folder):
    reviews = [{"review_id": 10**18 + 1, "text": MIXED, "stars": 3, "status": "gold"}]
    reviews += [
        {"review_id": f"={n}", "text": text, "status": text} for n, text in enumerate(FORMULAS)
    ]
    run("rate - --model given.model --keep status --out out.csv", *reviews)
    with (folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        first, *others = csv.DictReader(file)
    assert first["review_id"] == "1000000000000000001"
    assert int(first["Location"]) > 3 > int(first["Cleanliness"])
    assert (first["status"], first["status (metadata)"]) == ("rated", "gold")
    assert [row["text"] for row in others] == [f"'{text}" for text in FORMULAS]
    assert [row["status (metadata)"] for row in others] == [f"'{text}" for text in FORMULAS]
    assert {(row["review_id"][:2], row["Location"]) for row in others} == {("'=", "")}


def test_xlsx_keeps_ids_and_texts_as_text(folder):
    texts = [MIXED, *FORMULAS, "#REF!", "bell\a _x0041_ 😍", "long " * 10_000]
    reviews = [{"id": 10**18 + n, "text": t, "date": "2026-05-01"} for n, t in enumerate(texts)]
    run("rate - --model given.model --out out.xlsx", *reviews)
    header, *cells = load_workbook("out.xlsx").active.rows
    rows = [{name.value: cell for name, cell in zip(header, row, strict=True)} for row in cells]
    assert [row["review_id"].value for row in rows] == [str(r["id"]) for r in reviews]
    assert {row["text"].data_type for row in rows} == {"s"}
    assert [unescape(row["text"].value) for row in rows] == [*texts[:-1], texts[-1][:32_766] + "…"]
    assert rows[0]["Location"].value > 3 > rows[0]["Cleanliness"].value
    assert rows[0]["created_at"].value == datetime(2026, 5, 1)


def test_a_cell_is_cut_by_utf_16_units(folder):
    run("rate - --model given.model --out out.xlsx", {"text": "a" + "😍" * 20_000})
    assert load_workbook("out.xlsx").active["K2"].value == "a" + "😍" * 16_382 + "…"


def test_parquet_has_the_table_with_its_types(folder):
    reviews = [
        {"id": 10**18 + 1, "text": MIXED, "date": "2026-05-01", "stars": 3.5, "tag": 7},
        {"id": 2, "text": "=1+1", "tag": "b"},
    ]
    run("rate - --model given.model --keep tag --out out.parquet", *reviews)
    table = pandas.read_parquet("out.parquet")
    assert table[["review_id", "text", "tag"]].to_numpy().tolist() == [
        ["1000000000000000001", MIXED, "7"],
        ["2", "=1+1", "b"],
    ]
    assert table["Location"][0] > table["stars"][0] > table["Cleanliness"][0]
    assert table["created_at"][0] == pandas.Timestamp("2026-05-01", tz="UTC")


@pytest.mark.parametrize("out", ["out.jsonl", "out.csv"])
def test_an_erased_review_leaves_no_word_in_any_output(folder, out):
    secret = {"review_id": "r1", "text": "Filthy bathroom, says Zebedee.", "item_id": "Zebedee"}
    reviews = [secret, {"review_id": "r1", "deleted": True}, secret, {"text": MIXED}]
    result = run(f"rate - --model given.model --out {out} --report out.html", *reviews)
    written = (folder / out).read_text()
    assert written.count("deleted") == 3
    assert "Zebedee" not in written + (folder / "out.html").read_text() + result.output


def test_publish_asks_for_a_source_when_ids_are_row_numbers():
    result = run("publish -", {"id": 1, "text": MIXED}, {"id": 2, "text": MIXED})
    assert result.exit_code == 1
    assert "--source NAME" in result.stderr


def test_redirected_input_is_not_overwritten(folder):
    (path := folder / "in.csv").write_text(f"text\n{MIXED}\n")
    with path.open() as file:
        command = [*COMMAND, "rate", "-", "--model", "given.model", "--out", "in.csv"]
        result = subprocess.run(command, stdin=file, text=True, capture_output=True)
    assert "is an input" in result.stderr
    assert path.read_text() == f"text\n{MIXED}\n"


@pytest.mark.parametrize("rows", [1, 100], ids=["while saving", "while rating"])
def test_a_full_disk_gets_one_line(folder, rows):
    (folder / "in.txt").write_text(f"{MIXED}\n" * rows)
    result = subprocess.run(
        [*COMMAND, "rate", "in.txt", "--model", "given.model", "--out", "out.xlsx"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (3_000, 3_000)),
        text=True,
        capture_output=True,
    )
    assert result.stderr.endswith("File too large\n")
    assert "Traceback" not in result.stderr
    assert not list(folder.glob("*xlsx"))


def test_a_killed_process_is_reported_as_an_error(model, sample_reviews):
    batches = rate_batches(sample_reviews[:1] * 20_000, model, processes=2)
    next(batches)
    multiprocessing.active_children()[0].kill()
    with pytest.raises(TopicstarsError, match="was killed"):
        list(batches)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("rate SAMPLE --out out.pdf", "must end in .jsonl, .csv, .xlsx or .parquet"),
        ("rate SAMPLE --out absent/out.jsonl", "folder does not exist"),
        ("rate SAMPLE --out out.csv --report out.csv", "another output"),
        ("train topics.yaml --out topics.yaml", "is an input"),
        ("rate SAMPLE --out out.csv --model given.model --report given.model", "is an input"),
        ("rate SAMPLE --out out.csv --topics topics.yaml --report topics.yaml", "is an input"),
        ("train SAMPLE --topics topics.yaml --out topics.yaml", "is an input"),
        ("rate SAMPLE --out out.csv --encoding rot13", "not a known encoding"),
        ("rate SAMPLE --out out.csv --model given.model --topics topics.yaml", "not both"),
        ("rate SAMPLE --out out.csv --model given.model --method paper", "--method default"),
        ("train SAMPLE --out new.model --positive-seeds good", "need --method paper"),
        ("train SAMPLE --out new.model --theme location", "such as Location=T2,T3"),
    ],
)
def test_a_mistake_is_refused_before_any_work(folder, line, cause):
    result = run(line)
    assert result.exit_code != 0
    assert cause in result.stderr
    assert {path.name for path in folder.iterdir()} == {"given.model", "topics.yaml"}


def test_too_few_reviews_get_one_line_and_leave_the_earlier_output(folder):
    (folder / "out.jsonl").write_text("earlier")
    command = [*COMMAND, "rate", "-", "--out", "out.jsonl"]
    result = subprocess.run(command, input=MIXED, text=True, capture_output=True)
    assert result.returncode == 1
    assert re.fullmatch("Error: .*at least .*topics file", result.stderr.splitlines()[-1])
    assert "Traceback" not in result.stderr
    assert (folder / "out.jsonl").read_text() == "earlier"


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_leaves_the_earlier_output_and_no_process(folder, stop):
    (folder / "out.jsonl").write_text("earlier")
    (folder / "in.txt").write_text(f"{MIXED * 20}\n" * 10_000)
    arguments = ["rate", "in.txt", "--model", "given.model", "--jobs", "2", "--out", "out.jsonl"]
    with psutil.Popen([*COMMAND, *arguments], stderr=subprocess.PIPE) as process:
        wait_until(lambda: any(d.stat().st_size for d in folder.glob(".*")), "the first events")
        assert len(process.children()) >= 2
        process.send_signal(stop)
        # The pipe closes only when every child, which holds it too, has gone.
        process.communicate(timeout=60)
    assert process.returncode != 0
    assert (folder / "out.jsonl").read_text() == "earlier"
    assert stop == signal.SIGKILL or not any(folder.glob(".*"))


def test_a_few_long_reviews_are_rated_with_a_warning(sample_reviews):
    texts = [review["text"] for review in sample_reviews]
    long = [{"text": " ".join(texts[first : first + 5])} for first in range(0, 150, 5)]
    result = run("rate - --out rated.jsonl", *long)
    assert result.exit_code == 0
    assert "30 reviews show only a few topics; give at least 100" in result.stderr
