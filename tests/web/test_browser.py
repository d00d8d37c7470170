import pytest
from playwright.sync_api import Error, expect

from tests.web.events import HOSTILE, rated

PAGES = [
    "/",
    "/alerts",
    "/items",
    "/item?id=attic",
    "/reviews",
    "/topics",
    "/check",
    "/live",
    "/docs",
    "/missing",
]
UNNAMED_CONTROLS = """[...document.querySelectorAll("input:not([type=hidden]), select, textarea")]
    .filter((control) => !control.labels.length && !control.ariaLabel).length"""
SUBMIT_FORM = """(action) => document.body.appendChild(
    Object.assign(document.createElement("form"), {action, method: "post"})).submit()"""


def test_a_host_goes_from_what_got_worse_to_the_words_behind_it_by_keyboard(site, page):
    def follow(link):
        link.focus()
        with page.expect_navigation():
            page.keyboard.press("Enter")

    page.goto(f"{site.url}/?unit=month")
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_text("Skip to the content")
    finding = page.get_by_role("article").first
    expect(finding).to_contain_text("▲ Worse Cleanliness")
    expect(finding).to_contain_text("25 of 60")

    follow(finding.get_by_role("link", name="Read the complaints: Feb 2025"))
    expect(page.get_by_role("heading", level=2)).to_have_text("25 reviews")
    page.get_by_label("Words").fill("awful")
    follow(page.get_by_role("button", name="Filter"))
    expect(page.get_by_role("heading", level=2)).to_have_text("25 reviews")
    with page.expect_download() as export:
        page.get_by_role("link", name="Export as CSV").press("Enter")
    assert len(export.value.path().read_bytes().splitlines()) == 26

    follow(page.get_by_role("link", name="attic").first)
    expect(page.get_by_role("heading", level=1)).to_have_text("attic")
    follow(page.get_by_role("link", name="The cleanliness was awful.").first)
    expect(page.locator(".tag")).to_have_text(["Host +1.0", "Cleanliness −1.0"])


def test_paging_keeps_the_filters(site, page):
    page.goto(f"{site.url}/reviews?item=flat&topic=cleanliness&stars=4&stars=5")

    page.get_by_role("link", name="Next").click()

    expect(page.get_by_role("navigation", name="Pages")).to_contain_text("Page 2 of 4")
    expect(page.get_by_role("heading", level=2)).to_have_text("94 reviews")


def test_highlights_stay_right_after_emoji_and_markup_stays_text(site, page):
    says = {"location": "👨‍👩‍👧 Près du 𝓹𝓪𝓻𝓴 😀!", "host": HOSTILE}
    review = rated(f"id {HOSTILE}", f"item {HOSTILE}", None, location=5, host=1, says=says)
    site.store([review | {"metadata": {HOSTILE: HOSTILE}}])
    site.wait_for_count(1, item=review["item_id"])

    page.goto(f"{site.url}/reviews?words=pres")
    page.get_by_role("link", name="Review id <img").click()

    assert page.locator("mark").all_text_contents() == list(says.values())
    expect(page.locator("img")).to_have_count(0)
    page.get_by_role("link", name="item <img").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(review["item_id"])
    expect(page.locator("img")).to_have_count(0)


def test_every_page_fits_a_phone_names_its_controls_and_loads_only_from_the_service(site, page):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.set_viewport_size({"width": 360, "height": 740})

    for path in PAGES:
        page.goto(site.url + path)
        page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")

        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path
        assert page.evaluate(UNNAMED_CONTROLS) == 0, path
        assert page.get_by_role("heading", level=1).count() == 1, path
    assert [url for url in requested if not url.startswith(site.url)] == []


def test_a_page_of_another_origin_can_neither_read_nor_write(site, page):
    # The worker's own health check serves as a page on another port.
    page.goto(str(site.worker.get("/healthz").url))
    api = f"{site.url}/api/reviews"

    with pytest.raises(Error, match="Failed to fetch"):
        page.evaluate("(api) => fetch(api)", api)
    with page.expect_response(api) as posted:
        page.evaluate(SUBMIT_FORM, api)

    assert posted.value.status == 403
