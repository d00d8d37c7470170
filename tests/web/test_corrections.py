"""Correcting through the API and the pages, with no stream behind them."""

import csv
import gzip
import io
import json
from dataclasses import replace
from functools import partial
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from tests.web.events import HOSTILE, SUBTOPICS, erased, rated, saying
from tools.harness.site import running_site
from tools.harness.waiting import wait_until
from tools.harness.workers import Deployment
from topicstars.corrections import stars_of
from topicstars.files.read.upload import MAX_UNPACKED_BYTES
from topicstars.training.lots import is_in_lot
from topicstars_services.cli.corrections import corrections
from topicstars_services.store.corrected import CorrectedReviews
from topicstars_services.store.tokens import Tokens


@pytest.fixture(scope="module")
def site(new_deployment, tmp_path_factory, web_model):
    """A site of its own, since corrections would move the other tests' figures."""
    with (
        Deployment(new_deployment(), tmp_path_factory.mktemp("corrections")) as deployment,
        running_site(deployment) as site,
    ):
        deployment.activate(web_model)
        says = {"host": "The host was rude and never answered."}
        site.store(
            [rated(f"q{n}", host=1, says=says, version=web_model.version) for n in range(60)]
        )
        yield site


@pytest.fixture
def stored(site, web_model):
    def store(review_id, **fields):
        event = rated(review_id, **{"item": review_id, "version": web_model.version, **fields})
        site.store([event])
        return event

    return store


def post(site, review_id, ratings=None, **more):
    body = {"review_id": review_id, "ratings": ratings or {}, **more}
    return site.http.post("/api/corrections", json=body)


def undo_all(site):
    for entry in site.get("/api/corrections", per_page=500)["corrections"]:
        site.http.delete("/api/corrections", params={"review_id": entry["review_id"]})


def test_corrections_add_up_show_in_the_figures_and_can_be_undone(site, stored):
    event = stored("a", location=5, host=4)
    first = post(site, "a", {"location": 1}).json()["review"]
    second = post(site, "a", {"host": None, "cleanliness": 2}).json()
    assert stars_of(second["review"]) == {"location": 1, "cleanliness": 2}
    assert post(site, "a", {"cleanliness": 2}).json() == second
    assert site.get("/api/corrections")["corrections"][0] == second
    site.wait_for_count(1, item="a", topic="location", stars=1)
    assert site.count(item="a", topic="host") == 0

    undone = site.http.delete("/api/corrections?review_id=a").json()["review"]
    assert undone | {"sequence": event["sequence"]} == event
    assert event["sequence"] < first["sequence"] < second["review"]["sequence"] < undone["sequence"]
    site.wait_for_count(1, item="a", topic="location", stars=5)


@pytest.mark.parametrize(
    ("review_id", "body", "status", "words"),
    [
        ("q1", {"ratings": {"pool": 1}}, 422, "location, cleanliness, host"),
        ("q1", {"ratings": {"host": 6}}, 422, "5 or less"),
        ("q1", {"ratings": {"host": True}}, 422, "whole number"),
        ("q1", {}, 422, "or confirm"),
        ("q1", {"confirm": True, "text": "What it once said."}, 409, "edited"),
        ("nobody", {"confirm": True}, 404, "unknown"),
    ],
)
def test_a_faulty_correction_is_explained_and_not_stored(site, review_id, body, status, words):
    answer = post(site, review_id, **body)
    assert (answer.status_code, words in answer.json()["detail"]) == (status, True)
    assert not site.deployment.database.reviews.find_one("q1")["corrected"]


def test_the_store_keeps_a_correction_until_an_edit_and_erases_it_with_the_review(site, stored):
    def document():
        return site.deployment.database.reviews.find_one("b")

    stored("b", location=5)
    post(site, "b", {"location": 2})
    stored("b", location=4)
    assert (stars_of(document()), stars_of(document()["original"])) == (
        {"location": 2},
        {"location": 4},
    )
    stored("b", location=4, says={"location": "Edited."})
    stored("b", location=4)
    assert (stars_of(document()), document()["corrected"]) == ({"location": 4}, False)

    post(site, "b", {"location": 2})
    site.store([erased("b")])
    assert not document().keys() & {"correction", "corrected_at", "original"}
    assert post(site, "b", {"location": 2}).status_code == 404


