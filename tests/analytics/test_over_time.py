from datetime import UTC, date, datetime, timedelta

import pytest

from tests.web.events import month, overview_of, rated
from topicstars.errors import Refusal
from topicstars_services.web.charts import chart


def verdicts(overview):
    return {change.subject.id: change.verdict for change in overview.comparison.changes}


def compared(overview):
    return overview.comparison.before.label, overview.comparison.after.label


def test_the_overview_opens_with_what_got_worse_where_and_in_whose_words():
    events = [
        *month("2025-01", 2, 100),
        *month("2025-02", 0, 70),
        *month("2025-02", 30, 30, item="attic"),
    ]

    overview = overview_of(events, unit="month")

    change = overview.comparison.changes[0]
    assert (change.subject.id, change.verdict) == ("cleanliness", "worse")
    assert (change.before.count, change.before.mentions) == (2, 100)
    assert (change.after.count, change.after.mentions) == (30, 100)
    assert 0 < change.change.low < change.change.value == pytest.approx(0.28)
    assert [(place.item_id, place.complaints) for place in change.places] == [("attic", 30)]
    assert [quote.text for quote in change.quotes] == ["The cleanliness was awful."]
    assert verdicts(overview)["host"] == "no_clear_change"
    assert verdicts(overview)["location"] == "too_few"


@pytest.mark.parametrize(
    ("before", "after", "verdict"), [(30, 2, "better"), (2, 6, "no_clear_change")]
)
def test_only_a_change_beyond_chance_gets_a_verdict(before, after, verdict):
    events = month("2025-01", before, 100) + month("2025-02", after, 100)

    assert verdicts(overview_of(events, unit="month"))["cleanliness"] == verdict


def test_a_harsher_model_is_not_a_trend():
    events = month("2025-01", 2, 100) + month("2025-02", 40, 100, version="v2")

    overview = overview_of(events, unit="month")

    assert verdicts(overview)["cleanliness"] == "model_changed"
    assert overview.trend.model_changes == [1]
    assert chart(overview.trend, overview.trend.series[0]).line == ""


def test_reviews_of_a_second_model_are_left_out_of_the_comparison_and_the_trend():
    events = month("2025-01", 2, 100) + month("2025-02", 2, 60)
    events += month("2025-02", 40, 40, version="v2")

    overview = overview_of(events, unit="month")

    assert verdicts(overview)["cleanliness"] == "no_clear_change"
    assert overview.comparison.left_out == overview.coverage.outdated == 40
    [series] = [series for series in overview.trend.series if series.subject.id == "cleanliness"]
    assert [point.complaints.count for point in series.points] == [2, 2]


def test_versions_that_rate_alike_are_compared():
    events = month("2025-01", 2, 100) + month("2025-02", 40, 100, version="renamed")

    overview = overview_of(events, yardsticks={"renamed": "v1"}, unit="month")

    assert verdicts(overview)["cleanliness"] == "worse"
    assert chart(overview.trend, overview.trend.series[0]).line


def test_a_period_that_has_barely_begun_is_marked_and_compared_only_on_request():
    events = month("2025-01", 0, 60) + month("2025-02", 0, 60) + month("2025-03", 0, 12, last_day=4)

    overview = overview_of(events, unit="month")

    assert [period.partial for period in overview.trend.periods] == [False, False, True]
    assert compared(overview) == ("Jan 2025", "Feb 2025")
    chosen = overview_of(events, unit="month", before="2025-01-31", after="2025-03-01")
    assert compared(chosen) == ("Jan 2025", "Mar 2025")


def test_today_is_partial():
    today = datetime.now(UTC).date()
    events = [rated(day=today + timedelta(days), host=5) for days in (-3, 1)]

    periods = overview_of(events, unit="day").trend.periods

    assert [periods[0].partial, periods[-2].partial] == [False, True]


