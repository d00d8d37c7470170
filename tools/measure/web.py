"""Times every page and call of the web service on millions of reviews, while more arrive."""

import asyncio
import re
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import Final
from urllib.parse import urlencode

import click
import psutil

from tools.harness.lab import Lab
from tools.harness.servers import running_kafka, running_mongo
from tools.harness.site import Site, running_site, store
from tools.harness.workers import Deployment
from tools.measure.data import data_argument
from tools.measure.web_stores import BASE, multiply, rated_albany, varied
from topicstars.events import Rated
from topicstars.model import Model
from topicstars_services.store.connection import connect
from topicstars_services.store.document import REVIEWS
from topicstars_services.store.reviews import ReviewStore

_SERVICE: Final = (sys.executable, "-m", "tools.measure.web_service")
_STORED_AT_ONCE: Final = 5_000
_ARRIVALS_A_SECOND: Final = 100
_SEARCHES: Final = (
    "cockroach",
    "parking",
    "the",
    "clean quiet comfortable bed",
    '"hot water"',
    '"the place was"',
    '"would definitely stay here again"',
    "干净",
)


@dataclass(frozen=True)
class Bench:
    folder: Path
    deployment: Deployment
    model: Model
    events: Sequence[Rated]


@click.command()
@data_argument
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--millions", type=int, multiple=True, default=[1, 10], help="Repeat it for several.")
@click.option("--repeats", default=5, help="How often each request is timed, after a first time.")
@click.option("--only", default="", help="Time only the requests that match this pattern.")
def main(data_folder: Path, folder: Path, millions: Sequence[int], repeats: int, only: str) -> None:
    """Time the web service. FOLDER keeps the stores for the next run, in 4 GB.

    After a change to the analytics tables, delete FOLDER/stores.
    """
    folder = folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    model, events = rated_albany(data_folder, folder)
    with (
        TemporaryDirectory() as scratch,
        running_kafka(Path(scratch)) as kafka,
        running_mongo(folder) as mongo,
        Lab(Path(scratch), kafka, mongo).deployment("web") as deployment,
    ):
        deployment.activate(model)
        bench = Bench(folder, deployment, model, events)
        for size in millions:
            measure(bench, cache_of(bench, size), repeats, only)


def cache_of(bench: Bench, millions: int) -> Path:
    """Give the service's folder for a store of this size, which is made if need be."""
    base, cache = bench.folder / "stores" / "base", bench.folder / "stores" / str(millions)
    if not base.exists():
        fill_mongo(bench)
        rebuild(bench, base)
    [file] = base.rglob("*.duckdb")
    if not (target := cache / file.relative_to(base)).exists():
        multiply(file, target, millions * 1_000_000)
    return cache


