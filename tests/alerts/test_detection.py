"""Which rises become alerts, in a replay and on a live project."""

from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise, product

import numpy as np
import pytest
from scipy.stats import fisher_exact

from tests.alerts.streams import NOW, SUBTOPICS, TOPICS, burst, rerated, review, usual
from tests.ops.schemas import validator
from topicstars.analytics.alerts.comparison import Comparison
from topicstars.analytics.alerts.history import DAY, time_of
from topicstars.analytics.alerts.judging import REACH, judge
from topicstars.analytics.alerts.loading import load_history
from topicstars.analytics.alerts.replaying import replay
from topicstars.analytics.catalogue import Catalogue
from topicstars.analytics.corpus import Corpus
from topicstars.analytics.store import Store
from topicstars.subtopic import Subtopic
from topicstars_services.alerting.settling import Settling

CALM = usual()


def replayed(events, sensitivity="normal"):
    with Store() as store:
        store.use(Catalogue("v1", TOPICS, None, SUBTOPICS))
        store.add(events)
        return Corpus(store, lambda _: ()).answer(replay, sensitivity)


def fired(events, sensitivity="normal"):
    return [alert for alert in replayed(events, sensitivity) if alert["state"] == "firing"]


def named(alerts):
    return [(alert["about"]["id"], alert["item_id"], alert["measure"]) for alert in alerts]


def days_ago(moment):
    return (NOW - datetime.fromisoformat(moment)) / timedelta(days=1)


class Live:
    """A project as the alerter sees it. `check` gives the alerts that it would send."""

    def __init__(self):
        self.store, self.cases, self.reporting = Store(), [], {}
        self.activate("v1", SUBTOPICS)

    def activate(self, version, subtopics):
        self.store.use(Catalogue(version, TOPICS, None, subtopics))
        self.reporting[version] = self.store.catalogue.reported_as

    def check(self, events=(), days_ago=0):
        self.store.add(events)
        now = time_of(NOW - timedelta(days=days_ago))
        firing = [case for case in self.cases if case.alert["state"] == "firing"]
        with self.store.snapshot() as sql:
            history = load_history(sql, self.store.catalogue, now - REACH, now, self.reporting)
            new = judge(history, "normal", "default", self.cases, now)
        self.cases += new
        return [c.alert for c in firing if c.alert["state"] == "resolved"] + [c.alert for c in new]


@pytest.fixture
def live():
    project = Live()
    with project.store:
        yield project


def test_the_chance_is_close_to_that_of_fishers_exact_test():
    for size, share, before in product((20, 200), (0.2, 0.5, 0.9), (0, 10, 100)):
        count = round(size * share)
        exact = fisher_exact([[count, size - count], [before, 1000 - before]], "greater").pvalue
        ours = Comparison(*map(np.array, (count, size, before, 1000, True))).chance()
        assert np.log(ours) == pytest.approx(np.log(exact), rel=0.1, abs=0.3)


def test_a_steady_stream_of_many_items_raises_at_most_one_alert_in_two_years():
    assert len(fired(usual(730, a_day=10, items=[f"flat {n}" for n in range(200)]))) <= 1


def test_no_reviews_raise_nothing():
    assert replayed([]) == replayed([review(1, "cold", dated=False)]) == []


def test_an_incident_is_raised_within_hours_by_its_subtopic_and_then_resolved():
    firing, resolved = replayed(CALM + burst("cold", 40, 20, 19))
    assert named([firing]) == [("cold", None, "share")]
    assert 19.6 < days_ago(firing["raised_at"]) < 20
    assert firing["count"] == len(firing["review_ids"]) > 5 * firing["expected"]
    assert all(each.startswith("cold-") for each in firing["review_ids"])
    assert (resolved["state"], resolved["alert_id"]) == ("resolved", firing["alert_id"])
    assert 16 < days_ago(resolved["resolved_at"]) < 19
    assert resolved["count"] >= 40
    for alert in (firing, resolved):
        validator("reviews.alerts").validate(alert)


def test_an_alert_rests_only_on_the_reviews_before_it():
    events = CALM + burst("cold", 40, 20, 17)
    [alert] = fired(events)
    age = days_ago(alert["raised_at"])
    assert fired([e for e in events if days_ago(e["created_at"]) >= age - 1e-5]) == [alert]


