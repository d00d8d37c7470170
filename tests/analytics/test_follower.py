"""The follower on a real MongoDB: it resumes from its file, and rebuilds one that is wrong."""

import asyncio
from contextlib import asynccontextmanager, suppress
from uuid import uuid4

import pytest

from tests.web.events import erased, rated
from topicstars.analytics.listing import ReviewQuery, list_reviews
from topicstars.analytics.store import Store
from topicstars.errors import Unavailable
from topicstars_services.following import copying
from topicstars_services.following.follower import Follower
from topicstars_services.monitoring.health import Health
from topicstars_services.store.connection import connect
from topicstars_services.store.reviews import ReviewStore
from topicstars_services.store.settings import MongoSettings


@pytest.fixture
def run(mongo):
    async def in_a_database(work):
        async with connect(MongoSettings(mongo=mongo, database=f"test{uuid4().hex}")) as database:
            await ReviewStore(database).save([rated(key, host=5) for key in "abc"])
            await work(database)

    return lambda work: asyncio.run(in_a_database(work))


@asynccontextmanager
async def following(database, cache):
    follower = Follower(database, cache, "web")
    task = asyncio.create_task(follower.follow(Health()))
    try:
        yield follower
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


async def holding(follower, review_ids):
    """Wait until just these reviews are listed, and give the store."""
    async with asyncio.timeout(30):
        while True:
            with suppress(Unavailable):
                corpus = await follower.corpus()
                found = await corpus.ask(list_reviews, ReviewQuery())
                listed = sorted(review["review_id"] for review in found.reviews)
                if (found.total, listed) == (len(review_ids), list(review_ids)):
                    return corpus.store


def test_a_restart_reads_only_what_changed_meanwhile(run, tmp_path):
    async def work(database):
        async with following(database, tmp_path) as follower:
            await holding(follower, "abc")
        await ReviewStore(database).save([rated("d", host=1), erased("a")])

        async with following(database, tmp_path) as follower:
            assert (await holding(follower, "bcd")).writes == 2

    run(work)


def test_a_first_load_goes_on_from_where_it_was_stopped(run, tmp_path, monkeypatch):
    monkeypatch.setattr(copying, "_READ_AT_ONCE", 1)
    monkeypatch.setattr(copying, "_WRITTEN_AT_ONCE", 1)
    write = Store.write

    def fail_at_the_third(store, *arguments):
        if store.writes == 2:
            raise InterruptedError
        return write(store, *arguments)

    async def work(database):
        with monkeypatch.context() as patch, pytest.raises(InterruptedError):
            patch.setattr(Store, "write", fail_at_the_third)
            await Follower(database, tmp_path, "web").follow(Health())

        async with following(database, tmp_path) as follower:
            assert (await holding(follower, "abc")).writes == 1

    run(work)


@pytest.mark.parametrize("fault", ["missing", "rotten", "database replaced", "older copy"])
def test_a_file_that_is_wrong_is_rebuilt(run, tmp_path, fault):
    async def work(database):
        async with following(database, tmp_path) as follower:
            path = (await holding(follower, "abc")).path
        expected = "abc"
        if fault == "missing":
            path.unlink()
        elif fault == "rotten":
            # Its headers and list of tables are sound, so it opens, and fails on being read.
            content = bytearray(path.read_bytes())
            content[-200_000:] = b"\xff" * 200_000
            path.write_bytes(content)
        elif fault == "older copy":
            await database["reviews"].delete_one({"_id": "c"})
            expected = "ab"
        else:
            await database["reviews"].drop()
            await ReviewStore(database).save([rated(key, host=5) for key in "wxyz"])
            expected = "wxyz"

        async with following(database, tmp_path) as follower:
            await holding(follower, expected)

    run(work)


def test_replicas_share_a_folder_and_notice_a_database_replaced_under_them(run, tmp_path):
    async def work(database):
        async with following(database, tmp_path) as one, following(database, tmp_path) as other:
            assert (await holding(one, "abc")).path != (await holding(other, "abc")).path
            await database["reviews"].drop()
            await ReviewStore(database).save([rated("z", host=5)])
            await holding(one, "z")

    run(work)
