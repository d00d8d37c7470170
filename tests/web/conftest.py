"""One web service on real Kafka and MongoDB for all these tests, and Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.web.events import TOPICS, month
from tools.harness.site import running_site
from tools.harness.workers import Deployment
from topicstars.training.fitting import provisional_model

_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="session")
def web_model():
    return provisional_model(
        {topic.id: [topic.id] for topic in TOPICS} | {"host": ["host", "-web server"]}
    )


@pytest.fixture(scope="package")
def site(new_deployment, tmp_path_factory, web_model):
    """Cleanliness got worse in February. Tests add undated reviews of items of their own."""
    with (
        Deployment(new_deployment(), tmp_path_factory.mktemp("web")) as deployment,
        running_site(deployment) as site,
    ):
        deployment.activate(web_model)
        version = web_model.version
        site.store(month("2025-01", 1, 60, version=version))
        site.store(month("2025-02", 0, 35, version=version))
        site.store(month("2025-02", 25, 25, item="attic", version=version))
        site.wait_for_count(120)
        yield site


@pytest.fixture
def page():
    """Fails the test if a script throws, or the page's security policy has to block anything."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs Chromium on PATH")
    faults = []
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=_OFFLINE).new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        yield page
    assert faults == []