def test_a_reviews_page_shows_the_subtopics_that_its_corrected_stars_allow(site, web_model):
    site.deployment.activate(model := replace(web_model, subtopics=SUBTOPICS))
    site.store([saying(rated("e", cleanliness=1, version=model.version), "mould", "kettle")])

    def shown():
        text = site.http.get("/review?id=e").text
        return [f"/reviews?subtopic={id_}" in text for id_ in ("mould", "kettle")]

    wait_until(lambda: shown() == [True, True], "the subtopics", 30)
    post(site, "e", {"cleanliness": 5})
    assert shown() == [False, True]
    site.deployment.activate(web_model)


def test_a_read_only_token_sees_the_pages_and_cannot_correct(site):
    secret, _ = site.deployment.within(
        "default", lambda db: Tokens(db).create(None, read_only=True)
    )
    ask = partial(site.http.request, headers={"Authorization": f"Bearer {secret}"})
    refused = [
        ask("POST", "/api/corrections", json={"review_id": "q1", "confirm": True}),
        ask("POST", "/api/corrections/sheet", content="review_id,host\nq1,5"),
        ask("DELETE", "/api/corrections?review_id=q1"),
    ]
    assert {answer.status_code for answer in refused} == {403}
    for path in ("/check", "/review?id=q1"):
        shown = ask("GET", path).text
        assert ("can only read" in shown, "<button" in shown) == (True, False)


def test_a_new_cluster_gets_the_corrections_and_a_restored_backup_gets_them_back(site, stored):
    reviews = site.deployment.database.reviews

    def reconcile(in_kafka):
        reviews.update_many({}, {"$unset": {"unsent": ""}})
        site.deployment.within("default", lambda db: CorrectedReviews(db).reconcile(in_kafka))
        return reviews.find_one("d")

    stored("d", host=5)
    backup = reviews.find_one("d")
    post(site, "d", {"host": 1})
    note = reconcile({})["correction"]
    assert reviews.find_one("d")["unsent"]
    assert "unsent" not in reconcile({"d": note})
    reviews.replace_one({"_id": "d"}, backup)
    assert stars_of(reconcile({"d": note})) == {"host": 1}


def test_only_offered_reviews_of_the_lot_measure_accuracy(site, web_model):
    undo_all(site)
    offered = [event["review_id"] for event in site.get("/api/check", count=20)]
    drawn = list(filter(is_in_lot, offered))
    assert len(drawn) == 4
    wrong = {"location": None, "cleanliness": None, "host": 5}
    assert not post(site, drawn[0], wrong, confirm=True).json()["random"]
    for review_id in offered:
        answer = post(site, review_id, wrong, confirm=True, offered=True).json()
        assert answer["random"] == (review_id in drawn[1:])
    assert not {event["review_id"] for event in site.get("/api/check", count=30)} & {*offered}

    [measured] = site.get("/api/accuracy", count=0)
    assert (measured["version"], measured["accuracy"]["reviews"]) == (web_model.version, 3)
    assert measured["accuracy"]["f1"]["value"] == 0 < measured["accuracy"]["f1"]["high"] < 0.8


def test_a_sheet_goes_out_and_comes_back(site):
    undo_all(site)
    sheet = site.http.get("/api/corrections/sheet", params={"format": "csv", "count": 5})
    rows = list(csv.DictReader(io.StringIO(sheet.content.decode("utf-8-sig"))))
    rows[0]["checked"], rows[1]["Location"] = "yes", "3"

    def upload():
        writer = csv.DictWriter(edited := io.StringIO(), rows[0])
        writer.writeheader()
        writer.writerows(rows)
        return site.http.post("/api/corrections/sheet", content=edited.getvalue()).json()

    rows[4]["Host"] = "7"
    assert "line 6" in upload()["detail"]
    assert site.get("/api/corrections")["total"] == 0
    rows.pop()
    assert upload().items() >= {"whole": 1, "partial": 1, "untouched": 2}.items()
    assert stars_of(site.get("/api/review", id=rows[1]["review_id"]))["location"] == 3


