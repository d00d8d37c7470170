import subprocess
import sys
import tracemalloc

import pytest
from playwright.sync_api import expect

from tests.web.contrast import low_contrast
from tests.web.events import HOSTILE, SUBTOPICS, erased, month, rated, saying
from topicstars.analytics.alerts.replaying import replay
from topicstars.analytics.catalogue import Catalogue
from topicstars.analytics.figures.profiles import overview
from topicstars.analytics.figures.sides import Question
from topicstars.analytics.spool import Spool
from topicstars_services.web import report

BROKEN_LINKS = """[...document.links].map((link) => link.getAttribute("href"))
    .filter((href) => !document.getElementById(href.slice(1)))"""

COUNTS_AND_THEIR_LISTS = """[...document.querySelectorAll("[href^='#evidence']")]
    .map((link) => [link, document.querySelector(`${link.hash} .hint`)])
    .map((pair) => pair.map((each) => each.textContent.match(/^(\\d+)$|(\\d+) reviews?/)))
    .filter(([count]) => count)
    .map((pair) => pair.map((found) => found[1] ?? found[2]))"""


def write_report(path, model, *batches, **asked):
    question, catalogue = Question(**asked), Catalogue("v1", model.topics, None, SUBTOPICS)
    with Spool(catalogue) as spool:
        for batch in batches:
            spool.add(batch)
        with spool.corpus().view() as view:
            figures = overview(view, question)
            report.write_report(view, question, figures, replay(view), HOSTILE, path)
    return path


def test_the_report_is_one_page_with_the_overview_items_and_examples(page, web_model, tmp_path):
    worse = month("2025-02", 30, 60, item=HOSTILE, says={"cleanliness": f"😀 {HOSTILE}"})
    path = write_report(tmp_path / "report.html", web_model, month("2025-01", 1, 60), worse)
    requested = []
    page.on("request", lambda request: requested.append(request.url))

    page.goto(path.as_uri())

    finding = page.get_by_role("article").first
    expect(finding).to_contain_text("▲ Worse Cleanliness")
    finding.get_by_role("link", name="😀").click()
    expect(page.locator(":target mark").last).to_have_text(f"😀 {HOSTILE}")
    page.locator("#alerts").get_by_role("link", name="Complaints about Cleanliness").click()
    expect(page.locator(":target mark").last).to_have_text(f"😀 {HOSTILE}")
    page.locator("#items").get_by_role("link", name="flat", exact=True).click()
    expect(page.locator(":target").get_by_text("1 of 60").first).to_be_visible()
    assert page.evaluate(BROKEN_LINKS) == []
    assert low_contrast(page) == set()
    assert page.locator("img, script").count() == 0
    assert requested == [path.as_uri()]


def test_the_report_leads_with_complaints_under_its_filter_and_details_the_worst_items(
    page, web_model, tmp_path
):
    busy = [event for n in range(11) for event in month("2025-01", 0, 6, item=f"busy {n}")]
    worst = [saying(event, "mould") for event in month("2025-01", 5, 5, item="cellar")]
    foreign = [saying(rated(item="cellar"), "mould") | {"language": "de"}]

    path = write_report(tmp_path / "r.html", web_model, busy, worst, foreign, language="en")
    page.goto(path.as_uri())

    expect(page.get_by_role("heading", level=2).first).to_have_text("What to fix first")
    page.locator("#complaints").get_by_role("link", name="5", exact=True).click()
    expect(page.locator(":target")).to_contain_text("5 reviews")
    expect(page.locator(":target .review").first).to_be_visible()
    page.locator("#rankings").get_by_role("link", name="cellar").first.click()
    expect(page.locator(":target .says")).to_contain_text("They complain of “Mould in the shower”")
    assert page.evaluate(BROKEN_LINKS) == []
    assert low_contrast(page) == set()
    counts, listed = zip(*page.evaluate(COUNTS_AND_THEIR_LISTS), strict=True)
    assert counts == listed
    assert len(counts) > 5
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_edited_and_erased_text_stays_out(web_model, tmp_path):
    first, second = (rated("a", host=1, says={"host": words}) for words in ("Before.", "After."))
    gone = rated("b", host=1, says={"host": "Secret."})

    path = write_report(tmp_path / "r.html", web_model, [first, gone], [second, erased("b")])

    html = path.read_text()
    assert ["After." in html, "Before." in html, "Secret." in html] == [True, False, False]


@pytest.mark.parametrize(
    ("events", "says"),
    [([], "0 reviews"), ([rated(item=None, day=None, host=5)], "No rated review has a date")],
)
def test_a_file_with_little_in_it_still_gets_a_report(web_model, tmp_path, events, says):
    assert says in write_report(tmp_path / "report.html", web_model, events).read_text()


def test_texts_are_not_held_in_memory(web_model):
    events = (rated(host=5, says={"host": f"{i} " + "word " * 2000}) for i in range(1000))

    with Spool(Catalogue.of(web_model)) as spool:
        tracemalloc.start()
        spool.add(events)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()

    assert peak < 2_000_000


def test_the_report_loads_no_server_or_client():
    program = "import sys, topicstars_services.web.report; print(*sys.modules)"

    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()

    assert not {"pymongo", "motor", "aiokafka", "faust", "fastapi"} & set(loaded)
