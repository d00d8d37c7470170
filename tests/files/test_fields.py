"""Which columns are chosen, and what is made of their values."""

import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicstars.files.read.dates import read_date
from topicstars.files.read.ids import read_id
from topicstars.files.read.source import UnreadableFile
from topicstars.files.read.stars import read_stars
from topicstars.files.read.titles import with_title


def column(records, field):
    return [record.get(field) for record in records]


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records), "reviews.jsonl"


def test_flags_override_the_names(read):
    content = "text,Said,title,id,Where\nwrong,right,Mr,1,Leeds\n"
    [record] = read(content, columns={"text": ("said",), "title": (), "item": ("where",)})
    assert record == {"review_id": "1", "item_id": "Leeds", "text": "right"}


def test_a_column_that_is_not_there_gets_a_list_of_those_that_are(read):
    with pytest.raises(UnreadableFile, match="no column 'body', only 'id', 'text'"):
        read("id,text\n1,ok\n", keep=("body",))


def test_praise_and_complaint_columns_are_both_the_text(read):
    content = "Negative review,Positive review\nCold room,Kind staff\n,Good bed\n"
    assert column(read(content), "text") == ["Pros: Kind staff\nCons: Cold room", "Pros: Good bed"]


def test_a_databases_id_gives_way_to_the_reviews(read):
    [record] = read(*json_lines({"_id": {"$oid": "5f"}, "id": 7, "text": "ok"}))
    assert record["review_id"] == "7"


def test_a_count_of_comments_is_not_the_text(read):
    assert column(read("comments,review\n3,Good bed\n"), "text") == ["Good bed"]


def test_a_title_that_names_the_product_is_not_rated(read):
    films = "title,text\n" + "A Wonderful Day,Dull\nThe Awful Truth,Funny\n" * 10
    assert set(column(read(films), "text")) == {"Dull", "Funny"}
    shop = "title,text\nBroke,In a week\n" + "Five Stars,Nice\n" * 20
    assert set(column(read(shop), "text")) == {"Broke\nIn a week", "Nice"}


def test_a_title_names_the_item_though_it_was_once_renamed(read):
    rows = [f"p{n // 3},{'Lovely' if n else 'New'} Inn {n // 3},Dull\n" for n in range(30)]
    assert set(column(read("place_id,title,text\n" + "".join(rows)), "text")) == {"Dull"}


def test_other_columns_are_passed_on_only_when_kept(read):
    content = "id,Reviewer Name,Country,text\n1,Reviewer 1,NZ,ok\n"
    assert read(content) == [{"review_id": "1", "text": "ok"}]
    [record] = read(content, keep=("country",), origin="app")
    assert record["metadata"] == {"source": "app", "Country": "NZ"}


def test_records_of_reviews_raw_come_through_as_they_are(read):
    full = {
        "review_id": "r1",
        "item_id": "flat-7",
        "text": "ok",
        "created_at": "2026-05-01T09:30:00Z",
        "updated_at": "2026-05-02T09:30:00Z",
        "stars": 3.5,
        "stars_max": 7,
        "metadata": {"tags": ["a", {"b": 1.5}]},
    }
    erased = {"review_id": "r2", "deleted": True}
    assert read(*json_lines(erased, full)) == [erased, full]


@pytest.mark.parametrize("number", [1234567890123456789, 10**30 + 1])
def test_long_numbers_stay_exact(read, number):
    review = {"id": number, "listing_id": number, "text": "ok", "order": number}
    for content in (json_lines(review, review), (json.dumps([review]), "list.json")):
        record = read(*content, keep=("order",))[0]
        assert record["review_id"] == record["item_id"] == str(number)
        assert str(record["metadata"]["order"]) == str(number)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("007", "007"), (" 12.0", "12"), (12.0, "12"), ("1.2E+03", "1200"), ("12e45", "12e45")],
)
def test_ids_as_spreadsheets_write_them(typed, meant):
    assert read_id(typed) == meant


@pytest.mark.parametrize("rounded", ["1.23457E+11", "5,40610E+17", 5.406102274459694e17])
def test_an_id_that_has_lost_digits_is_refused(rounded):
    with pytest.raises(UnreadableFile, match="has been rounded"):
        read_id(rounded)


def test_made_ids_match_across_exports_and_tell_twins_apart(read):
    twin, other = "2026-05-13,Good\n", "2026-05-14,It's bad\n"
    first = column(read(f"date,text\n{twin}{twin}{other}", "week-1.csv"), "review_id")
    second = column(read("Text;Date\nIt’s  bad ;14.05.2026\nGood;13.05.2026\n"), "review_id")
    elsewhere = column(read(f"date,text\n{twin}", origin="app"), "review_id")
    assert len({*first, *elsewhere}) == 4
    assert second == [first[2], first[0]]


