from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.web.events import HOSTILE, SUBTOPICS, rated, rerated, saying
from topicstars.subtopic import Subtopic


@pytest.fixture(autouse=True)
def phone(site, page, web_model):
    """Gives a phone's width, and takes back the test's edits."""
    page.set_viewport_size({"width": 360, "height": 740})
    yield
    site.activate(web_model)


def card(page, topic):
    return page.locator(f'[data-topic="{topic}"]')


def fill(page, topic, *, name=None, into=None, hidden=None):
    found = card(page, topic)
    if not found.get_by_label("Name").is_visible():
        found.get_by_text("Rename, merge or hide").press("Enter")
    if name is not None:
        found.get_by_label("Name").fill(name)
    if into is not None:
        found.get_by_label("Merge into").select_option(label=into)
    if hidden is not None:
        found.get_by_label("Hidden").set_checked(hidden)
    return found


def save(page, topic, **fields):
    found = fill(page, topic, **fields)
    with page.expect_navigation():
        found.get_by_label("Name").press("Enter")


def refused(page, topic, label, **fields):
    """Gives the message beside a field."""
    field = fill(page, topic, **fields).get_by_label(label)
    card(page, topic).get_by_role("button").click()
    expect(field).to_have_attribute("aria-invalid", "true")
    return card(page, topic).get_by_role("alert").inner_text()


def test_a_topic_is_renamed_from_its_card_and_the_undo_is_in_the_history(site, page):
    page.goto(f"{site.url}/topics")

    assert "1 to 100 characters" in refused(page, "location", "Name", name=" ")
    assert "both be named" in refused(page, "location", "Name", name="HOST")
    save(page, "location", name=HOSTILE)
    expect(card(page, "location").get_by_role("heading")).to_have_text(HOSTILE)
    save(page, "location", name="Location")

    undo, edit = (page.locator("#versions tbody tr").nth(row) for row in (0, 1))
    expect(edit).to_contain_text(f"{HOSTILE} renamed from Location")
    for words in ("Active", "Restored", f"Location renamed from {HOSTILE}"):
        expect(undo).to_contain_text(words)


def test_an_older_tab_keeps_a_colleagues_edits(site, page):
    page.goto(f"{site.url}/topics")
    theirs = {"rename": {"host": "Owner"}, "hide": ["location"]}
    site.http.patch("/api/topics", json=theirs).raise_for_status()

    assert "renamed 'Host' to 'Owner'" in refused(page, "host", "Name", name="Staff")
    assert "'Location' is hidden" in refused(page, "cleanliness", "Merge into", into="Location")
    save(page, "host", name="Host", into="Cleanliness")

    expect(card(page, "host").get_by_role("heading")).to_have_text("Owner")
    expect(card(page, "host")).to_contain_text("Part of Cleanliness")
    expect(card(page, "cleanliness")).to_contain_text("Includes Owner")
    expect(card(page, "location").locator(".badge")).to_have_text("Hidden")


def test_one_of_150_subtopics_is_found_renamed_merged_and_hidden(site, page, web_model):
    more = [Subtopic(f"s{n}", f"Fault {n}", "complaint", "host") for n in range(146)]
    site.activate(model := replace(web_model, subtopics=(*SUBTOPICS, *more)))
    said = [["mould"], ["hair"], ["hair"], ["mould", "hair"], ["kettle"]]
    site.store(saying(rated(item="shed", day=None, version=model.version), *s) for s in said)
    site.wait_for_count(5, item="shed")
    names = page.locator("#subtopics h3")

    page.goto(f"{site.url}/topics?item=shed")
    expect(names).to_have_count(25)
    expect(names.first).to_have_text("Hair on the sheets")
    page.get_by_role("link", name="Next").click()
    expect(names.first).to_be_in_viewport()
    page.get_by_label("Name has").fill("THE")
    page.get_by_label("Kind").select_option("complaint")
    page.get_by_role("button", name="Find").click()
    expect(names).to_have_text(["Hair on the sheets", "Mould in the shower"])

    assert "both be named" in refused(page, "hair", "Name", name="a kettle")
    expect(card(page, "hair").locator("option", has_text="A kettle")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    save(page, "hair", name=f"the {HOSTILE}")
    save(page, "mould", into=f"the {HOSTILE}")
    expect(card(page, "mould")).to_contain_text(f"Part of the {HOSTILE}")
    expect(page.locator("#versions")).to_contain_text(f"shower merged into the {HOSTILE}")
    card(page, "hair").get_by_role("link", name="4 reviews").click()
    expect(page.get_by_role("heading", level=2).first).to_contain_text("4 reviews")

    page.goto(f"{site.url}/topics?kind=request")
    save(page, "kettle", hidden=True)
    [kettle] = site.get("/api/subtopics", kind="request")["subtopics"]
    assert (kettle["subtopic"]["hidden"], kettle["reviews"]) == (True, None)
    assert site.get("/api/subtopics", topic="cleanliness")["total"] == 2


def test_the_page_says_while_a_restored_topic_lacks_ratings(site, page, web_model):
    site.activate(hidden := web_model.edited(hide=["location"]))
    site.store([review := rated(item="granary", day=None, version=hidden.version, host=5)])
    site.activate(web_model)
    note = page.get_by_text("its count is too low for now")

    page.goto(f"{site.url}/topics")
    expect(note).to_be_visible()
    site.store([rerated(review) | {"model_version": web_model.version}])
    page.reload()
    expect(note).to_have_count(0)
