from playwright.sync_api import expect

from tests.web.events import HOSTILE


def test_a_topic_is_renamed_from_its_card(site, page):
    card = page.locator('[data-topic="location"]')

    def save(name):
        page.goto(f"{site.url}/topics")
        card.get_by_text("Rename, merge or hide").press("Enter")
        card.get_by_label("Name").fill(name)
        card.get_by_label("Name").press("Enter")

    save(" ")
    expect(card.get_by_role("alert")).to_contain_text("1 to 100 characters")
    save(HOSTILE)
    expect(card.get_by_role("heading")).to_have_text(HOSTILE)
    expect(page.locator("#versions")).to_contain_text(f"{HOSTILE} renamed from Location")
    save("Location")
    expect(card.get_by_role("heading")).to_have_text("Location")
