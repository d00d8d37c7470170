import html
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from playwright.sync_api import expect

from tests.web.events import month, rated
from tools.harness.clients import Subscriber
from tools.harness.waiting import wait_until
from topicstars_services.store.tokens import Tokens

SAYS = {"host": "The llama keeper was rude."}


@pytest.fixture(scope="module")
def farm(site, web_model):
    """Beside the default project: `farm`, with reviews, and `rival`, with none."""
    deployment, version = site.deployment, web_model.version
    for name in ("farm", "rival"):
        deployment.create_project(name)
    deployment.activate(web_model, "farm")
    events = month("2025-02", 2, 5, item="barn", version=version)
    site.store([*events, rated("llama", "barn", host=1, says=SAYS, version=version)], "farm")
    wait_until(lambda: site.http.get("/api/review?id=llama&project=farm").is_success, "the project")
    yield site
    for name in ("farm", "rival"):
        deployment.delete_project(name)
    wait_until(lambda: site.get("/api/projects") == ["default"], "the projects to go")


def token(site, project=None, *, read_only=False):
    async def create(database):
        return await Tokens(database).create(database if project else None, read_only=read_only)

    return {"Authorization": f"Bearer {site.deployment.within(project or 'default', create)[0]}"}


def crawl(site, start, headers=None):
    """One page for each path that links lead to, with every link on those pages."""
    pages, links, waiting = {}, set(), [start]
    while waiting:
        address = waiting.pop()
        if (path := urlsplit(address).path) not in pages and not path.startswith("/static"):
            answer = site.http.get(address, headers=headers).raise_for_status()
            pages[path] = answer.text if "html" in answer.headers["content-type"] else ""
            text = re.sub(r'<details class="projects">.*?</details>', "", pages[path], flags=re.S)
            found = set(map(html.unescape, re.findall(r'<a [^>]*?href="([/?][^"]*)"', text)))
            links |= found
            waiting += sorted(found)
    return pages, links


def test_each_project_has_its_own_figures_and_no_link_or_form_leaves_it(farm):
    assert farm.count(project="farm") == 6
    assert farm.http.get("/api/review?id=llama").status_code == 404
    assert farm.get("/api/review", id="llama", project="farm")["project"] == "farm"
    assert farm.http.get("/api/overview?project=nowhere").status_code == 404
    assert farm.http.get("/?project=farm&project=rival").status_code == 422
    pages, links = crawl(farm, "/?project=farm")
    assert {"/items", "/item", "/reviews", "/review", "/topics", "/live"} <= pages.keys()
    lost = {link for link in links if parse_qs(urlsplit(link).query).get("project") != ["farm"]}
    assert lost == {"/openapi.json"}
    forms = re.findall(r"<form[^>]* action=.*?</form>", "".join(pages.values()), re.S)
    assert forms
    assert all('name="project" value="farm"' in form for form in forms)


def test_posted_reviews_go_to_the_project_that_is_named(farm):
    def post(address, headers=None, **fields):
        record = {"review_id": "p", "text": "Fine.", **fields}
        return farm.http.post(address, json=record, headers=headers).status_code

    mine = token(farm, "farm")
    with Subscriber(farm.deployment.kafka, farm.deployment.topics.raw, from_beginning=False) as raw:
        assert post("/api/reviews", project="nowhere") == 422
        assert post("/api/reviews?project=farm", project="rival") == 422
        assert [post("/api/reviews", mine, project=p) for p in ("rival", "default")] == [422, 422]
        assert post("/api/reviews?project=farm") == post("/api/reviews", mine) == 202
        assert post("/api/reviews", project="farm") == 202
        wait_until(lambda: len(raw.poll()) >= 3, "the records")
    assert [event["project"] for event in raw.events] == ["farm"] * 3
    assert set(raw.keys) == {b'{"project":"farm","review_id":"p"}'}


