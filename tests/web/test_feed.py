import asyncio
from itertools import groupby

from tests.web.events import erased, rated, rerated, unrated
from topicstars.analytics.store import Store
from topicstars_services.following.copying import Change, entry_for
from topicstars_services.store.document import content_of
from topicstars_services.web.feed import BACKLOG, MOST_FRESH, Feed


def news_of(events, *, known=()):
    """What a client hears of `events`, if the store had `known` before."""

    async def listen():
        feed, documents = Feed("default"), list(map(content_of, [*known, *events]))
        client = feed.listen()
        await anext(client)
        with Store() as store:
            store.add(known)
            for _, batch in groupby(
                documents[len(known) :], key=lambda d: (d["rated"], d["deleted"])
            ):
                documents = list(batch)
                written = store.write(
                    [entry_for(d, "default", store.catalogue, 1) for d in documents]
                )
                feed.publish(Change(d, written[d["_id"]].outcome) for d in documents)
        return await anext(client)

    return asyncio.run(listen())


def test_a_client_that_stops_reading_loses_only_its_own_oldest_news():
    events = [rated(host=5) for _ in range(BACKLOG + 30)]

    async def listen():
        feed, heard = Feed("default"), []
        quick, slow = feed.listen(), feed.listen()
        await anext(quick), await anext(slow)
        for event in events:
            feed.publish([Change(content_of(event), "new")])
            heard += (await anext(quick)).results.values()
        return heard, await anext(slow)

    heard, late = asyncio.run(listen())

    assert heard == events
    assert (list(late.results.values()), late.missed) == (events[30:], 30)
    assert (list(late.fresh.values()), late.arrived) == (events[-MOST_FRESH:], len(events))


def test_only_a_review_that_is_new_to_the_store_is_an_arrival():
    old, new, edit = rated("old", host=5), rated("new", host=5), rated("edited", host=1)
    known = [old, rated("edited", host=5)]

    news = news_of([rerated(old), unrated(new), new, edit, erased("unknown")], known=known)

    assert (news.arrived, list(news.fresh), news.withdrawn) == (1, ["new", "edited"], {"edited"})
    assert list(news.results) == ["old", "new", "edited", "unknown"]


def test_an_erasure_takes_the_text_out_of_a_backlog_before_it_has_passed_the_stages():
    review, erasure = rated("gone", host=5), erased("gone")

    early, late = news_of([review, unrated(erasure)]), news_of([review, erasure])

    assert (early.results, early.fresh, early.withdrawn) == ({}, {}, {"gone"})
    assert (late.results, late.fresh, late.withdrawn) == ({"gone": erasure}, {}, {"gone"})


def test_a_flood_of_reratings_hides_no_arrival_and_one_of_erasures_takes_all_down():
    known = [rated(host=5) for _ in range(BACKLOG + 1)]

    calm = news_of([rated("new", host=5), *map(rerated, known)], known=known)
    purge = news_of([erased(event["review_id"]) for event in known], known=known)

    assert (list(calm.fresh), calm.withdrawn) == (["new"], set())
    assert purge.withdrawn is None
