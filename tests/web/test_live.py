from datetime import UTC, datetime

from playwright.sync_api import expect

from tests.web.events import HOSTILE, erased, rated, rerated, unrated


def test_the_live_page_shows_lag_the_trainer_and_a_trial(site, page):
    state = site.deployment.database["state"]
    page.goto(f"{site.url}/live")
    expect(page.locator("#stages")).to_contain_text("No worker")
    expect(page.locator("#trainer")).to_contain_text("No trainer has run yet")
    status = {"state": "held", "message": f"until `{HOSTILE}`", "updated_at": datetime.now(UTC)}
    state.insert_one({"_id": "trainer_status", **status})
    trial, button = page.get_by_label("Try a review"), page.get_by_role("button", name="Rate it")

    trial.fill("long " * 30_000)
    button.click()
    expect(trial).to_have_accessible_description("Use at most 100,000 characters.")
    trial.fill("😀 The host was wonderful.")
    button.click()

    expect(page.locator("#verdict mark")).to_contain_text("The host was wonderful")
    expect(trial).to_have_accessible_description("")
    expect(page.locator("#trainer code")).to_have_text(HOSTILE)
    state.delete_one({"_id": "trainer_status"})


def test_arrivals_are_counted_once_wait_out_a_pause_and_go_when_erased(site, page):
    def review(review_id):
        return rated(review_id, "yurt", None, host=5, says={"host": f"{review_id} {HOSTILE}"})

    def says(*review_ids):
        return [f"{review_id} {HOSTILE}" for review_id in review_ids]

    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"{site.url}/live")
    cards, count = page.locator("#cards mark"), page.locator("#arrivals")
    expect(count).to_contain_text("Listening")
    site.store([first := review("first")])
    expect(cards).to_have_text(says("first"))

    page.get_by_label("Pause").check()
    site.store([rerated(first), review("second"), review("third")])
    expect(count).to_contain_text("3 new reviews")
    expect(cards).to_have_text(says("first"))
    # With a later stage stopped, only the cleaner's word of an erasure reaches the store.
    site.store([unrated(erased("third")), review("second"), unrated(erased("first"))])
    expect(cards).to_have_count(0)
    page.get_by_label("Pause").uncheck()

    expect(cards).to_have_text(says("second"))
    expect(count).to_contain_text("3 new reviews")
    site.store([erased("second")])
    expect(cards).to_have_count(0)
