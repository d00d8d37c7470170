import csv
import html
import io
from datetime import timedelta

import jsonschema
import orjson
import pytest

from tests.web.events import HOSTILE, erased, rated
from tools.harness.clients import Subscriber
from tools.harness.waiting import wait_until
from topicstars.intake import erasure, parse_review
from topicstars.ordering import Arrival
from topicstars.stages import clean


@pytest.fixture(scope="module")
def barn(site):
    site.store(
        [
            rated("old", "barn", "2020-03-01", location=5, says={"location": "Hot air balloons."}),
            rated("mid", "barn", "2020-03-02", host=2, says={"host": "The air was hot."}),
            rated("new", "barn", "2020-03-03", host=4, location=1),
            rated("undated", "barn", None),
        ]
    )
    site.wait_for_count(4, item="barn")


def test_the_overview_reads_what_the_archiver_stored(site):
    change = site.get("/api/overview", unit="month")["comparison"]["changes"][0]

    assert (change["subject"]["id"], change["verdict"]) == ("cleanliness", "worse")
    assert (change["after"]["count"], change["after"]["mentions"]) == (25, 60)
    assert change["places"] == [{"item_id": "attic", "complaints": 25}]


@pytest.mark.usefixtures("barn")
@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, ["new", "mid", "old", "undated"]),
        ({"per_page": 3, "page": 2}, ["undated"]),
        ({"per_page": 1, "page": 2}, ["mid"]),
        ({"page": 9}, []),
        ({"topic": "host"}, ["new", "mid"]),
        ({"topic": "location", "stars": [1, 2]}, ["new"]),
        ({"stars": 5}, ["old"]),
        ({"since": "2020-03-02"}, ["new", "mid"]),
        ({"until": "2020-03-02", "since": "", "topic": ""}, ["mid", "old"]),
        ({"words": "hot air"}, ["mid", "old"]),
        ({"words": '"hot air"'}, ["old"]),
        ({"group": "no_topic"}, ["undated"]),
    ],
)
def test_reviews_are_filtered_and_paged_newest_first(site, filters, expected):
    found = site.get("/api/reviews", item="barn", **filters)

    assert [review["review_id"] for review in found["reviews"]] == expected


def test_the_export_keeps_every_cell_as_text(site):
    text = '=HYPERLINK("x"), naïve 😀\r\nsecond line'
    site.store([rated("@id", "-shed", None, host=2, says={"host": text})])
    site.wait_for_count(1, item="-shed")

    export = site.http.get("/api/reviews.csv", params={"item": "-shed"})

    [row] = csv.DictReader(io.StringIO(export.content.decode("utf-8-sig"), newline=""))
    assert (row["review_id"], row["item_id"], row["text"]) == ("'@id", "'-shed", f"'{text} ")
    assert (row["Host"], row["Location"]) == ("2", "")


def test_a_big_integer_in_metadata_is_shown_exactly(site):
    metadata = {"order": 10**30 + 1}
    site.store([rated("big", "ledger", None, host=2) | {"metadata": metadata}])
    site.wait_for_count(1, item="ledger")

    assert str(metadata["order"]) in site.http.get("/api/reviews", params={"item": "ledger"}).text


@pytest.mark.parametrize("name", [HOSTILE, "..", '{"$ne": null}', "$text", "a\nb\0"])
def test_any_id_is_only_an_id(site, name):
    site.store([rated(name, name, None, host=5)])
    site.wait_for_count(1, item=name)

    assert site.get("/api/review", id=name)["review_id"] == name
    assert site.get("/api/item", id=name)["reviews"] == 1


def test_an_edit_replaces_a_review_which_counts_for_nothing_until_it_is_rated(site):
    site.store([rated("edited", "mill", None, host=1, says={"host": "Grumpy."})])
    site.wait_for_count(1, words="grumpy")
    edit = rated("edited", "mill", None, host=5, says={"host": "Cheerful."})
    [cleaned] = clean([parse_review(edit, Arrival())])
    cleaned["review"]["revision"] = edit["sequence"].rpartition("-")[0]

    site.store([cleaned])
    site.wait_for_count(0, item="mill")
    assert site.get("/api/overview")["coverage"]["waiting"] == 1
    site.store([edit])
    site.wait_for_count(1, words="cheerful")

    assert site.count(words="grumpy") == 0
    assert site.get("/api/item", id="mill")["topics"][0]["summary"]["distribution"] == [0] * 4 + [1]


def test_an_erased_review_is_gone_before_it_has_passed_the_stages(site):
    site.store([rated("secret", "tower", None, host=1, says={"host": "Xylophone."})])
    site.wait_for_count(1, words="xylophone")

    site.store(clean([erasure("secret", Arrival())]))

    assert site.http.get("/api/review?id=secret").status_code == 404
    assert "Xylophone" not in site.http.get("/api/reviews.csv").text
    site.wait_for_count(0, words="xylophone")
    assert site.http.get("/api/item?id=tower").status_code == 404


def test_a_write_that_lands_long_after_its_time_stamp_is_not_missed(site):
    reviews = site.deployment.database["reviews"]
    model = reviews.find_one({"item_id": "attic"})
    stamp = site.deployment.database.command("hello")["localTime"] - timedelta(seconds=27)

    reviews.insert_one(
        model | {"_id": "late", "item_id": "late", "created_at": None, "changed_at": stamp}
    )

    site.wait_for_count(1, item="late")


def test_live_events_carry_results_and_erasures(site):
    with site.http.stream("GET", "/api/live") as stream:
        lines = stream.iter_lines()
        assert next(lines) == ": listening"
        events = (orjson.loads(line[6:]) for line in lines if line.startswith("data: "))
        own = (event for event in events if event["review_id"] == "fresh")

        site.store([rated("fresh", "hut", None, host=5)])
        assert next(own)["ratings"][0]["name"] == "Host"
        site.store([erased("fresh")])
        assert next(own)["status"] == "deleted"


