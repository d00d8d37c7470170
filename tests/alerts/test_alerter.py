"""The alerter as a process, on real Kafka and MongoDB, with a webhook that fails and hangs."""

import hmac
import re
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import bson
import orjson
import pytest

from tests.alerts.streams import SUBTOPICS, TOPICS, burst, erased, rerated, review, usual
from tests.ops.schemas import validator
from tools.harness.clients import Subscriber
from tools.harness.site import store
from tools.harness.waiting import wait_until
from tools.harness.workers import Deployment
from topicstars.training.fitting import provisional_model
from topicstars_services.alerting.message import message_of

SECRET = "a secret of the tests"
HOSTILE = (
    "<!channel> <@U1> @here #general <https://a.example|x> [y](http://b.example) www.c.example &"
)


class Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        body, answer = self.rfile.read(int(self.headers["Content-Length"])), self.server.answer
        self.server.posts.append((answer, self.headers, body))
        if answer == "hang":
            self.server.closing.wait()
        elif answer != "drop":
            self.send_response(answer)
            self.send_header("Location", "/elsewhere")
            self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hook():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hook) as server:
        server.posts, server.answer, server.closing = [], "hang", Event()
        Thread(target=server.serve_forever, args=[0.05]).start()
        yield server
        server.closing.set()
        server.shutdown()


def posts_answered(hook, answer, count=1):
    def posts():
        found = [post[1:] for post in hook.posts if post[0] == answer]
        return len(found) >= count and found

    hook.answer = answer
    return wait_until(posts, f"{count} posts answered by {answer}", 40)


def test_one_incident_is_one_alert_through_every_fault(deployment_env, hook, tmp_path):
    model = provisional_model({topic.id: [topic.id] for topic in TOPICS})
    first, second = (replace(model, subtopics=SUBTOPICS[:n]) for n in (5, 4))
    past = usual(70, 4, version=first.version) + burst("fee", 50, 20, 19, version=first.version)
    incident = burst("cold", 30, 4.5, 4, version=first.version)
    url = f"http://127.0.0.1:{hook.server_port}/secret-path"
    settings = {"webhook_url": url, "webhook_secret": SECRET, "webhook_timeout_seconds": 0.5}
    with (
        Deployment(deployment_env, tmp_path) as site,
        Subscriber(site.kafka, site.topics.alerts) as subscriber,
    ):
        site.activate(first)
        store(site, past)
        alerter = site.start("alerter", alert_settle_seconds=0.5, **settings)
        alerter.wait_for_log("loaded the stored reviews")
        store(site, incident)

        # Kafka does not wait for the webhook.
        [firing] = wait_until(subscriber.read_all, "an alert", 40)
        validator("reviews.alerts").validate(firing)
        assert (firing["state"], firing["about"]["id"]) == ("firing", "cold")
        assert subscriber.keys == [firing["alert_id"].encode()]
        [(_, body), *_] = posts_answered(hook, "hang")
        [quoted, *_] = [event for event in incident if event["text"].encode() in body]
        store(site, [erased(quoted)])
        posts_answered(hook, 307)
        wait_until(lambda: alerter.metric("topicstars_webhook_posts_total") >= 2, "two failures")
        assert "secret-path" not in alerter.log.read_text()
        assert re.search(r"alerter: 1 firing; 1 undelivered", site.run("status").stdout)

        alerter.kill()
        site.activate(second)
        store(site, rerated(past + incident, second.version, {"kind": None}))
        alerter.start()
        alerter.wait_for_log("serving metrics")
        store(site, usual(4, 0, version=second.version))
        posts = posts_answered(hook, 200, 2)
        wait_until(lambda: len(subscriber.read_all()) > 1, "the resolution")
        alerter.stop()
        assert alerter.logged("stopped")

        sent = [orjson.loads(body)["alert"] for _, body in posts]
        assert sent == subscriber.read_all()
        assert [(a["alert_id"], a["state"]) for a in sent] == [
            (firing["alert_id"], state) for state in ("firing", "resolved")
        ]
        for headers, body in posts:
            signed = headers["X-Topicstars-Timestamp"].encode() + b"." + body
            signature = hmac.new(SECRET.encode(), signed, "sha256").hexdigest()
            assert headers["X-Topicstars-Signature"] == f"sha256={signature}"
            assert quoted["text"].encode() not in body
        [stored] = site.database["alerts"].find()
        assert b" says " not in bson.encode(stored)


def test_others_words_can_neither_mention_nor_link():
    about = {"type": "subtopic", "id": "cold", "name": HOSTILE, "kind": "complaint", "topic": None}
    alert = {"state": "firing", "about": about, "item_id": f"a\n{HOSTILE}", "project": "default"}
    alert |= {"since": "2025-01-01", "resolved_at": None, "related": [about], "measure": "share"}
    alert |= {"count": 5, "reviews": 9, "expected": 0.1}
    message = orjson.loads(message_of(alert, [review(1, "cold", text=HOSTILE)]))
    text = message["text"]
    assert not re.search(r"[<>]|[@#]\w|://|\]\(|\w\.[a-z]|& ", text)
    assert text.replace("\u200b", "").count("@here #general &lt;https://a.example|x&gt;") == 4
    assert len(text.splitlines()) == 4
    assert message["mrkdwn"] is message["unfurl_links"] is False
