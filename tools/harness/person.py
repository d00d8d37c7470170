"""Somebody who corrects a workload's reviews as they flow, and the check that none is lost."""

import asyncio
import random
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Event as Signal

from pymongo.errors import ConnectionFailure

from tools.harness.clients import Event
from tools.harness.waiting import wait_until
from tools.harness.workers import Deployment
from tools.harness.workload import Workload
from topicstars.corrections import Correction, stars_of
from topicstars.errors import TopicstarsError
from topicstars.ordering import correction_in
from topicstars_services.store.connection import Database
from topicstars_services.store.corrections import Corrections

_PAUSE_SECONDS = 0.1
# The newest reviews are still in the stream, where a correction has most to race with.
# The oldest are rated even when the stream has a backlog.
_NEWEST = 200


@contextmanager
def correcting(deployment: Deployment, workload: Workload) -> Iterator[None]:
    """Corrects and undoes throughout the block, and notes it in the workload."""
    connected, done, chance = Signal(), Signal(), random.Random(len(workload.latest))

    async def work(database: Database) -> None:
        store = Corrections(database)
        connected.set()
        while not done.is_set():
            count = len(workload.latest)
            numbers = chance.choice([range(count), range(count)[-_NEWEST:], range(count // 10 + 1)])
            again = workload.corrections and chance.random() < 0.3
            ids = list(workload.corrections) if again else [f"r{chance.choice(numbers)}"]
            review_id = chance.choice(ids)
            # Dated reviews are the alerts' calm weeks, where added complaints would be an incident.
            if "created_at" not in (workload.latest[review_id] or {}):
                await _change(store, workload, review_id, chance.random())
            await asyncio.sleep(_PAUSE_SECONDS)

    with ThreadPoolExecutor(1) as pool:
        worked = pool.submit(deployment.within, workload.project, work)
        try:
            # The block may stop MongoDB, and only a connection that is open waits for its return.
            wait_until(lambda: connected.is_set() or worked.done(), "a connection to MongoDB")
            yield
        finally:
            done.set()
    worked.result()


def drain_corrections(deployment: Deployment, projects: Iterable[str], seconds: float) -> None:
    """Drains the stream until no correction is left to send either."""
    stores = list(map(deployment.reviews, projects))

    def is_sent() -> bool:
        deployment.revive()
        return not any(store.find_one({"unsent": True}) for store in stores)

    deployment.drain(seconds=seconds)
    wait_until(is_sent, "the corrections to be sent", seconds)
    deployment.drain(("rater", "archiver"), seconds)


def audit_corrections(
    workload: Workload, events: Iterable[Event], won: Mapping[str, Event]
) -> dict[str, int]:
    def is_as_said(event: Event) -> bool:
        said = workload.corrections.get(event["review_id"])
        if said is None or said.text != event["text"]:
            return not event["corrected"]
        stars = stars_of(event)
        return event["corrected"] and {t: stars.get(t) for t in said.ratings} == said.ratings

    return {
        "corrections lost, or kept too long": sum(not is_as_said(e) for e in won.values()),
        "corrections dropped by a later event": dropped_corrections(events),
    }


def dropped_corrections(events: Iterable[Event]) -> int:
    """Counts the events that take a subscriber back to an earlier correction of the same text."""
    held: dict[str, Event] = {}
    dropped = 0
    for event in events:
        before = held.setdefault(event["review_id"], event)
        if event["sequence"] > before["sequence"]:
            held[event["review_id"]] = event
            is_behind = correction_in(event["sequence"]) < correction_in(before["sequence"])
            dropped += is_behind and event["text"] == before["text"] and before["corrected"]
    return dropped


async def _change(store: Corrections, workload: Workload, review_id: str, seed: float) -> None:
    """Asks again until MongoDB answers, since a write that was cut off may have been made."""
    while True:
        with suppress(ConnectionFailure):
            # The review may be unknown as yet, erased or edited, and the project have no model.
            with suppress(TopicstarsError):
                await _try_change(store, workload, review_id, random.Random(seed))
            return
        await asyncio.sleep(_PAUSE_SECONDS)


async def _try_change(
    store: Corrections, workload: Workload, review_id: str, chance: random.Random
) -> None:
    if (text := (await store.texts([review_id])).get(review_id)) is None:
        return
    earlier = workload.corrections.get(review_id)
    if earlier and chance.random() < 0.4:
        await store.undo(review_id)
        del workload.corrections[review_id]
    else:
        topic = chance.choice(await store.active_topics()).id
        ratings = {topic: chance.choice([None, 1, 2, 3, 4, 5])}
        await store.correct(review_id, ratings, text=text)
        kept = earlier.ratings if earlier and earlier.text == text else {}
        workload.corrections[review_id] = Correction(review_id, text, {**kept, **ratings})
    if chance.random() < 0.5:
        workload.to_publish_again.append(review_id)