def test_the_recipe_for_made_ids_stays_as_released(read):
    [record] = read("asin,date,text\nB1,2026-05-13,Good\n", origin="shop")
    assert record["review_id"] == "7e74217ff923afe76366b591-1"


def test_a_source_keeps_its_ids_apart_and_its_erasures_find_them(read):
    [given, made] = column(read("id,text\n1,Good\n,Bad\n", origin="shop"), "review_id")
    assert given == "shop:1"
    erasures = read(f"review_id,deleted\n1,true\n{given},true\n{made},true\n", origin="shop")
    assert column(erasures, "review_id") == [given, given, made]


@pytest.mark.parametrize(
    ("ids", "are_row_numbers"),
    [("1 2 3", True), ("0", True), ("2 5 6", True), ("71 72", False), ("1 a", False)],
)
def test_ids_that_are_only_row_numbers_are_known(opened, ids, are_row_numbers):
    content = "id,text\n" + "".join(f"{number},ok\n" for number in ids.split())
    assert opened(content).ids_are_row_numbers == are_row_numbers
    assert not opened(content, origin="shop").ids_are_row_numbers


@pytest.mark.parametrize(
    "content",
    [
        ("review_id,deleted\nr1,TRUE\n", "erase.csv"),
        ("id,deleted,asin,stars,why\nr1,1,5.4E+17,five!,They asked us to do so\n", "erase.csv"),
        json_lines({"review_id": "r1", "deleted": True}),
        json_lines(*[{"review_id": "r1", "deleted": True, "stars": "5"}] * 2),
    ],
)
def test_erasures_need_no_text_column_and_no_other_field_matters(read, content):
    assert read(*content)[0] == {"review_id": "r1", "deleted": True}


def test_a_list_of_erasures_does_not_blank_the_reviews_that_it_spares(read):
    with pytest.raises(UnreadableFile, match="line 3: it is not marked as deleted"):
        read("review_id,deleted\nr1,true\nr2,false\n")


def test_only_the_latest_row_of_a_review_counts(opened):
    file = opened(
        *json_lines(
            {"review_id": 1, "text": "new", "updated_at": "2026-05-02"},
            {"review_id": 1, "text": "old", "updated_at": "2026-05-01"},
            {"review_id": 2, "deleted": True},
            {"review_id": 2, "text": "erased"},
        )
    )
    assert column(file.latest_reviews(), "text") == ["new", ""]
    assert file.warnings == ["an id repeats in 2 of the rows: the latest one counts"]


def test_a_bare_id_shared_by_different_texts_is_not_taken_for_an_edit(read):
    content = "id,text\nkettle,Good\nkettle,Bad\n"
    with pytest.raises(UnreadableFile, match=r"line 3 .* --id-column none"):
        read(content)
    assert len(set(column(read(content, columns={"id": ()}), "review_id"))) == 2
    assert column(read(content, columns={"id": ("id",)}), "review_id") == ["kettle"] * 2


@pytest.mark.parametrize(
    ("title", "body", "is_rated"),
    [
        ("Smells awful", "I wanted to like it.", True),
        ("Good", "Not good enough.", True),
        ("Good", "Goodness, what a mess.", True),
        ("Five stars for the staff", "Nice stay.", True),
        ("Five Stars", "Nice stay.", False),
        ("4/5", "Nice stay.", False),
        ("GREAT!", "Great, thanks.", False),
        ("The kettle boils qui…", "The kettle boils quickly.", False),
        ("... boils quickly", "The kettle boils quickly.", False),
    ],
)
def test_a_title_is_rated_unless_it_restates_the_stars_or_the_body(title, body, is_rated):
    assert with_title(title, body) == (f"{title}\n{body}" if is_rated else body)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2026-05-13 09:30:00+02:00", "2026-05-13T07:30"),
        ("2026/05/03", "2026-05-03T00:00"),
        ("20260503", "2026-05-03T00:00"),
        ("3 May 2026", "2026-05-03T00:00"),
        ("May 3, 2026 9:30 PM PDT", "2026-05-04T04:30"),
        ("Sun, 03 May 2026 09:30:00 GMT", "2026-05-03T09:30"),
        ("Reviewed in the United States on May 3, 2026", "2026-05-03T00:00"),
        ("Stayed in May 2026", "2026-05-01T00:00"),
        ("3. Mai 2026", "2026-05-03T00:00"),
        ("5 décembre 2026 à 9:30", "2026-12-05T09:30"),
        ("2026年5月3日 9:30", "2026-05-03T09:30"),
        ("2026-05", "2026-05-01T00:00"),
        ("05/2026", "2026-05-01T00:00"),
        ("03.05.26 9:30", "2026-05-03T09:30"),
        ("46145,5", "2026-05-03T12:00"),
        (1777766400, "2026-05-03T00:00"),
        (1777766400000, "2026-05-03T00:00"),
    ],
)
def test_date_spellings(typed, meant):
    assert read_date(typed, "day-first") == f"{meant}:00Z"


