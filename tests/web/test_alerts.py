"""The Alerts page and its API call."""

import pytest
from playwright.sync_api import expect

from tests.web.events import HOSTILE, erased, rated


@pytest.fixture(scope="module")
def incident(site, web_model):
    """A firing alert on two reviews of its own, and an older one that is resolved."""
    fields = {"item": "loft", "day": None, "version": web_model.version, "cleanliness": 1}
    reviews = [rated(says={"cleanliness": text}, **fields) for text in (HOSTILE, "Mould.")]
    site.store(reviews)
    site.wait_for_count(2, item="loft")
    about = {"type": "topic", "id": "cleanliness", "name": "Old name", "kind": "complaint"}
    firing = {
        "schema": 1,
        "alert_id": "a1",
        "project": "default",
        "state": "firing",
        "measure": "share",
        "about": about | {"topic": "cleanliness"},
        "item_id": "attic",
        "since": "2025-02-01T12:00:00Z",
        "raised_at": "2025-02-05T12:00:00Z",
        "resolved_at": None,
        "count": 25,
        "expected": 0.4,
        "reviews": 25,
        "review_ids": [review["review_id"] for review in reviews],
        "related": [],
    }
    times = dict.fromkeys(("since", "raised_at", "resolved_at"), "2025-01-10T00:00:00Z")
    resolved = firing | times | {"alert_id": "a0", "state": "resolved", "review_ids": ["gone"]}
    alerts = site.deployment.database["alerts"]
    alerts.insert_many({"_id": each["alert_id"], "alert": each} for each in (resolved, firing))
    yield reviews
    site.store(erased(review["review_id"]) for review in reviews)
    site.wait_for_count(0, item="loft")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, ["a1", "a0"]),
        ({"state": "resolved"}, ["a0"]),
        ({"since": "2025-01-11"}, ["a1"]),
        ({"since": "2025-01-10", "until": "2025-01-10"}, ["a0"]),
        ({"item": "loft"}, ["a1"]),
        ({"language": "de"}, []),
        ({"per_page": 1, "page": 2}, ["a0"]),
    ],
)
def test_alerts_pass_the_filter(site, incident, query, expected):
    assert [alert["alert_id"] for alert in site.get("/api/alerts", **query)["alerts"]] == expected


def test_the_page_quotes_what_is_not_erased_and_opens_the_reviews(site, incident, page):
    site.store([erased(incident[1]["review_id"])])
    site.wait_for_count(1, item="loft")
    page.goto(f"{site.url}/alerts")
    alert = page.get_by_role("article").first
    expect(alert).to_contain_text("25 of 25 reviews, where fewer than 1 would be usual")
    expect(alert.get_by_role("blockquote")).to_have_text(f"“{HOSTILE}”")
    expect(page.get_by_text("No alerter has run yet")).to_be_visible()
    alert.get_by_role("link", name="Complaints about Cleanliness").click()
    expect(page.get_by_text("25 reviews").first).to_be_visible()
