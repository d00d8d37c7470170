import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from topicstars.analytics.figures.statistics import complaints, mean_stars, share_change


def test_intervals_are_exact():
    share = complaints(81, 263, 500).share
    change = share_change((0, 10), (10, 10), comparisons=5)

    assert (share.low, share.high) == pytest.approx(binomtest(81, 263).proportion_ci())
    # Ten alike leave a margin of 1 - (0.05 / 5 / 2) ** (1 / 10) on each side.
    assert (change.low, change.high) == pytest.approx((1 - 2**0.5 * (1 - 0.005**0.1), 1))


@given(st.lists(st.integers(1, 5), min_size=3, max_size=300))
def test_a_mean_lies_in_an_interval_that_stays_on_the_scale_and_never_collapses(stars):
    mean = mean_stars(sum(stars), len(stars))

    assert 1 <= mean.low <= mean.value <= mean.high <= 5
    assert mean.high - mean.low > 0.04


def test_two_mentions_give_no_rating():
    assert mean_stars(10, 2) is None


@pytest.mark.parametrize(
    ("share", "before", "after"), [(0.03, 1000, 1000), (0.03, 600, 10), (0.3, 40, 60)]
)
def test_twenty_unchanged_topics_seldom_raise_any_alarm(share, before, after):
    topics, overviews = 20, 300
    draws = np.random.default_rng(0).binomial([before, after], share, (overviews, topics, 2))

    def is_clear(old, new):
        change = share_change((old, before), (new, after), topics)
        return change.low > 0 or change.high < 0

    alarms = sum(any(is_clear(*counts) for counts in overview) for overview in draws.tolist())
    assert alarms / overviews <= 0.05