def test_a_small_upload_that_unpacks_to_a_huge_one_is_refused(site):
    huge, workbook = b"review_id,location\n" + b" " * MAX_UNPACKED_BYTES, io.BytesIO()
    with ZipFile(workbook, "w", ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", huge)
    for body, fault in (
        (gzip.compress(huge), "unpacks to over"),
        (workbook.getvalue(), "unpacks to over"),
        (workbook.getvalue()[:-50], "damaged"),
        (b"PAR1", "should be an .xlsx or CSV"),
    ):
        answer = site.http.post("/api/corrections/sheet", content=body)
        assert (answer.status_code, fault in answer.json()["detail"]) == (422, True)


def test_the_commands_export_import_list_and_undo(site, tmp_path):
    def run(*arguments):
        words, env = list(map(str, arguments)), site.deployment.env
        return CliRunner().invoke(corrections, words, env=env, catch_exceptions=False).stdout

    undo_all(site)
    assert "Wrote 5 reviews" in run("export", "--out", sheet := tmp_path / "s.xlsx", "--count", 5)
    assert "5 left out" in run("import", sheet)
    assert "5 checked in whole" in run("import", sheet, "--all-checked")
    listed = list(map(json.loads, run("list").splitlines()))
    assert sorted(entry["random"] for entry in listed) == [False] * 4 + [True]
    run("undo", *(entry["review_id"] for entry in listed))
    assert not run("list")


def test_a_person_corrects_a_review_on_its_page_at_a_phones_width(site, stored, page):
    stored(f"c {HOSTILE}", location=5, host=4, says={"host": f"{HOSTILE}\r\nand so on."})
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(str(site.http.build_request("GET", "/review", params={"id": f"c {HOSTILE}"}).url))

    def choose(topic, stars):
        page.get_by_role("radiogroup", name=topic).get_by_label(stars).check()

    page.get_by_role("button", name="Save changes").click()
    expect(page.get_by_role("alert")).to_have_text("Nothing is changed yet.")
    choose("Location", "Not judged")
    choose("Cleanliness", "2 stars")
    page.get_by_role("button", name="Save changes").click()
    expect(page.locator(".ratings dt")).to_have_text(["Host", "Cleanliness", "Overall"])
    expect(page.get_by_role("radiogroup", name="Location")).to_contain_text("The model gave 5")
    assert page.evaluate("document.documentElement.scrollWidth") == 360

    page.get_by_role("button", name="Confirm all").click()
    expect(page.get_by_text("Checked in whole")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".ratings dt")).to_have_text(["Location", "Host", "Overall"])


def test_a_person_checks_reviews_by_keyboard_alone(site, page):
    undo_all(site)
    page.goto(f"{site.url}/check")

    def press(*keys):
        """Gives the review that was shown, once another has taken its place."""
        shown = page.locator("#offer .byline a").first.inner_text()
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator("#offer .byline a").first).not_to_have_text(shown)
        return shown.removeprefix("Review ")

    first = press("2", "ArrowDown", "0", "ArrowDown", "5", "Enter")
    skipped, undone = press("s"), press("Enter")
    press("u")
    assert press("s") == undone
    [entry] = site.get("/api/corrections")["corrections"]
    assert (entry["review_id"], entry["whole"]) == (first, True)
    assert entry["ratings"] == {"location": 2, "cleanliness": None, "host": 5}

    assert not {press("Enter") for _ in range(10)} & {first, skipped, undone}
    expect(page.locator("#results")).to_contain_text("11 reviews")
    expect(page.locator("#results tbody")).to_contain_text("active")

    sheet = {"name": "own.csv", "mimeType": "text/csv", "buffer": b"review_id,host\nq1,5\nx,5"}
    page.get_by_label("The edited sheet").set_input_files(sheet)
    page.get_by_role("button", name="Upload").click()
    expect(page.locator("output")).to_contain_text("1 corrected in part; an unknown review")
