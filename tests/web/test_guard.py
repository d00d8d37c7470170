import httpx
import pytest
from playwright.sync_api import expect

from tools.harness.site import running_site
from tools.harness.workers import Deployment
from topicstars.intake import parse_review
from topicstars.ordering import Arrival
from topicstars.stages import clean
from topicstars_services.settings import InvalidSettings
from topicstars_services.web.settings import WebSettings

TOKEN = "a-secret-of-some-length"
CROSS_SITE = {"Sec-Fetch-Site": "cross-site", "Origin": "https://other.example"}


@pytest.fixture(scope="module")
def guarded(new_deployment, tmp_path_factory):
    with (
        Deployment(new_deployment(), tmp_path_factory.mktemp("guarded")) as deployment,
        running_site(deployment, TOKEN) as site,
    ):
        yield site


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.1", "reviews.example"])
def test_listening_beyond_loopback_needs_a_token(host):
    with pytest.raises(InvalidSettings, match="TOPICSTARS_WEB_TOKEN"):
        WebSettings(web_host=host)
    assert WebSettings(web_host=host, web_token=TOKEN).web_host == host


def test_a_short_token_is_refused():
    with pytest.raises(InvalidSettings, match="TOPICSTARS_WEB_TOKEN"):
        WebSettings(web_token="secret")


def test_a_port_in_use_names_the_setting(site):
    second = site.deployment.run("worker", "web", web_port=httpx.URL(site.url).port)

    assert second.returncode == 1
    assert "TOPICSTARS_WEB_PORT" in second.stderr
    assert "Traceback" not in second.stderr


@pytest.mark.parametrize(
    ("method", "headers", "status"),
    [
        ("GET", {"Host": "localhost:8000"}, 200),
        ("GET", {"Host": "[::1]:8000"}, 200),
        ("GET", {"Host": "other.example"}, 403),
        ("GET", {"Host": "127.0.0.1.other.example"}, 403),
        ("GET", CROSS_SITE, 403),
        ("GET", {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"}, 403),
        ("GET", {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
        ("POST", CROSS_SITE | {"Sec-Fetch-Dest": "document"}, 403),
        ("POST", {"Origin": "http://127.0.0.1:1"}, 403),
        ("POST", {"Origin": "null"}, 403),
        ("POST", {"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 202),
    ],
)
def test_only_its_own_pages_and_plain_clients_may_ask(site, method, headers, status):
    answer = site.http.request(method, "/api/reviews", headers=headers, json=[])

    assert answer.status_code == status
    assert "frame-ancestors 'none'" in answer.headers["Content-Security-Policy"]


@pytest.mark.parametrize("authorization", ["", f"Bearer {TOKEN}x", "Basic ?", "Basic eDp5"])
def test_a_token_guards_every_route(guarded, authorization):
    calls = guarded.get("/openapi.json")["paths"]
    routes = [(method, path) for path, methods in calls.items() for method in methods]
    routes += [("GET", path) for path in ("/", "/docs", "/openapi.json", "/live/cards")]

    headers = {"Authorization": authorization}
    statuses = {guarded.http.request(*route, headers=headers).status_code for route in routes}

    assert statuses == {401}


def test_the_token_opens_any_host_name_but_not_other_sites(guarded):
    assert guarded.http.get("/", headers={"Host": "reviews.example"}).is_success
    assert guarded.http.get("/", headers=CROSS_SITE).status_code == 403


def test_a_browser_logs_in_and_is_told_what_an_empty_deployment_waits_for(guarded, page):
    page.goto(guarded.url.replace("//", f"//anyone:{TOKEN}@"))
    expect(page.get_by_role("heading", level=1)).to_have_text("No reviews yet")

    guarded.store(clean([parse_review({"review_id": 1, "text": "Lovely host."}, Arrival())]))

    expect(page.get_by_role("heading", level=1)).to_have_text("Waiting for a first model")
    for path in ("/items", "/reviews", "/topics", "/live", "/live/status"):
        assert guarded.http.get(path).is_success
    assert "No model is active" in guarded.http.post("/api/try", json={"text": "Hi"}).text


def test_sigterm_ends_it_cleanly_with_a_live_client_and_the_log_holds_no_search(guarded):
    guarded.get("/api/reviews", words="xylophone")

    with guarded.http.stream("GET", "/api/live"):
        guarded.worker.ask_to_stop()
        assert guarded.worker.exit_status() == 0

    assert {line["level"] for line in guarded.worker.logged()} == {"info"}
    assert "xylophone" not in guarded.worker.log.read_text()
