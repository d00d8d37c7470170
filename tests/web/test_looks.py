from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.web.contrast import low_contrast
from tests.web.events import HOSTILE, SUBTOPICS, rated, saying

NESTED = {"app": {"beta": True, "os": None, "tags": ["a", {"b": 1.5}], HOSTILE: HOSTILE}}


@pytest.fixture(scope="module", autouse=True)
def every_shade(site):
    """An item for each number of stars, since tables are tinted by them."""
    events = [rated(item=f"kiosk {n}", day=None, location=n) for n in [1, 2, 3, 4, 5] * 3]
    events = [saying(event, *(each.id for each in SUBTOPICS)) for event in events]
    site.store([*events, rated("nested", "kiosk", None, location=4) | {"metadata": NESTED}])
    site.wait_for_count(1, item="kiosk")


def test_all_text_has_enough_contrast_in_both_colour_schemes(site, page, web_model):
    site.activate(replace(web_model, subtopics=SUBTOPICS))
    page.goto(site.url)
    paths = [link.get_attribute("href") for link in page.locator(".masthead nav a").all()]
    faults = set()

    for path in [*paths, "/item?id=attic", "/review?id=nested", "/reviews?words=awful&since=x"]:
        page.goto(site.url + path)
        faults |= low_contrast(page)

    site.activate(web_model)
    assert sorted(faults) == []
    page.evaluate("document.querySelector('h1').style.color = '#555'")
    assert [scheme for scheme, _ in low_contrast(page)] == ["dark"]


def test_nested_metadata_is_shown_as_lists(site, page):
    page.goto(f"{site.url}/review?id=nested")
    app = page.locator("dd > dl.metadata").first

    expect(app.locator("> div > dt")).to_have_text(["beta", "os", "tags", HOSTILE])
    expect(app.locator("dd:not(:has(dd))")).to_have_text(["yes", "none", "1.5", HOSTILE])
    expect(app.get_by_role("listitem")).to_have_count(2)


def test_the_items_table_keeps_its_headings_while_it_scrolls(site, page):
    page.set_viewport_size({"width": 360, "height": 240})
    page.goto(f"{site.url}/items")

    page.locator("tbody tr").last.evaluate("(row) => row.scrollIntoView({block: 'end'})")

    expect(page.locator("tbody th").last).to_be_in_viewport()
    expect(page.locator("tbody th").first).not_to_be_in_viewport()
    expect(page.locator("thead th").first).to_be_in_viewport()
