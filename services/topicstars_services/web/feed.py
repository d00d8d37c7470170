"""Hands new results to live clients. Each has a bounded backlog, so none can hold up another."""

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Final, NamedTuple

from topicstars.events import Rated

BACKLOG: Final = 1000


class News(NamedTuple):
    """`missed` counts the results before these that the client was too slow for."""

    events: list[Rated]
    missed: int


@dataclass(eq=False)
class _Client:
    # By id, so that an erasure also takes the review's text out of the backlog.
    backlog: OrderedDict[str, Rated] = field(default_factory=OrderedDict)
    missed: int = 0
    has_news: asyncio.Event = field(default_factory=asyncio.Event)


class Feed:
    def __init__(self) -> None:
        self._clients: set[_Client] = set()

    def publish(self, event: Rated) -> None:
        for client in self._clients:
            client.backlog[event["review_id"]] = event
            client.backlog.move_to_end(event["review_id"])
            if len(client.backlog) > BACKLOG:
                client.backlog.popitem(last=False)
                client.missed += 1
            client.has_news.set()

    async def listen(self) -> AsyncIterator[News]:
        """The first news is empty: it says that nothing from now on will pass unnoticed."""
        client = _Client()
        self._clients.add(client)
        try:
            while True:
                news = News(list(client.backlog.values()), client.missed)
                client.backlog.clear()
                client.missed = 0
                client.has_news.clear()
                yield news
                await client.has_news.wait()
        finally:
            self._clients.remove(client)