def test_posted_reviews_are_in_kafka_when_the_answer_comes_and_a_bad_one_stops_them_all(site):
    reviews = [{"review_id": 1, "text": "Lovely 😀"}, {"review_id": "2", "deleted": True}]

    refused = site.http.post("/api/reviews", json=[reviews[0], {"review_id": 3}])
    accepted = site.http.post("/api/reviews", json=reviews)

    assert (refused.status_code, accepted.status_code) == (422, 202)
    assert refused.json()["detail"] == "Review 2: text: Field required. None was sent."
    with Subscriber(site.deployment.kafka, site.deployment.topics.raw) as raw:
        assert sorted(raw.read_all(), key=lambda review: str(review["review_id"])) == reviews
    stages = site.get("/api/status")["stages"]
    assert stages[0] == {"stage": "cleaner", "workers": 0, "lag": 2}


def test_a_post_that_kafka_rejects_is_not_acknowledged(site):
    with site.deployment.rejecting(site.deployment.topics.raw):
        answer = site.http.post("/api/reviews", json={"review_id": 1, "text": "Lovely"})

    assert answer.status_code == 503
    assert "Kafka did not" in answer.json()["detail"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 422, "not JSON"),
        (b"[" * 900 + b"]" * 900, 422, "Review 1"),
        (orjson.dumps([{"review_id": 1, "text": ""}] * 1001), 422, "at most 1,000"),
        (orjson.dumps({"review_id": 1, "text": "", "extra": "x" * 400_000}), 422, "400,000"),
        (b" " * 4_000_001, 413, "Too Large"),
    ],
    ids=["malformed", "nested", "many", "long", "huge"],
)
def test_a_post_past_a_limit_is_refused_with_the_cause(site, body, status, cause):
    answer = site.http.post("/api/reviews", content=body)

    assert (answer.status_code, cause in answer.text) == (status, True)


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/reviews?stars=6", 422, "stars"),
        ("/reviews?since=yesterday", 422, "since"),
        ("/reviews?topic=pool", 404, "no topic"),
        ("/items?page=0", 422, "page"),
        ("/item?id=nowhere", 404, "nowhere"),
        ("/item", 422, "id"),
    ],
)
def test_a_bad_query_is_explained_by_the_page_and_the_api_alike(site, path, status, cause):
    page, answer = site.http.get(path), site.http.get(f"/api{path}")

    assert page.status_code == answer.status_code == status
    assert cause in answer.json()["detail"]
    for message in answer.json()["fields"].values() or [answer.json()["detail"]]:
        assert message in html.unescape(page.text)


def test_a_trial_is_rated_by_the_active_model_and_not_stored(site):
    stored = site.deployment.database["reviews"].count_documents({})

    trial = site.http.post("/api/try", json={"text": "Wonderful location, but the host was rude."})

    stars = {rating["topic"]: rating["stars"] for rating in trial.json()["ratings"]}
    assert stars["location"] > 3 > stars["host"]
    assert site.deployment.database["reviews"].count_documents({}) == stored


def test_an_edit_of_topics_is_a_version_that_workers_hear_of_and_figures_follow(site, web_model):
    edit = {"rename": {"host": "Stay"}, "merge": {"cleanliness": "host"}, "hide": ["location"]}
    undo = {"rename": {"host": "Host"}, "merge": {"cleanliness": None}, "show": ["location"]}

    version = site.http.patch("/api/topics", json=edit).json()["model_version"]
    try:
        wait_until(lambda: site.get("/api/overview")["model_version"] == version, "the edit")
        announced = site.deployment.status().model.version
        topics, latest = site.get("/api/overview")["topics"], site.get("/api/models")[0]
    finally:
        site.http.patch("/api/topics", json=undo).raise_for_status()
        wait_until(lambda: site.get("/api/overview")["model_version"] == web_model.version, "undo")

    assert announced == latest["version"] == version
    assert [topic["summary"]["subject"]["name"] for topic in topics] == ["Stay"]
    assert {change["kind"] for change in latest["changes"]} == {"renamed", "merged", "hidden"}


def test_the_topics_page_says_the_effort_and_what_a_topic_is_not(site):
    page = site.http.get("/topics").text
    assert "Not about: web server" in page
    assert ">Balanced<" in page
    assert site.get("/api/models")[0]["effort"] == "balanced"


def test_a_senseless_edit_is_refused(site):
    answer = site.http.patch("/api/topics", json={"merge": {"host": "host"}})

    assert (answer.status_code, "inside itself" in answer.text) == (422, True)


@pytest.mark.parametrize(
    "path", ["overview", "items", "item?id=attic", "reviews", "topics", "models", "trainer"]
)
def test_answers_match_the_openapi_document(site, path):
    document = site.get("/openapi.json")
    responses = document["paths"][f"/api/{path.partition('?')[0]}"]["get"]["responses"]
    schema = responses["200"]["content"]["application/json"]["schema"]

    answer = site.http.get(f"/api/{path}").raise_for_status().json()

    jsonschema.validate(answer, schema | {"components": document["components"]})


def test_it_says_so_while_mongodb_is_down_and_recovers(site, mongo_server):
    mongo_server.stop()
    try:
        wait_until(lambda: not site.worker.get("/readyz").is_success, "readiness to fail")
        answer = site.http.get("/")
        assert site.worker.get("/healthz").is_success
    finally:
        mongo_server.start()

    assert (answer.status_code, "MongoDB does not answer" in answer.text) == (503, True)
    wait_until(lambda: site.http.get("/").is_success, "the overview")