def test_a_projects_token_learns_nothing_of_another(farm):
    mine = token(farm, "farm")
    answers = [
        farm.http.get(f"/api/overview?project={name}", headers=mine)
        for name in ("default", "rival", "nowhere", "farm&%70roject=rival")
    ]
    assert {(a.status_code, a.text) for a in answers} == {(403, answers[0].text)}
    assert farm.http.get("/api/projects", headers=mine).json() == ["farm"]
    status = farm.http.get("/api/status", headers=mine).json()
    assert (status["stages"], status["dead_letters"]) == ([], None)
    assert status["model"]["project"] == "farm"
    seen = "".join(crawl(farm, "/", mine)[0].values())
    seen += farm.http.get("/live/status", headers=mine).raise_for_status().text
    assert "llama" in seen
    assert not re.search(r"\b(rival|attic|Dead letters)\b", seen)


def test_a_read_only_token_changes_nothing(farm):
    reader, database = token(farm, read_only=True), farm.deployment.database
    before = database.command("dbHash")["md5"]
    paths = farm.get("/openapi.json")["paths"]
    writing = {
        (m, path) for path in paths for m in paths[path] if m != "get" and path != "/api/try"
    }
    assert {("post", "/api/reviews"), ("patch", "/api/topics")} <= writing
    for method, path in [*writing, ("put", "/api/added-later")]:
        assert farm.http.request(method, path, json={}, headers=reader).status_code == 403
    assert farm.http.post("/api/try", json={"text": "A rude host."}, headers=reader).is_success
    assert "data-edits" not in crawl(farm, "/?project=farm", reader)[0]["/topics"]
    assert database.command("dbHash")["md5"] == before


def test_a_live_feed_is_one_projects_and_ends_with_its_token(farm, web_model):
    made = farm.deployment.run("tokens", "create", "--project", "farm", "--read-only")
    mine = {"Authorization": f"Bearer {made.stdout.strip()}"}
    with farm.http.stream("GET", "/api/live", headers=mine) as feed:
        lines = feed.iter_lines()
        assert "listening" in next(lines)
        farm.store([rated("elsewhere", "elsewhere", None, host=1, version=web_model.version)])
        wait_until(lambda: farm.http.get("/api/review?id=elsewhere").is_success, "the review")
        farm.store([rated("here", host=1, version=web_model.version)], "farm")
        assert '"here"' in next(line for line in lines if line.startswith("data:"))
        farm.deployment.run("tokens", "revoke", made.stderr.split()[1]).check_returncode()
        with pytest.raises(httpx.RemoteProtocolError):
            list(lines)
    assert farm.http.get("/api/overview", headers=mine).status_code == 401


def test_a_deleted_projects_file_and_tokens_go_and_its_name_starts_empty(farm):
    deployment = farm.deployment
    cache = Path(deployment.env["TOPICSTARS_MODEL_CACHE"])
    old = token(farm, "rival")
    farm.store([rated("secret", host=1)], "rival")
    wait_until(lambda: farm.http.get("/api/review?id=secret", headers=old).is_success, "the review")
    assert list(cache.rglob("*.rival.1.*"))
    deployment.delete_project("rival")
    assert farm.http.get("/api/reviews?project=rival").status_code == 404
    deployment.create_project("rival")
    wait_until(lambda: farm.http.get("/api/reviews?project=rival").is_success, "the new project")
    assert farm.count(project="rival") == 0
    assert farm.http.get("/api/reviews", headers=old).status_code == 401
    wait_until(lambda: not list(cache.rglob("*.rival.1.*")), "the file to go")


def test_the_picker_changes_the_project_and_scripts_stay_in_it(farm, page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(farm.url)
    page.get_by_text("Project: default").click()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.get_by_role("link", name="farm", exact=True).click()
    with page.expect_request("**/live/cards?project=farm"):
        page.get_by_role("link", name="Live", exact=True).click()
    expect(page.get_by_text("Project: farm")).to_be_visible()