@pytest.mark.parametrize(
    "typed", ["2 weeks ago", "May 3", "2026", "0", "2026-13-45", "soon", "5 Rhagfyr 2026"]
)
def test_no_part_of_a_date_is_made_up(typed):
    assert read_date(typed) is None


@given(
    st.dates(date(1990, 1, 1), date(2060, 1, 1)),
    st.sampled_from(
        [
            ("%d/%m/%Y", "day-first"),
            ("%d-%m-%Y %H:%M:%S", "day-first"),
            ("%m/%d/%Y", "month-first"),
            ("%m %d, %Y", "month-first"),
            ("%Y.%m.%d %H:%M", "day-first"),
            ("%d-%b-%Y", "month-first"),
        ]
    ),
)
def test_any_day_reads_back(day, spelling):
    pattern, order = spelling
    assert read_date(day.strftime(pattern), order) == f"{day}T00:00:00Z"


@pytest.mark.parametrize(("proof", "meant"), [("13/02", "2026-02-01"), ("02/13", "2026-01-02")])
def test_one_row_settles_the_order_of_day_and_month_for_all(read, proof, meant):
    records = read(f"text,date\na,01/02/2026\nb,{proof}/2026\n")
    assert column(records, "created_at") == [f"{meant}T00:00:00Z", "2026-02-13T00:00:00Z"]


@pytest.mark.parametrize("others", ["", "b,13/02/2026\nc,02/13/2026\n"])
def test_an_open_order_of_day_and_month_is_asked_for(read, others):
    content = f"text,date\na,01/02/2026\n{others}"
    with pytest.raises(UnreadableFile, match=r"'01/02/2026' on line 2 .* --date-order"):
        read(content)
    assert read(content, date_order="day-first")[0]["created_at"] == "2026-02-01T00:00:00Z"


def test_an_unambiguous_date_column_is_preferred(read):
    [record] = read("text,date,time,published\na,01/02/2026,10:30,2026-02-01\n")
    assert record["created_at"] == "2026-02-01T00:00:00Z"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("4,5", (4.5, None)),
        ("４", (4, None)),
        ("FOUR", (4, None)),
        ("★★★★☆", (4, None)),
        ("8/10", (8, 10)),
        ("4.0 out of 5 stars", (4, 5)),
        ("4,0 sur 5 étoiles", (4, 5)),
        ("5つ星のうち4.0", (4, 5)),
        ("80%", (80, 100)),
        ("5 - Very satisfied", (5, None)),
        ("about 4", None),
        ("-1", None),
        ("inf", None),
    ],
)
def test_rating_spellings(typed, meant):
    assert read_stars(typed) == meant


@pytest.mark.parametrize(
    ("rows", "options", "scale"),
    [
        ("a,4\nb,5\n", {}, 5),
        ("a,4\nb,9.2\n", {}, 10),
        ("a,4\nb,80\n", {}, 100),
        ("a,4\n" * 200 + "b,44\n", {}, 5),
        ("a,4\nb,5\n,9\n", {}, 5),
        ("a,4\nb,5\n", {"stars_max": 10}, 10),
    ],
    ids=["five", "ten", "hundred", "one slip", "totals row", "stated"],
)
def test_the_whole_column_decides_the_scale(read, rows, options, scale):
    first = read(f"text,rating\n{rows}", **options)[0]
    assert (first["stars"], first["stars_max"]) == (4, scale)


def test_an_unreadable_date_or_rating_is_pointed_out_and_costs_no_review(opened):
    file = opened("id,text,date,rating\n1,a,2026-05-01,4\n2,b,soon,#REF!\n3,,N/A,n/a\n")
    assert column(file.records(), "review_id") == ["1", "2", "3"]
    assert file.warnings == [
        "an unreadable date is left out in 1 of the rows, first 'soon' on line 3",
        "an unreadable or off-scale rating is left out in 1 of the rows, first '#REF!' on line 3",
        "no text in 1 of the rows, first on line 4",
    ]


@pytest.mark.parametrize("typed", ["r1 ", "12.0", "5e+17", "NA"])
def test_a_json_string_is_the_id_that_kafka_would_see(read, typed):
    [record] = read(*json_lines({"review_id": typed, "item_id": typed, "text": "ok"}))
    assert (record["review_id"], record["item_id"]) == (typed, typed)
