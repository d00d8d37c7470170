"""Files in the layouts of real sites and survey tools, read with no options. All are made up."""

import json
from pathlib import Path

import pytest

from topicstars.files.read.reader import open_reviews
from topicstars.files.read.source import Source, UnreadableFile

REPORTED = Path(__file__).with_name("reported")
EXPECTED = list(map(json.loads, (REPORTED / "expected.jsonl").read_text("utf-8").splitlines()))


@pytest.mark.parametrize("expected", EXPECTED, ids=lambda expected: expected["file"])
def test_a_reported_file_gives_its_count_and_first_review(expected):
    with open_reviews(Source(REPORTED / expected["file"])) as file:
        first, *others = file.reviews()
    found = first | {"count": 1 + len(others), "created": (first["created_at"] or "")[:10]}
    for field in expected.keys() & found.keys():
        assert found[field] == expected[field], field
    assert all(part in first["text"] for part in expected["holds"])
    assert not any(part in first["text"] for part in expected.get("lacks", ()))


GOOD, BAD = "The room was clean and quiet.", "It broke after a week of use."
DAY = "2026-03-14"
PLAY = {"userComment": {"text": GOOD, "starRating": 5, "lastModified": {"seconds": "1773446400"}}}

# Each gives its file, and the id, item, day, stars and text of its first review.
LAYOUTS = {
    "german.csv": (
        f"Nr;Produktname;Bewertungsdatum;Bewertung;Bewertungstext;Antwort\n"
        f"1;Kanne;5. März 2026;4,0 von 5 Sternen;{GOOD};Vielen Dank für das nette Lob.\n",
        (None, "Kanne", "2026-03-05", 4, GOOD),
    ),
    "french.csv": (
        f"Auteur;Nom de l'établissement;Date de l'avis;Note;Titre de l'avis;Avis\n"
        f"Léa;Le Pin;3 août 2026;4/5;Très bien;{GOOD}\n",
        (None, "Le Pin", "2026-08-03", 4, f"Très bien\n{GOOD}"),
    ),
    "spanish.csv": (
        f"Informe de reseñas\n\nUsuario,Producto,Fecha,Puntuación,Comentario\n"
        f"Ana,Taza,14 de marzo de 2026,5 estrellas,{GOOD}\n",
        (None, "Taza", DAY, 5, GOOD),
    ),
    "russian.csv": (
        "Товар,Дата отзыва,Оценка,Достоинства,Недостатки,Комментарий\n"
        "Чайник,14 марта 2026 г.,4,Быстрый,Нет,Куплю ещё\n",
        (None, "Чайник", DAY, 4, "Куплю ещё\nPros: Быстрый"),
    ),
    "japanese.csv": (
        "商品名,投稿日,評価,レビュータイトル,レビュー本文\n"
        "急須,2026年3月14日,5,満足,使いやすいです。\n",
        (None, "急須", DAY, 5, "満足\n使いやすいです。"),
    ),
    "unknown-language.csv": (
        f"Nimi,Kuupäev,Arvustus\nMari Maasikas,{DAY},{GOOD}\nJaan Tamm,{DAY},{BAD}\n",
        (None, None, DAY, None, GOOD),
    ),
    "no-header.tsv": (f"{GOOD}\t1\n{BAD}\t0\n", (None, None, None, None, GOOD)),
    "labels.csv": (
        f"review,what was said\npositive,{GOOD}\nnegative,{BAD}\n",
        (None, None, None, None, GOOD),
    ),
    "terse.csv": ("text,extra\n" + f"Good,{BAD}\n" * 20, (None, None, None, None, "Good")),
    "terse-german.csv": ("Sterne,Kommentar\n" + "5,Gut\n" * 20, (None, None, None, 5, "Gut")),
    "employer.csv": (
        f"firm,date_review,job_title,overall_rating,work_life_balance,headline,pros,cons\n"
        f"Acme,{DAY},Clerk,2,4,Mixed,Kind people,Low pay\n",
        (None, "Acme", DAY, 2, "Mixed\nPros: Kind people\nCons: Low pay"),
    ),
    "extranet.csv": (
        "Review date,Guest name,Reservation number,Review title,Positive review,Negative review,"
        f"Review score,Staff,Property reply\n{DAY},Pat,40021,,Bed,Nothing at all!,8,10,{BAD}\n",
        (None, None, DAY, 8, "Pros: Bed"),
    ),
    "product-rows.csv": (
        "id,name,reviews.date,reviews.rating,reviews.text,reviews.username\n"
        f"AV1,Kettle,{DAY},5,{GOOD},pat\nAV1,Kettle,{DAY},1,{BAD},sam\n"
        f"AV1,Kettle,{DAY},3,Fine,kim\n",
        (None, "Kettle", DAY, 5, GOOD),
    ),
    "averages.csv": (
        "Restaurant,Rating,Review,Reviewer Rating,Total reviews\n"
        f"Pine,4.3,{GOOD},5,88\nPine,4.3,{BAD},1,88\n",
        (None, "Pine", None, 5, GOOD),
    ),
    "shop.csv": (
        "comment_ID,comment_author,comment_date,comment_content,product_SKU,rating\n"
        f"901,Pat,{DAY},{GOOD},MUG-1,5\n",
        ("901", "MUG-1", DAY, 5, GOOD),
    ),
    "marketplace.csv": (
        "order_id,review_score,review_comment_title,review_comment_message,review_creation_date,"
        f"review_answer_timestamp\no1,5,Bom,{GOOD},{DAY},2026-04-01\n",
        (None, None, DAY, 5, f"Bom\n{GOOD}"),
    ),
    "form.csv": (
        "Timestamp,What is your name?,How would you rate us?,Did you like it?,"
        "What did you like least?,Anything else you would like to tell us?\n"
        f"2026/03/14 9:00:00 AM GMT,Pat Example,4 - Good,Yes,Parking,{GOOD}\n",
        (None, None, DAY, 4, f"{GOOD}\nCons: Parking"),
    ),
    "numbered-questions.csv": (
        "StartDate,ResponseId,Q1,Q2\nStart Date,Response ID,Please rate your stay,"
        'What could we improve?\n"{""ImportId"":""startDate""}",,,\n'
        f"{DAY},R_1,4,{BAD}\n",
        ("R_1", None, DAY, 4, f"Cons: {BAD}"),
    ),
    "long-question.csv": (
        f'Timestamp,"What did you think?\nWrite all you want.",Rating\n{DAY},{GOOD},4\n',
        (None, None, DAY, 4, GOOD),
    ),
    "questions-asked.csv": (
        "text,extra\nWhy so slow?,Who made this?\nFine,x\n",
        (None, None, None, None, "Why so slow?"),
    ),
    "two-headers.csv": (
        "Respondent ID,Collector ID,Start Date,How satisfied are you?,Any other thoughts?\n"
        f",,,Response,Open-Ended Response\n1140,77,03/14/2026,5,{GOOD}\n",
        ("1140", None, DAY, 5, GOOD),
    ),
    "play-api.json": (
        {"reviews": [{"reviewId": "g1", "authorName": "Pat", "comments": [PLAY]}]},
        ("g1", None, DAY, 5, GOOD),
    ),
    "feed.json": (
        {
            "feed": {
                "title": {"label": "Customer Reviews"},
                "entry": [
                    {"id": {"label": "55"}, "im:rating": {"label": "5"}, "content": {"label": GOOD}}
                ],
            }
        },
        ("55", None, None, 5, GOOD),
    ),
    "place.json": (
        {"result": {"name": "Pine Inn", "rating": 4.4, "reviews": [{"rating": 5, "text": GOOD}]}},
        (None, "Pine Inn", None, 5, GOOD),
    ),
    "products.json": (
        [
            {"name": "Lid", "content": BAD, "reviews": []},
            {"name": "Mug", "content": BAD, "reviews": [{"body": GOOD, "score": 5}]},
        ],
        (None, "Mug", None, 5, GOOD),
    ),
    "by-id.json": (
        {"-Nab": {"comment": GOOD}, "-Ncd": {"comment": BAD}},
        ("-Nab", None, None, None, GOOD),
    ),
    "by-item.json": (
        {"Pine Inn": [{"text": GOOD}], "Elm Inn": [{"text": BAD}]},
        (None, "Pine Inn", None, None, GOOD),
    ),
    "by-column.json": (
        {"text": {"0": GOOD, "1": BAD}, "stars": {"0": 5, "1": 1}},
        (None, None, None, 5, GOOD),
    ),
    "split.json": (
        {"columns": ["text", "stars"], "index": [0], "data": [[GOOD, 5]]},
        (None, None, None, 5, GOOD),
    ),
    "authors-others.json": (
        [{"text": GOOD, "user": {"reviews": [{"text": BAD}]}, "metadata": {"product": "Mug"}}],
        (None, None, None, None, GOOD),
    ),
    "spanish-form.csv": (
        "¿Qué te gustó?,¿Qué no te gustó?,Valoración\nLa cama,El ruido,4\n",
        (None, None, None, 4, "Pros: La cama\nCons: El ruido"),
    ),
    "open-question.csv": (
        f"How did you like your stay?,What is the best way to contact you?\n{BAD},by phone\n",
        (None, None, None, None, BAD),
    ),
    "export.json": (
        {"name": "export-7", "edges": [{"node": {"id": "n1", "message": GOOD}}]},
        ("n1", None, None, None, GOOD),
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_needs_no_options(opened, name):
    content, expected = LAYOUTS[name]
    file = opened(content if isinstance(content, str) else json.dumps(content), name)
    first = next(file.reviews())
    review_id = None if "ids are made" in file.description else first["review_id"]
    day = first["created_at"] and first["created_at"][:10]
    assert (review_id, first["item_id"], day, first["stars"], first["text"]) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"n,left,right\n1,{GOOD},{BAD}\n", "any of 'right', 'left' could be the reviews' text"),
        ("n,feedback\n1,0\n2,1\n", "no column looks like the reviews' text"),
        (f"{GOOD}\n{BAD}\n", "--format text"),
    ],
)
def test_a_doubtful_text_is_asked_for(read, content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(content)


def test_equally_likely_ratings_are_named_and_left_out(opened):
    file = opened("text,Food rating,Service rating\nFine,4,2\n")
    assert "'Food rating', 'Service rating'" in file.warnings[0]
    assert "stars" not in next(file.records())


@pytest.mark.parametrize(
    ("last", "count"),
    [("Total,7,", 1), ("Gesamt:,,", 1), (',3.5,"Average"', 2), ("Average,3,", 2), (",4,", 2)],
)
def test_a_total_is_no_review_and_a_short_review_is_no_total(read, last, count):
    assert len(read(f"text,rating,hotel\nFine,4,Pine\n{last}\n")) == count


@pytest.mark.parametrize(
    ("cons", "is_opinion"),
    [
        ("No Negative", False),
        (" Absolutely nothing! ", False),
        ("n/a", False),
        ("Rien à signaler", False),
        ("All good", False),
        ("-", False),
        ("No parking", True),
        ("Nothing worked", True),
        ("Everything", True),
    ],
)
def test_a_placeholder_is_no_complaint(read, cons, is_opinion):
    record = read(f"liked,disliked\nBed,{cons}\nView,Noise\n")[0]
    assert record["text"] == "Pros: Bed" + f"\nCons: {cons}" * is_opinion


@pytest.mark.parametrize(
    ("content", "released"),
    [
        ("pros,cons\nBed,Nothing\n", 'text\n"Bed\nNothing"\n'),
        ("pros,cons,comments\nBed,Noise,Fine\n", "text\nFine\n"),
        ("title,text\n" + "Jaws,Fine\n" * 9, "text\nFine\n"),
    ],
    ids=["halves", "halves beside a body", "a film's title"],
)
def test_a_made_id_is_still_of_the_text_as_first_read(read, content, released):
    assert read(content)[0]["review_id"] == read(released)[0]["review_id"]
