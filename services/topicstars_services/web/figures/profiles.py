"""The figures of a whole page: the overview, and one item."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Final

from pydantic import Field

from topicstars.analytics.catalogue import OVERALL
from topicstars_services.web.errors import NotFound
from topicstars_services.web.figures.changes import Comparison, choose_periods, compare
from topicstars_services.web.figures.corpus import Corpus, Mentions
from topicstars_services.web.figures.periods import Calendar, Span, Unit
from topicstars_services.web.figures.quotes import Quote, typical_complaints, typical_praise
from topicstars_services.web.figures.ranking import Extremes, extremes
from topicstars_services.web.figures.statistics import Estimate
from topicstars_services.web.figures.summaries import Coverage, Summary, coverage, summarise
from topicstars_services.web.figures.trends import Trend, trend
from topicstars_services.web.forms import Form

_QUOTES: Final = 2


class PeriodChoice(Form):
    unit: Unit | None = Field(None, description="By default, what suits the dates.")
    before: date | None = Field(None, description="A day in the earlier period to compare.")
    after: date | None = Field(None, description="A day in the later period to compare.")


@dataclass(frozen=True, slots=True)
class Standing:
    summary: Summary
    complaints: list[Quote]


@dataclass(frozen=True, slots=True)
class Opinion(Standing):
    praise: list[Quote]


@dataclass(frozen=True, slots=True)
class ItemOpinion(Opinion):
    """`average` is that of all items' reviews."""

    average: Estimate | None


@dataclass(frozen=True, slots=True)
class Overview:
    """With no dates there is no trend, and with only one period no comparison."""

    model_version: str | None
    coverage: Coverage
    overall: Standing
    topics: list[Standing]
    rankings: list[Extremes]
    comparison: Comparison | None
    trend: Trend | None


@dataclass(frozen=True, slots=True)
class ItemProfile:
    item_id: str
    reviews: int
    dates: Span | None
    overall: ItemOpinion
    topics: list[ItemOpinion]
    comparison: Comparison | None
    trend: Trend | None


async def overview(corpus: Corpus, choice: PeriodChoice) -> Overview:
    everything = [corpus.mentions(OVERALL), *corpus.topic_mentions()]
    covered = coverage(corpus)
    rankings = [ranking for each in everything if (ranking := extremes(corpus, each)).best]
    overall, *topics = [
        Standing(summarise(mentions), await typical_complaints(corpus, mentions, _QUOTES))
        for mentions in everything
    ]
    over_time = await _over_time(corpus, everything, covered.dates, choice)
    return Overview(corpus.catalogue.version, covered, overall, topics, rankings, *over_time)


async def item_profile(corpus: Corpus, item_id: str, choice: PeriodChoice) -> ItemProfile:
    table, counted = corpus.table, corpus.counted()
    if not (is_own := table.of_item(item_id)).any():
        raise NotFound(f"No rated review is of the item {item_id!r}.")
    days, covered = table.day[is_own & counted], Span.of(table.day[counted])
    own, opinions = [], []
    for of_all in [corpus.mentions(OVERALL), *corpus.topic_mentions()]:
        mentions = of_all.where(is_own.take(of_all.row))
        if mentions or mentions.subject is OVERALL:
            said = await opinion(corpus, mentions)
            average = summarise(of_all).stars
            opinions.append(ItemOpinion(said.summary, said.complaints, said.praise, average))
            own.append(mentions)
    over_time = await _over_time(corpus, own, covered, choice)
    return ItemProfile(item_id, len(days), Span.of(days), opinions[0], opinions[1:], *over_time)


async def opinion(corpus: Corpus, mentions: Mentions) -> Opinion:
    return Opinion(
        summarise(mentions),
        await typical_complaints(corpus, mentions, _QUOTES),
        await typical_praise(corpus, mentions, _QUOTES),
    )


async def _over_time(
    corpus: Corpus, subjects: Sequence[Mentions], covered: Span | None, choice: PeriodChoice
) -> tuple[Comparison | None, Trend | None]:
    overall, *topics = subjects
    if not (calendar := Calendar.suiting(overall.day, covered, choice.unit)):
        return None, None
    pair = choose_periods(calendar, overall, choice.before, choice.after)
    comparison = await compare(corpus, overall, topics, *pair) if pair else None
    return comparison, trend(calendar, overall, topics)
