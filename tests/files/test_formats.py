"""The same two reviews, saved in every way that people save them."""

import csv
import gzip
import io
import json
from datetime import datetime

import pandas
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from topicstars.files.read.reader import open_reviews
from topicstars.files.read.source import Source, UnreadableFile

HEADER = ["id", "text", "date", "rating"]
ROWS = [[7, 'Good, "cosy"; café 😍', "2026-05-01", 5], [8, "Dirty\nbath", "2026-05-13", 1]]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
RECORDS = [
    {
        "review_id": str(number),
        "text": text,
        "created_at": f"{day}T00:00:00Z",
        "stars": stars,
        "stars_max": 5,
    }
    for number, text, day, stars in ROWS
]


def delimited(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book, file = Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def parquet(objects):
    file = io.BytesIO()
    pandas.DataFrame(objects).astype({"date": "datetime64[ns]"}).to_parquet(file)
    return file.getvalue()


JSON_LINES = "".join(json.dumps(review) + "\n" for review in OBJECTS)
SAVED = {
    "plain.csv": delimited(),
    "CAPITALS.CSV": delimited([[" ID", "Review Text ", "DATE", "Star-Rating"], *ROWS]),
    "mark.csv": "\ufeff" + delimited(quoting=csv.QUOTE_ALL),
    "old-mac.csv": delimited(lineterminator="\r", quoting=csv.QUOTE_ALL),
    "semicolons.csv": "sep=;\n" + delimited(delimiter=";"),
    "pipes.csv": delimited(delimiter="|"),
    "tabs.tsv": delimited(delimiter="\t"),
    "from-excel.txt": delimited(delimiter="\t"),
    "title.csv": 'Reviews\n"Exported, today\n\n' + delimited(),
    "gaps.csv": delimited([HEADER, [], ROWS[0], [""] * 4, [" "], ROWS[1], []]),
    "trailing-separator.csv": delimited([HEADER, *([*row, ""] for row in ROWS)]),
    "reversed.csv": delimited(row[::-1] for row in (HEADER, *ROWS)),
    "concatenated.csv": delimited([HEADER, ROWS[0], HEADER, ROWS[1]]),
    "zipped.csv.gz": gzip.compress(delimited().encode()),
    "lines.jsonl": "\ufeff\n" + JSON_LINES.replace("\n", "\r\n\r\n"),
    "lines.json": JSON_LINES,
    "zipped.jsonl.gz": gzip.compress(JSON_LINES.encode()),
    "list.json": "\ufeff" + json.dumps(OBJECTS, indent=2),
    "wrapped.json": json.dumps({"message": "ok", "data": {"reviews": OBJECTS}}),
    "nested.json": json.dumps([{"review": review} for review in OBJECTS]),
    "replies.json": json.dumps([{"replies": [{"text": "Thanks"}], **o} for o in OBJECTS]),
    "keyed.json": json.dumps({"reviews": {review["id"]: review for review in OBJECTS}}),
    "pages.jsonl": "".join(json.dumps({"reviews": [review]}) + "\n" for review in OBJECTS),
    "totals.csv": delimited([HEADER, *ROWS, ["Total", 2, "", 6]]),
    "two-headers.csv": delimited([HEADER, ["Number", "What was said", "Day", "Stars"], *ROWS]),
    "units.csv": delimited([HEADER, ["", "", "", "(stars)"], *ROWS]),
    "ruled.csv": delimited([HEADER, ["---"] * 4, *ROWS, ["", "", "", "-"]]),
    "unicode.txt": delimited(delimiter="\t").encode("utf-16"),
    "table.parquet": parquet(OBJECTS),
    "book.xlsx": workbook(
        Summary=[["Reviews", 2]],
        Data=[["May"], [], HEADER, *([n, t, datetime.fromisoformat(d), s] for n, t, d, s in ROWS)],
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_records(read, name):
    assert read(SAVED[name], name) == RECORDS


@pytest.mark.parametrize(
    "name", ["plain.csv", "zipped.jsonl.gz", "list.json", "book.xlsx", "table.parquet"]
)
def test_a_file_with_no_suffix_is_known_by_its_content(read, name):
    assert read(SAVED[name], "download") == RECORDS


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("plain.txt", '[1] Nice, "quiet"\r\n\r\nBad; cold\n'),
        ("one-column.csv", 'Review\n[1] Nice, "quiet"\n"Bad; cold"\n'),
        ("bare.tsv", 'id\ttext\n"1\t[1] Nice, "quiet"\n2\tBad; cold\n'),
        ("strings.json", json.dumps(['[1] Nice, "quiet"', "Bad; cold"])),
    ],
)
def test_commas_and_quotes_that_belong_to_the_text_stay_in_it(read, name, content):
    assert [record["text"] for record in read(content, name)] == ['[1] Nice, "quiet"', "Bad; cold"]


def test_a_lone_json_object_is_one_review(read):
    assert read(json.dumps(OBJECTS[0]), "one.jsonl") == RECORDS[:1]


@given(
    st.lists(st.text(st.characters(codec="utf-8")).map("x{}".format), min_size=1, max_size=5),
    st.sampled_from(",;|\t"),
)
@settings(max_examples=50, suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_any_text_comes_through_a_csv_file_unchanged(read, texts, separator):
    content = delimited([["id", "text"], *enumerate(texts)], delimiter=separator)
    assert [record["text"] for record in read(content)] == texts


def test_a_second_sheet_of_reviews_is_pointed_out_and_can_be_chosen(opened, read):
    content = workbook(May=[HEADER, ROWS[0]], June=[HEADER, ROWS[1]])
    [warning] = opened(content, "book.xlsx").warnings
    assert "'June'" in warning
    assert read(content, "book.xlsx", sheet="June") == RECORDS[1:]


def test_a_short_row_is_read_and_pointed_out(opened):
    file = opened("text,rating\nFirst half\nsecond half,4\n")
    assert len(file) == 2
    assert file.warnings == ["fewer cells than the header in 1 of the rows, first on line 2"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["reviews.csv", "reviews.json", "download"])
def test_common_encodings_need_no_option(read, encoding, name):
    text = "The café wasn’t worth £40."
    content = f"id,text\n1,{text}\n" if name.endswith("csv") else f'[{{"text": "{text}"}}]'
    assert read(content.encode(encoding), name)[0]["text"] == text


CYRILLIC = "text\nОтличный отель и очень чисто\n"


def test_another_encoding_can_be_named(read):
    [record] = read(CYRILLIC.encode("cp1251"), encoding="cp1251")
    assert record["text"] == CYRILLIC.splitlines()[1]


FAULTY = {
    "empty.csv": ("", "no reviews"),
    "empty.jsonl": ("\n", "no reviews"),
    "header.csv": ("id,text\n", "no reviews"),
    "unknown.csv": ("a,b\n1,2\n", "one of 'a', 'b' with --text-column"),
    "comma.csv": ('id,text\n1,"a\nb"\n2,good, clean\n', "line 4 has more cells"),
    "quote.csv": ('id,text\n1,ok\n2,"good\n3,bad\n', "line 3 has a quote that is not closed"),
    "cyrillic.csv": (CYRILLIC.encode("cp1251"), "--encoding"),
    "vast.json": (f'[{{"text": "a", "id": {"1" * 5_000}}}]', "vast number"),
    "exponent.json": (f'[{{"text": "a", "id": 1e{"9" * 30}}}]', "vast number"),
    "endless.json": (f'[{{"text": "{"a" * 12_000_000}"}}]', "a value has over 10,000,000"),
    "cut.parquet": (SAVED["table.parquet"][:-9], "not a Parquet file"),
    "cut.csv.gz": (SAVED["zipped.csv.gz"][:-12], "cut short"),
    "cut.jsonl": (JSON_LINES[:-9], "line 2 is not JSON"),
    "comment.jsonl": ("// May\n" + JSON_LINES, "line 1 is not JSON"),
    "number.jsonl": (JSON_LINES + "5\n", "line 3 should be a JSON object"),
    "mistyped.jsonl": (JSON_LINES + '{"text": ["a"]}', "line 3: it has a list"),
    "half-emoji.jsonl": (JSON_LINES + '{"text": "\\ud83d"}', "line 3: .*surrogates"),
    "deep.jsonl": (JSON_LINES + "[" * 100_000, "line 3 is nested too deep"),
    "comma.json": ('[\n{"text": "a"},\n]', "not valid JSON at line [23]"),
    "deep.json": ("[" * 100_000, "nested more than 100"),
    "two.json": (json.dumps({"new": OBJECTS, "old": OBJECTS}), "both 'new' and 'old'"),
    "long.txt": ("ok\n" + "a" * 100_001, "line 2: text: .* at most 100000"),
    "endless.txt": ("a" * 10_000_001, "line 1 has over 10,000,000"),
    "renamed.xlsx": (delimited(), "not an .xlsx workbook"),
    "old.xls": ("", "save it as CSV or .xlsx"),
}


@pytest.mark.parametrize("name", FAULTY)
def test_a_faulty_file_gets_one_line_that_names_the_cause(opened, name):
    content, cause = FAULTY[name]
    with pytest.raises(UnreadableFile, match=f"^{name}: [^\n]*{cause}[^\n]*$"):
        opened(content, name)


@pytest.mark.parametrize(
    ("name", "rows", "choice"),
    [
        (
            "exports/amazon.json",
            200,
            "text = reviewText, title = summary, item = asin, date = unixReviewTime, "
            "stars = overall (out of 5); ids are made",
        ),
        ("exports/booking.csv", 200, "text = Content, date = Date, stars = Rating (out of 10)"),
        ("exports/google-play.csv", 200, "text = content, date = at, stars = score (out of 5)"),
        (
            "exports/trustpilot.csv",
            129,
            "text = Review Text, date = Date, stars = Rating (out of 5)",
        ),
        ("exports/yelp.json", 30, "text = text, id = review_id, item = business_id, date = date"),
        ("airbnb-boston-1k.csv", 1_000, "text = comments, id = id"),
        ("airbnb-albany.csv.gz", 27_355, "comments, id = id, item = listing_id, date = date"),
    ],
)
def test_real_exports_need_no_options(shared_data, name, rows, choice):
    with open_reviews(Source(shared_data / "data" / name)) as file:
        assert choice in file.description
        assert all(warning.startswith("no text") for warning in file.warnings)
        records = list(file.records())
    assert len({record["review_id"] for record in records}) == len(records) == rows
    assert not any("metadata" in record for record in records)
