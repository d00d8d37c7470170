"""The filter and the comparison in a browser, and every count against the list that it opens."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.web.events import SUBTOPICS, month, rated, saying, unrated
from tools.harness.site import running_site
from tools.harness.waiting import wait_until
from tools.harness.workers import Deployment

LINKED_COUNTS = """[...document
    .querySelectorAll("main :is([href^='/reviews'], [href^='/items'])")]
    .map((link) => [link.getAttribute("href"), link.textContent.trim()])"""


def of_release(release, stars, events):
    return [event | {"metadata": {"release": release}, "stars": stars} for event in events]


@pytest.fixture(scope="module")
def shop(new_deployment, tmp_path_factory, web_model):
    """Release 2 brought mould. Some reviews are unread, silent, undated or of another model."""
    model = replace(web_model, subtopics=SUBTOPICS)
    rated_by = {"version": model.version}
    mouldy = month("2025-02", 25, 25, item="attic", **rated_by)
    events = [
        *of_release("1", 5, month("2025-01", 2, 40, **rated_by)),
        *of_release("1", 4, month("2025-01", 1, 20, item="attic", **rated_by)),
        *of_release("2", 5, [saying(e, "welcome") for e in month("2025-02", 0, 35, **rated_by)]),
        *of_release("2", 1, [saying(event, "mould", "kettle") for event in mouldy]),
        *of_release("2", 2, month("2025-02", 6, 6, item="attic", version="older")),
        rated(item="attic", **rated_by),
        rated(item="attic", day=None, location=1, **rated_by),
        rated(item="attic", **rated_by) | {"status": "skipped"},
    ]
    with (
        Deployment(new_deployment(), tmp_path_factory.mktemp("shop")) as deployment,
        running_site(deployment) as site,
    ):
        deployment.activate(model)
        site.store(events)
        site.wait_for_count(len(events))
        yield site


def test_every_linked_count_opens_a_list_of_just_so_many(shop, page):
    counts = set()
    for path in [
        "/?unit=month",
        "/?unit=month&metadata.release=2&since=2025-01-10",
        "/?by=metadata.release&segment=2",
        "/item?id=attic&unit=month",
        "/item?id=attic&by=item&segment=attic&reviewer_stars=1&reviewer_stars=5",
        "/items?until=2025-02-10",
        "/topics?item=attic",
    ]:
        assert page.goto(shop.url + path).ok
        for href, text in page.evaluate(LINKED_COUNTS):
            if count := re.search(r"^([\d,]+)(?: \w|$)|\((\d+) reviews?\)", text):
                counts.add((href, int((count[1] or count[2]).replace(",", ""))))

    listed = {(href, shop.http.get(f"/api{href}").json()["total"]) for href, _ in counts}

    assert listed == counts
    assert len(counts) > 60
    assert any("rated_like" in href for href, _ in counts)


def test_the_overview_leads_with_what_to_fix_and_keeps_its_filter_from_page_to_page(shop, page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(shop.url)
    expect(page.get_by_role("heading", level=2).first).to_have_text("What to fix first")

    page.locator(".filter summary").click()
    page.get_by_label("release", exact=True).fill("2")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".lead")).to_contain_text("66 reviews of 2 items")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator("#complaints").get_by_role("link", name="Mould in the shower", exact=True).click()
    expect(page.get_by_role("heading", level=2)).to_have_text("25 reviews: Mould in the shower")
    expect(page.locator(".tag.complaint").first).to_have_text("Mould in the shower")
    page.get_by_role("navigation", name="Main").get_by_role("link", name="Items").click()
    page.get_by_role("link", name="attic").click()
    expect(page.locator(".lead")).to_contain_text("31 reviews")
    expect(page.locator(".says")).to_contain_text("They ask for “A kettle” (25 reviews).")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    page.get_by_role("link", name="release 2").click()
    expect(page.locator(".lead")).to_contain_text("54 reviews")


def test_two_releases_or_any_dates_are_compared_and_a_mistake_keeps_the_form(shop, page):
    page.goto(shop.url)
    page.get_by_text("Compare two segments").click()
    page.get_by_label("Look at").fill("2")
    page.get_by_label("Against").fill("1")
    page.get_by_role("button", name="Set side by side").click()
    expect(page.locator("#changes")).to_contain_text("release 2 against release 1")
    expect(page.get_by_role("article").first).to_contain_text("▲ Worse Mould in the shower")

    days = ["2025-02-01", "2025-02-28", "2025-01-01", "2025-01-31"]
    for field, day in zip(page.locator(".others [type=date]").all(), days, strict=True):
        field.fill(day)
    page.get_by_role("button", name="Use these dates").click()

    first = page.get_by_label("Earlier, first day")
    expect(first).to_have_accessible_description("Choose two periods, the earlier one first.")
    expect(first).to_have_value("2025-02-01")


@pytest.mark.parametrize(
    "path", ["overview", "items", "reviews.csv", "topics", "models", "trainer"]
)
def test_an_unknown_parameter_is_an_error_on_every_call(shop, path):
    answer = shop.http.get(f"/api/{path}?source=app")

    assert (answer.status_code, list(answer.json()["fields"])) == (422, ["source"])
    assert shop.http.get(f"/api/{path}?project=default").is_success


def test_the_overview_keeps_up_while_reviews_are_being_rated(shop, page):
    late = rated(item="late", day=None, host=5)
    shop.store([unrated(late)])
    wait_until(lambda: shop.get("/api/overview")["coverage"]["waiting"], "a waiting review")
    page.goto(shop.url)
    page.get_by_text("Every topic, with counts").click()
    expect(page.locator(".lead")).to_contain_text("1 more is waiting")

    shop.store([late])

    expect(page.locator(".lead")).to_contain_text("130 reviews of 3 items")
    expect(page.locator("#changes table")).to_be_visible()
