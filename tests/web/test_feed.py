import asyncio

from tests.web.events import erased, rated
from topicstars_services.web.feed import BACKLOG, Feed


def test_a_client_that_stops_reading_loses_only_its_own_oldest_news():
    events = [rated(host=5) for _ in range(BACKLOG + 30)]

    async def listen():
        feed, heard = Feed(), []
        quick, slow = feed.listen(), feed.listen()
        await anext(quick), await anext(slow)
        for event in events:
            feed.publish(event)
            heard += (await anext(quick)).events
        return heard, await anext(slow)

    heard, late = asyncio.run(listen())

    assert heard == events
    assert late == (events[30:], 30)


def test_an_erasure_takes_the_text_out_of_a_backlog():
    erasure = erased("gone")

    async def listen():
        feed = Feed()
        client = feed.listen()
        await anext(client)
        feed.publish(rated("gone", host=5))
        feed.publish(erasure)
        return await anext(client)

    assert asyncio.run(listen()).events == [erasure]
