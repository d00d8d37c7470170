"""One self-contained page about a file's ratings, from the dashboard's figures and templates."""

import asyncio
import os
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryFile
from typing import Final, Self

import orjson

from topicstars import exact_json
from topicstars.analytics.catalogue import OVERALL, Catalogue
from topicstars.atomic import replacing
from topicstars.events import Rated
from topicstars.model import Model
from topicstars_services.web.figures.corpus import Corpus
from topicstars_services.web.figures.profiles import Overview, PeriodChoice, item_profile, overview
from topicstars_services.web.figures.quotes import typical_praise
from topicstars_services.web.figures.ranking import ItemQuery, list_items
from topicstars_services.web.figures.table import Table
from topicstars_services.web.forms import MOST_PER_PAGE
from topicstars_services.web.rendering import Links, templates

_PROFILED_ITEMS: Final = 10
_PRAISING_EXAMPLES: Final = 5


class Report:
    """Use it in a `with` block. Events wait in a temporary file, and only numbers in memory."""

    def __init__(self, model: Model, title: str) -> None:
        self._title = title
        self._table = Table()
        self._corpus = Corpus(self._table, Catalogue(model.version, model.topics), self._fetch)
        self._offsets = array("q")

    def __enter__(self) -> Self:
        self._spool = TemporaryFile()
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def add(self, events: Iterable[Rated]) -> None:
        offset = self._spool.seek(0, os.SEEK_END)
        for event in events:
            if self._table.is_news(event["review_id"], event["sequence"]):
                row = self._table.add(event)
                self._offsets[row : row + 1] = array("q", [offset])
                options = orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
                offset += self._spool.write(exact_json.dumps(event, option=options))

    def write(self, path: Path) -> None:
        page = asyncio.run(self._render())
        with replacing(path) as draft:
            draft.write_text(page, encoding="utf-8")

    async def _render(self) -> str:
        corpus = self._corpus
        figures = await overview(corpus, PeriodChoice())
        items = list_items(corpus, ItemQuery(order="most_reviewed", per_page=MOST_PER_PAGE))
        item_ids = [row.ranked.item_id for row in items.items[:_PROFILED_ITEMS]]
        review_ids = await _examples(corpus, figures)
        template = templates(_Anchors(item_ids, review_ids)).get_template("report.html")
        return template.render(
            title=self._title,
            stylesheet=(files(__package__) / "static" / "style.css").read_text(encoding="utf-8"),
            catalogue=corpus.catalogue,
            overview=figures,
            items=items,
            profiles=[await item_profile(corpus, item, PeriodChoice()) for item in item_ids],
            examples=await corpus.read(review_ids),
        )

    async def _fetch(self, review_ids: Sequence[str]) -> list[Rated]:
        events = []
        for row in map(self._table.reviews.find, review_ids):
            if row is not None:
                self._spool.seek(self._offsets[row])
                events.append(exact_json.loads(self._spool.readline()))
        return events


@dataclass(frozen=True)
class _Anchors(Links):
    """Links only to what the page holds."""

    items: list[str]
    reviews: list[str]

    def item(self, item_id: str) -> str | None:
        return f"#item-{self.items.index(item_id)}" if item_id in self.items else None

    def review(self, review_id: str) -> str | None:
        return f"#review-{self.reviews.index(review_id)}" if review_id in self.reviews else None

    def listing(self, path: str, **query: object) -> None:
        return None


async def _examples(corpus: Corpus, figures: Overview) -> list[str]:
    """The reviews behind the overview's quotes, and some praise to set beside them."""
    changes = figures.comparison.changes if figures.comparison else []
    clear = [change for change in changes if change.verdict in ("worse", "better")]
    quotes = [quote for change in clear for quote in change.quotes]
    quotes += [quote for change in changes for quote in change.quotes[:1]]
    quotes += [quote for each in (figures.overall, *figures.topics) for quote in each.complaints]
    praise = await typical_praise(corpus, corpus.mentions(OVERALL), _PRAISING_EXAMPLES)
    return list(dict.fromkeys(quote.review_id for quote in quotes + praise))
