"""The dashboard's editor, on subtopics that training found."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.subtopics.reviews import REVIEWS, commonest, saying
from tests.web.conftest import page as page
from tests.web.test_topics_page import card, save
from tools.harness.site import running_site
from tools.harness.waiting import wait_until
from tools.harness.workers import Deployment
from topicstars import rate


@pytest.fixture
def site(deployment_env, tmp_path):
    with Deployment(deployment_env, tmp_path) as deployment, running_site(deployment) as site:
        yield site


def test_edits_show_in_stored_reviews_at_once_and_outlive_a_training(site, page, model, ids):
    def exported():
        text = site.http.get("/api/reviews.csv").content.decode("utf-8-sig")
        said = {row["review_id"]: row["complains_of"] for row in csv.DictReader(io.StringIO(text))}
        return [said[f"{thing}-0"] for thing in ("crashes", "login", "ads")]

    site.deployment.activate(model)
    site.store(rate(REVIEWS + saying("battery"), model))
    site.wait_for_count(len(REVIEWS) + 20)
    assert exported() == [commonest(t, model)["name"] for t in ("crashes", "login", "ads")]

    page.goto(f"{site.url}/topics")
    save(page, ids["crashes"], name="Cannot get in")
    save(page, ids["login"], into="Cannot get in")
    save(page, ids["ads"], hidden=True)
    assert exported() == ["Cannot get in", "Cannot get in", ""]

    edited = site.get("/api/overview")["model_version"]
    assert site.deployment.run("models", "train", "--force").returncode == 0
    wait_until(lambda: site.get("/api/overview")["model_version"] != edited, "the new version")
    page.reload()
    expect(page.locator("#subtopics h3", has_text="battery").first).to_be_visible()
    expect(card(page, ids["login"])).to_contain_text("Part of Cannot get in")
    expect(card(page, ids["ads"]).locator(".badge", has_text="Hidden")).to_be_visible()
    assert exported() == ["Cannot get in", "Cannot get in", ""]