def test_praise_raises_nothing():
    assert fired(CALM + burst("kind", 60, 20, 19)) == []


def test_related_subtopics_are_one_alert_and_unrelated_ones_two():
    cold = CALM + burst("cold", 40, 20, 18)
    _, resolved = replayed(cold + burst("boiler", 40, 19.5, 18))
    assert "boiler" in [about["id"] for about in resolved["related"]]
    assert [a["about"]["id"] for a in fired(cold + burst("fee", 40, 19, 18))] == ["cold", "fee"]


def test_a_long_incident_is_one_alert_and_its_return_another():
    assert len(fired(CALM + burst("cold", 200, 40, 5))) == 1
    assert len(fired(CALM + burst("cold", 30, 30, 29) + burst("cold", 30, 15, 14))) == 2


def test_a_long_incident_does_not_hide_a_new_one_under_its_topic():
    alerts = fired(CALM + burst("cold", 200, 30, 2) + burst("boiler", 40, 10, 9))
    assert [alert["about"]["id"] for alert in alerts] == ["cold", "boiler"]


def test_a_long_incident_does_not_hide_an_outage_of_its_own_kind():
    _, outage = fired(CALM + burst("cold", 130, 30, 2) + burst("cold", 100, 10, 9))
    assert 9 < days_ago(outage["raised_at"]) < 10


def test_a_slow_rise_does_not_hide_a_sudden_one_days_later():
    slow = CALM + burst("cold", 110, 40, 2)
    [first] = fired(slow)
    later = days_ago(first["raised_at"]) - 5
    alerts = fired(slow + burst("boiler", 40, later, later - 0.5))
    assert [alert["about"]["id"] for alert in alerts] == ["cold", "boiler"]


def test_a_lull_in_reviews_does_not_end_an_incident():
    calm = usual(70, 20) + usual(20, 16, a_day=2, seed=1) + usual(16, 0, seed=2)
    assert len(fired(calm + burst("cold", 15, 21, 20) + burst("cold", 60, 16, 14))) == 1


def test_a_gap_in_the_feed_does_not_end_a_flood():
    before, after = usual(70, 20) + usual(20, 16, 200, seed=1), usual(13, 0, 200, seed=2)
    assert named(fired(before + after)) == [(None, None, "volume")]


def test_an_outage_hides_no_later_one():
    alerts = fired(CALM + burst("cold", 1000, 50, 49) + burst("cold", 40, 10, 9))
    assert named(alerts) == [("cold", None, "share")] * 2


def test_an_items_incident_names_the_item_and_a_general_one_none():
    items = [f"flat {n}" for n in range(100)]
    calm = usual(150, items=items)
    own = burst("cold", 8, 20, 12, item="flat 7") + burst("cold", 8, 19, 12, item="flat 9")
    assert named(fired(calm + own)) == [("cold", "flat 7", "share"), ("cold", "flat 9", "share")]
    everywhere = [review(20 - n / 50, "cold", item) for n, item in enumerate(items)]
    assert named(fired(calm + everywhere)) == [("cold", None, "share")]


def test_an_item_that_always_had_the_complaint_raises_nothing():
    calm = usual(300, a_day=10, items=[f"flat {n}" for n in range(50)])
    assert fired(calm + burst("cold", 40, 300, 0, item="flat 7")) == []


def test_a_flood_with_the_usual_shares_is_one_alert_of_volume():
    firing, resolved = replayed(CALM + usual(20, 17, a_day=300, seed=1))
    assert named([firing, resolved]) == [(None, None, "volume")] * 2


def test_a_weekly_batch_is_no_flood():
    weekly = [e for week in range(20) for e in usual(7 * week + 0.01, 7 * week, 20_000, seed=week)]
    assert fired(weekly) == []


def test_a_fall_in_reviewers_own_stars_is_an_alert():
    low = [event | {"stars": 2, "stars_max": 10} for event in burst(None, 60, 20, 18)]
    assert named(fired(CALM + low)) == [(None, None, "share")]


def test_sensitivity_decides_how_soon():
    events = CALM + burst("fee", 40, 20, 15)
    low, normal, high = (fired(events, s)[0]["count"] for s in ("low", "normal", "high"))
    assert low > normal > high


