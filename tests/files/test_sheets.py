"""Sheets of corrections: written, edited as people edit them, and read back."""

import csv
import json

import pytest
from click.testing import CliRunner
from openpyxl import load_workbook

from tests.web.events import rated
from topicstars.corrections import stars_of
from topicstars.files.read.sheet import read_sheet
from topicstars.files.read.source import SAMPLE, UnreadableFile
from topicstars.files.write.sheet import write_sheet
from topicstars.training.lots import is_in_lot
from topicstars_services.cli import cli

FORMULA = '=HYPERLINK("x")\r\nand more'
DRAWN = [name for n in range(30) if is_in_lot(name := f"r{n}")]
EVENTS = [
    rated(DRAWN[0], location=5, host=4),
    rated("007", location=5, host=4, says={"location": FORMULA}),
    rated("-12345678901234567890", host=2),
    rated(DRAWN[1], room=1),
]
TEXTS = {event["review_id"]: event["text"] for event in EVENTS}
NOTHING = dict.fromkeys(["location", "cleanliness", "host", "room", "value"])


def edit(path, changes):
    """`changes` maps a row's position and a column's name to the new value."""
    if path.suffix == ".xlsx":
        book = load_workbook(path)
        names = [cell.value for cell in book.active[1]]
        for (row, name), value in changes.items():
            book.active.cell(row + 2, names.index(name) + 1).value = value
        return book.save(path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        names, *rows = csv.reader(file)
    for (row, name), value in changes.items():
        rows[row][names.index(name)] = value
    with path.open("w", encoding="utf-16", newline="") as file:
        return csv.writer(file, delimiter=";").writerows([names, *rows])


@pytest.fixture(params=["xlsx", "csv"])
def sheet(request, tmp_path, sample_model):
    write_sheet(path := tmp_path / f"sheet.{request.param}", EVENTS, sample_model)
    return path


@pytest.fixture
def read(sample_model):
    def corrections(path, texts=TEXTS, **options):
        found = read_sheet(path, sample_model.topics, **options).corrections(texts)
        return {c.review_id: (dict(c.ratings), c.whole, c.random) for c in found}

    return corrections


def test_an_untouched_row_confirms_nothing_unless_the_person_says_so(sheet, read):
    assert read(sheet) == {}
    edit(sheet, {(2, "checked"): "no"})
    assert read(sheet, all_checked=True) == {
        DRAWN[0]: (NOTHING | {"location": 5, "host": 4}, True, True),
        "007": (NOTHING | {"location": 5, "host": 4}, True, False),
        # A row was passed over, so those below it are no fair draw.
        DRAWN[1]: (NOTHING | {"room": 1}, True, False),
    }


def test_changed_cells_are_corrections_though_the_spreadsheet_respells_ids(sheet, read):
    changes = {(1, "Location"): None, (1, "Value"): "2 stars", (2, "checked"): "x"}
    edit(sheet, changes | {(1, "review_id"): 7, (2, "review_id"): "-1.23457E+19"})
    assert read(sheet) == {
        "007": ({"location": None, "value": 2}, False, False),
        "-12345678901234567890": (NOTHING | {"host": 2}, True, False),
    }


def test_rows_of_edited_or_unknown_reviews_are_left_out_with_a_warning(sheet, sample_model):
    found = read_sheet(sheet, sample_model.topics, all_checked=True)
    assert len(found.corrections({"007": "Edited since.", DRAWN[1]: TEXTS[DRAWN[1]]})) == 1
    assert [warning.split(" is ")[0] for warning in found.warnings] == [
        "an unknown review",
        "a since edited text",
    ]


def test_a_reviews_text_is_never_a_formula(tmp_path, sample_model):
    write_sheet(tmp_path / "s.xlsx", EVENTS, sample_model)
    write_sheet(tmp_path / "s.csv", EVENTS, sample_model)
    assert load_workbook(tmp_path / "s.xlsx").active["B3"].data_type == "s"
    assert "\"'=HYPERLINK" in (tmp_path / "s.csv").read_text()


def test_a_column_outlives_its_topics_renaming(tmp_path, sample_model, read):
    write_sheet(path := tmp_path / "s.csv", EVENTS, sample_model.edited(rename={"host": "Text"}))
    edit(path, {(0, "Text [host]"): 1})
    assert read(path) == {DRAWN[0]: ({"host": 1}, False, False)}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({(0, "Host"): 4.5}, "2: 'Host' has '4.5'"),
        ({(0, "Host"): 0}, "2: 'Host' has '0'"),
        ({(0, "checked"): "maybe"}, "give 'yes' or 'no'"),
        ({(0, "do_not_edit"): "oops"}, "has been changed"),
        ({(0, "review_id"): DRAWN[1], (0, "text"): TEXTS[DRAWN[1]]}, "another row's"),
    ],
)
def test_a_doubtful_cell_stops_the_whole_sheet(sheet, read, changes, message):
    edit(sheet, changes)
    with pytest.raises(UnreadableFile, match=message):
        read(sheet)


def test_in_a_sheet_of_ones_own_only_filled_cells_count(tmp_path, read):
    content = "Review ID,location,HOST,room,notes\n007,none,,NA,odd\n"
    (path := tmp_path / "own.csv").write_text(content)
    assert read(path) == {"007": ({"location": None}, False, False)}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("review_id,host,locaton\n007,1,2\n", "'locaton' holds stars"),
        ("review_id,host\n007,1\n007,2\n", "line 2 and line 3 disagree"),
        ("review_id,overall,Host,status\n007,4.2,4,rated\n", "nothing tells your stars"),
        ("host,room\n1,2\n", "review_id"),
    ],
)
def test_a_sheet_that_could_be_misread_is_refused(tmp_path, read, content, message):
    (path := tmp_path / "own.csv").write_text(content)
    with pytest.raises(UnreadableFile, match=message):
        read(path)


def test_rate_offers_a_sheet_and_takes_it_back(tmp_path, sample_model_path):
    sheet, out, reviews = tmp_path / "check.xlsx", tmp_path / "out.jsonl", tmp_path / "in.csv"
    with SAMPLE.open(newline="") as source, reviews.open("w", newline="") as file:
        csv.writer(file).writerows(list(csv.reader(source))[:40])

    def rate(*options):
        arguments = ["rate", reviews, "--model", sample_model_path, "--out", out, *options]
        result = CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.output, list(map(json.loads, out.read_text().splitlines()))

    rate("--to-check", sheet)
    edit(sheet, {(row, "checked"): "yes" for row in range(10)} | {(12, "Value"): 3})
    said, events = rate("--corrections", sheet)
    assert "10 checked in whole, 1 corrected in part" in said
    assert "on 2 reviews drawn by lot: 100% (95% interval" in said
    changed = [e for e in events if e["corrected"] and e["ratings"] != e["original"]["ratings"]]
    assert [stars_of(event)["value"] for event in changed] == [3]
