"""The geometry of the trend charts, as SVG paths in a box of 100 by 100."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Final

from topicstars.analytics.figures.statistics import MIN_FOR_TREND
from topicstars.analytics.figures.trends import Series, Trend

_AXIS_TOPS: Final = (2, 4, 10, 20, 40, 60, 80, 100)
_HEADROOM: Final = 1.5
_MOST_BARS: Final = 24


@dataclass(frozen=True, slots=True)
class Chart:
    """`top` is the complaints per 100 reviews at the top edge."""

    top: float
    dots: str
    intervals: str
    line: str
    partial_periods: str
    model_changes: str


def chart(trend: Trend, series: Series) -> Chart | None:
    """None if no period has enough reviews. No line crosses a gap or a change of model."""
    shares = {
        position: point.complaints.per_100
        for position, point in enumerate(series.points)
        if point.complaints.per_100 and point.complaints.reviews >= MIN_FOR_TREND
    }
    if not shares:
        return None
    wanted = max(min(share.high, _HEADROOM * share.value) for share in shares.values())
    top = next(top for top in _AXIS_TOPS if top >= wanted)
    width = 100 / len(trend.periods)

    def at(position: int, share: float) -> str:
        return f"{(position + 0.5) * width:.1f} {100 - 100 * min(share / top, 1):.1f}"

    def edges(positions: Iterable[int], stroke: str) -> str:
        return "".join(f"M{position * width:.1f} 0{stroke}" for position in positions)

    joined = [(a, b) for a, b in pairwise(shares) if b == a + 1 and b not in trend.model_changes]
    partial = [position for position, period in enumerate(trend.periods) if period.partial]
    return Chart(
        top,
        dots="".join(f"M{at(p, share.value)}h0" for p, share in shares.items()),
        intervals="".join(f"M{at(p, s.low)}L{at(p, s.high)}" for p, s in shares.items()),
        line="".join(f"M{at(a, shares[a].value)}L{at(b, shares[b].value)}" for a, b in joined),
        partial_periods=edges(partial, f"h{width:.1f}v100h-{width:.1f}z"),
        model_changes=edges(trend.model_changes, "v100"),
    )


def sparkline(trend: Trend | None, counts: Sequence[int]) -> str:
    """Draw a subtopic's share of the latest periods' reviews as bars, in a box of 100 by 30."""
    reviews = [point.complaints.reviews for point in trend.series[0].points] if trend else []
    pairs = list(zip(counts, reviews, strict=True))[-_MOST_BARS:]
    shares = [count / total if total >= MIN_FOR_TREND else 0 for count, total in pairs]
    if len(shares) < 2 or not any(shares):
        return ""
    width, top = 100 / len(shares), max(shares)
    return "".join(
        f"M{position * width:.1f} 30v{-30 * share / top:.1f}h{0.75 * width:.1f}V30z"
        for position, share in enumerate(shares)
        if share
    )