def test_live_checks_send_what_a_replay_does(live):
    events = CALM + burst("cold", 40, 12, 10) + burst("fee", 30, 5, 4)
    sent = []
    for before, day in pairwise([99, 13, 11.5, 10, 7, 4.5, 3, 0]):
        sent += live.check([e for e in events if day <= days_ago(e["created_at"]) < before], day)
    assert sent == replayed(events)
    assert len(sent) == 4


def test_old_incidents_are_no_news(live):
    assert live.check(usual(400, 330) + burst("cold", 50, 331, 330)) == []
    assert live.check(CALM + burst("cold", 50, 6, 5) + burst("fee", 300, 30, 0)) == []


def test_a_date_far_ahead_neither_stops_nor_resolves_an_alert(live):
    [alert] = live.check([*CALM, review(-9000), *burst("cold", 30, 1, 0)])
    assert alert["state"] == "firing"
    assert live.check(burst("fee", 30, -500, -501)) == []


def test_an_alert_resolves_in_time_if_no_review_comes(live):
    assert live.check(CALM + burst("cold", 30, 1, 0))
    assert live.check(days_ago=-3) == []
    assert [alert["state"] for alert in live.check(days_ago=-15)] == ["resolved"]


def test_a_new_models_subtopic_is_no_rise_against_reviews_that_it_did_not_rate(live):
    live.activate("v0", SUBTOPICS[:2])
    before = rerated(usual(70, 5, a_day=100), "v0", {"fee": None, "rude": None})
    live.activate("v1", SUBTOPICS)
    assert live.check(before + usual(5, 0, a_day=100, seed=1)) == []


def test_a_complaint_that_gets_its_subtopic_later_is_raised_once(live):
    events = CALM + burst("cold", 14, 2, 0)
    live.activate("v0", SUBTOPICS[1:])
    assert live.check(rerated(events, "v0", {"cold": None})) == []
    live.activate("v1", SUBTOPICS)
    assert named(live.check(events)) == [("cold", None, "share")]
    assert live.check() == []


def test_an_alert_takes_a_new_models_name_and_is_not_sent_again(live):
    events = CALM + burst("cold", 60, 2, 0)
    live.activate("v0", SUBTOPICS[1:])
    assert named(live.check(rerated(events, "v0", {"cold": None}))) == [("room", None, "share")]
    live.activate("v1", SUBTOPICS)
    assert live.check(events) == []
    live.activate("v2", (Subtopic("chill", "Freezing", "complaint"), *SUBTOPICS[1:]))
    assert live.check(rerated(events, "v2", {"cold": "chill"})) == []
    assert [case.alert["about"]["name"] for case in live.cases] == ["Freezing"]


def test_an_alert_goes_on_under_a_model_that_has_lost_its_subtopic(live):
    assert len(live.check(CALM + burst("cold", 100, 5, 0))) == 1
    live.activate("v2", SUBTOPICS[1:])
    assert live.check() == []
    assert [alert["state"] for alert in live.check(days_ago=-15)] == ["resolved"]


def test_a_merge_sends_nothing(live):
    assert len(live.check(CALM + burst("cold", 60, 2, 0))) == 1
    live.activate("v2", (replace(SUBTOPICS[0], merged_into="fee"), *SUBTOPICS[1:]))
    assert live.check() == []


def test_undated_reviews_count_by_arrival_once_they_are_a_stream(live):
    assert live.check(CALM + burst("cold", 60, 0.01, 0, dated=False)) == []
    assert named(live.check(usual(30, dated=False))) == [("cold", None, "share")]


def test_an_import_of_undated_reviews_is_no_flood(live):
    assert live.check(usual(dated=False) + usual(0.01, a_day=100_000, seed=1, dated=False)) == []


def test_alerts_wait_while_the_past_changes_but_not_for_new_reviews(live):
    settling, start = Settling(10), time_of(NOW)

    def is_settled(seconds, events=()):
        live.store.add(events)
        return Corpus(live.store, lambda _: ()).answer(settling.is_settled, start + 1000 * seconds)

    assert not is_settled(0, CALM[:700])
    assert not is_settled(11, CALM[700:])
    assert is_settled(22, [*burst("cold", 500, 0.5, 0), review(30)])
    assert is_settled(later := 3 * DAY // 1000)
    live.activate("v2", SUBTOPICS)
    assert not is_settled(later + 1)
    assert not is_settled(later + 20)
    assert not is_settled(later + 40, rerated(CALM[:100], "v2", {}))
    assert is_settled(later + 80)
