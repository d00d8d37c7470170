"""Hands the store's changes to live clients. Backlogs are bounded, so none holds up another."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass, field
from typing import Final

from topicstars.events import Rated
from topicstars_services.following.copying import Change
from topicstars_services.store.document import read_rated

BACKLOG: Final = 1000
MOST_FRESH: Final = 20


@dataclass(slots=True)
class News:
    """What changed since a client last asked. Results are by review id, oldest first."""

    results: OrderedDict[str, Rated] = field(default_factory=OrderedDict)
    # How many results before these the client was too slow for.
    missed: int = 0
    # How many reviews are new to the store: no edit, erasure or re-rating.
    arrived: int = 0
    # The latest results that are the first for their text.
    fresh: OrderedDict[str, Rated] = field(default_factory=OrderedDict)
    # The reviews whose earlier text was edited or erased. None if they are too many to list.
    withdrawn: set[str] | None = field(default_factory=set)

    def add(self, change: Change, event: Rated | None) -> None:
        review_id, is_erased = change.document["_id"], change.document["deleted"]
        if change.outcome == "new":
            self.arrived += not is_erased
        elif change.outcome == "edited":
            self._withdraw(review_id)
        if not event:
            return
        self.missed += _append(self.results, event, BACKLOG)
        if not is_erased and (change.outcome != "rerated" or review_id in self.fresh):
            _append(self.fresh, event, MOST_FRESH)

    def _withdraw(self, review_id: str) -> None:
        self.results.pop(review_id, None)
        self.fresh.pop(review_id, None)
        if self.withdrawn is not None and len(self.withdrawn) < BACKLOG:
            self.withdrawn.add(review_id)
        else:
            self.withdrawn = None


@dataclass(eq=False)
class _Client:
    news: News = field(default_factory=News)
    has_news: asyncio.Event = field(default_factory=asyncio.Event)


class Feed:
    def __init__(self, project: str) -> None:
        self._project = project
        self._clients: set[_Client] = set()

    def publish(self, changes: Iterable[Change]) -> None:
        for change in changes if self._clients else ():
            event = read_rated(change.document, self._project)
            for client in self._clients:
                client.news.add(change, event)
                client.has_news.set()

    async def listen(self) -> AsyncIterator[News]:
        """The first news is empty: it says that nothing from now on will pass unnoticed."""
        client = _Client()
        self._clients.add(client)
        try:
            while True:
                news, client.news = client.news, News()
                client.has_news.clear()
                yield news
                await client.has_news.wait()
        finally:
            self._clients.remove(client)


def _append(events: OrderedDict[str, Rated], event: Rated, most: int) -> bool:
    """Put an event last, and say whether the oldest had to go."""
    events[event["review_id"]] = event
    events.move_to_end(event["review_id"])
    if is_full := len(events) > most:
        events.popitem(last=False)
    return is_full