@pytest.mark.parametrize(
    ("days", "reviews", "unit"),
    [
        (10, 600, "day"),
        (70, 600, "week"),
        (300, 600, "month"),
        (300, 220, "quarter"),
        (3000, 600, "year"),
        (3, 6, "day"),
    ],
)
def test_periods_suit_the_dates_and_the_number_of_reviews(days, reviews, unit):
    start = date(2015, 1, 5)
    events = [rated(day=start + timedelta(i * days // reviews), host=5) for i in range(reviews)]

    assert overview_of(events).trend.unit == unit


def test_dates_that_name_only_a_month_are_never_split_into_weeks():
    events = [rated(day=f"2025-0{1 + i % 2}-01", host=5) for i in range(600)]

    assert overview_of(events).trend.unit == "month"


def test_placeholder_and_future_dates_count_in_the_stars_but_not_in_time():
    events = month("2025-01", 0, 60) + month("2025-02", 0, 60)
    events += [rated(day=day, host=5) for day in ("0001-01-01", "1970-01-01", "9999-12-31", None)]

    overview = overview_of(events)

    assert [period.label for period in overview.trend.periods] == ["Jan 2025", "Feb 2025"]
    assert overview.overall.summary.complaints.mentions == 124


def test_without_dates_there_is_no_comparison_or_trend():
    overview = overview_of([rated(day=None, host=5)])

    assert (overview.comparison, overview.trend) == (None, None)


@pytest.mark.parametrize(
    "choice", [{"before": "2025-02-03"}, {"before": "2025-02-01", "after": "2025-01-01"}]
)
def test_periods_that_cannot_be_compared_are_refused(choice):
    with pytest.raises(Refusal, match="period"):
        overview_of(month("2025-01", 0, 5) + month("2025-02", 0, 5), unit="month", **choice)


def on(day, complaints, praise=0, silent=0):
    stars = [{"cleanliness": 1}] * complaints + [{"cleanliness": 5}] * praise
    return [rated(day=day, **each) for each in stars + [{"host": 5}] * silent]


def test_more_complaints_among_as_many_reviews_are_worse_though_every_mention_is_one():
    events = on("2025-03-03", 20, silent=280) + on("2025-03-04", 200, silent=100)

    change = overview_of(events).comparison.changes[0]

    assert (change.subject.id, change.verdict, change.change.value) == ("cleanliness", "worse", 0)
    assert (change.before.count, change.after.count, change.after.reviews) == (20, 200, 300)
    assert change.change_per_100.value == pytest.approx(60)


@pytest.mark.parametrize(("factor", "verdict"), [(10, "surge"), (2, "no_clear_change")])
def test_many_times_the_complaints_are_news_even_if_reviews_rose_with_them(factor, verdict):
    events = on("2025-03-03", 20, 20) + on("2025-03-04", 20 * factor, 20 * factor)

    assert verdicts(overview_of(events))["cleanliness"] == verdict


@pytest.mark.parametrize(
    ("latest", "expected"),
    [
        (month("2025-06", 0, 200), ("Week of 16 Jun 2025", "Week of 23 Jun 2025")),
        (month("2025-06", 0, 20), ("Jun 2024", "Jun 2025")),
        (month("2025-06", 0, 1), ("May 2024", "Jun 2024")),
    ],
    ids=["enough", "little", "a stray"],
)
def test_after_a_gap_the_latest_reviews_are_compared(latest, expected):
    earlier = [event for n in range(1, 7) for event in month(f"2024-0{n}", 0, 100)]

    assert compared(overview_of(earlier + latest)) == expected


def test_a_shared_address_outlasts_newer_reviews():
    events = on("2020-03-03", 0, 30) + on("2020-03-04", 30)
    newer = [event for year in range(2021, 2026) for event in month(f"{year}-01", 0, 20)]

    for unit in ({"unit": "day"}, {}):
        overview = overview_of(events + newer, before="2020-03-03", after="2020-03-04", **unit)

        assert compared(overview) == ("3 Mar 2020", "4 Mar 2020")
        assert verdicts(overview)["cleanliness"] == "worse"


def test_any_two_stretches_of_days_are_compared():
    events = on("2025-03-01", 1, 20) + on("2025-03-05", 2, 20) + on("2025-03-09", 30)

    overview = overview_of(events, after="2025-03-06", after_until="2025-03-10")

    assert compared(overview) == ("1 Mar 2025 to 5 Mar 2025", "6 Mar 2025 to 10 Mar 2025")
    assert overview.comparison.changes[0].before.count == 3


@pytest.mark.parametrize(
    ("asked", "labels", "counts"),
    [
        ({"against": "8.116"}, ("release 8.116", "release 8.117"), (1, 40, 30, 40)),
        ({}, ("the rest", "release 8.117"), (6, 80, 30, 40)),
        ({"metadata.release": "8.117"}, ("the rest", "release 8.117"), (6, 80, 30, 40)),
    ],
)
def test_a_release_is_set_against_another_or_against_the_rest(asked, labels, counts):
    events = [event | {"metadata": {"release": "8.116"}} for event in on(None, 1, 39)]
    events += [event | {"metadata": {"release": "8.117"}} for event in on(None, 30, 10)]

    overview = overview_of(
        events + on(None, 5, 35), by="metadata.release", segment="8.117", **asked
    )

    change = overview.comparison.changes[0]
    before, after = change.before, change.after
    assert (compared(overview), change.verdict) == (labels, "worse")
    assert (before.count, before.reviews, after.count, after.reviews) == counts
