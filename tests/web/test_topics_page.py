import pytest
from playwright.sync_api import expect

from tests.web.events import HOSTILE
from tools.harness.site import beside_the_browser
from tools.harness.waiting import wait_until


@pytest.fixture(autouse=True)
def phone(site, page, web_model):
    """Gives a phone's width, and takes back the test's edits."""
    page.set_viewport_size({"width": 360, "height": 740})
    yield
    activate(site, web_model)


def activate(site, model):
    beside_the_browser(site.deployment.activate, model)
    wait_until(lambda: site.get("/api/overview")["model_version"] == model.version, "the version")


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