def fill_mongo(bench: Bench) -> None:
    reviews = bench.deployment.database[REVIEWS]
    reviews.delete_many({"_id": {"$regex": "^new-"}})
    if reviews.count_documents({}) != BASE:
        events = varied(bench.events, seed=0)
        for _ in range(BASE // _STORED_AT_ONCE):
            store(bench.deployment, islice(events, _STORED_AT_ONCE))


def rebuild(bench: Bench, cache: Path) -> None:
    partial = cache.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    started = time.perf_counter()
    with running_site(bench.deployment, seconds=3600, model_cache=partial) as site:
        seconds = time.perf_counter() - started
        used = site.worker.metric("process_cpu_seconds_total")
        print(
            f"Rebuilt {BASE:,} reviews from MongoDB: {BASE / seconds:,.0f} a second, "
            f"{BASE / used:,.0f} a processor-second, in at most {peak_megabytes(site):.0f} MB"
        )
    bench.deployment.remove(site.worker)
    partial.rename(cache)


def measure(bench: Bench, cache: Path, repeats: int, only: str) -> None:
    started = time.perf_counter()
    with running_site(bench.deployment, program=_SERVICE, model_cache=cache) as site:
        count, serving = site.count(), time.perf_counter() - started
        on_disk = sum(file.stat().st_size for file in cache.rglob("*.duckdb")) / 1e9
        print(f"\n{count:,} reviews in {on_disk:.1f} GB, first served after {serving:.1f} s\n")
        print("| request | first, ms | median | processor: first | median | peak MB |")
        print("| --- " * 6 + "|")
        with arrivals(bench):
            for path, body in requests(site, bench.model):
                if re.search(only, path):
                    print(row(site, path, body, repeats), flush=True)
        arrived = site.count() - count
        print(f"\n{arrived:,} more reviews came in. Peak memory: {peak_megabytes(site):.0f} MB")
    bench.deployment.remove(site.worker)


def requests(site: Site, model: Model) -> Iterator[tuple[str, object]]:
    """Give each request's address, and its body if it is a POST."""
    [review] = site.get("/api/reviews", per_page=1, stars=4)["reviews"]
    topic, item = model.topics[0].id, review["item_id"]
    quarter = "since=2025-07-01&until=2025-09-30"
    pages = [
        "/",
        f"/?{quarter}",
        "/?metadata.release=8.140",
        "/?metadata.source=app",
        "/?language=en",
        "/?by=metadata.release&segment=8.141&against=8.140",
        f"/?by=item&segment={item}",
        "/items",
        f"/items?topic={topic}&order=worst&{quarter}",
        f"/item?id={item}",
        "/reviews",
        "/reviews?page=5000",
        f"/reviews?topic={topic}&stars=1&stars=2&metadata.source=app",
        *(f"/reviews?subtopic={subtopic.id}" for subtopic in model.subtopics[:1]),
        *(f"/reviews?{urlencode({'words': words})}" for words in _SEARCHES),
        f"/reviews?words=dirty&topic={topic}&{quarter}",
        f"/review?id={review['review_id']}",
        "/topics",
        "/alerts",
        "/check",
    ]
    calls = [
        *("overview", "items", f"item?id={item}", "reviews", "reviews?words=the"),
        *(f"review?id={review['review_id']}", f"reviews.csv?item={item}&{quarter}", "topics"),
        *("alerts", "check", "subtopics", "alerter", "accuracy", "corrections"),
        *("models", "history", "status", "trainer"),
    ]
    yield from ((path, None) for path in [*pages, "/live", "/docs", *(f"/api/{c}" for c in calls)])
    posted = {"review_id": 1, "text": review["text"]}
    yield from [("/api/reviews", posted), ("/api/try", {"text": review["text"]})]


@contextmanager
def arrivals(bench: Bench) -> Iterator[None]:
    """Store new reviews four times a second, as an archiver would."""
    stop, events = Event(), varied(bench.events, seed=time.time_ns(), days=1)

    async def keep_storing() -> None:
        async with connect(bench.deployment.mongo) as database:
            while not stop.is_set():
                batch = islice(events, _ARRIVALS_A_SECOND // 4)
                new = [event | {"review_id": f"new-{event['review_id']}"} for event in batch]
                await asyncio.gather(ReviewStore(database).save(new), asyncio.sleep(0.25))

    thread = Thread(target=asyncio.run, args=[keep_storing()])
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


def row(site: Site, path: str, body: object, repeats: int) -> str:
    """Time a request by the clock, and by the service's processor time, its follower's included."""
    method, service = "POST" if body else "GET", psutil.Process(site.worker.pid)
    clock, processor = [], []
    for _ in range(repeats + 1):
        started, used = time.perf_counter(), sum(service.cpu_times()[:2])
        site.http.request(method, path, json=body).raise_for_status()
        clock.append(1000 * (time.perf_counter() - started))
        processor.append(1000 * (sum(service.cpu_times()[:2]) - used))
    figures = clock[0], median(clock[1:]), processor[0], median(processor[1:]), peak_megabytes(site)
    return f"| `{method} {path}` |" + "".join(f" {figure:.0f} |" for figure in figures)


def peak_megabytes(site: Site) -> float:
    """Linux keeps the highest resident size that a process has had."""
    status = Path(f"/proc/{site.worker.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


if __name__ == "__main__":
    main()
