"""Times every page and call of the web service on ten copies of Albany's reviews."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any, Final

import click
import psutil

from tools.harness.site import Site, running_site, store
from tools.measure.data import data_argument, model_option, read_albany
from tools.stream.lab import open_lab
from topicstars.api import rate, train
from topicstars.events import Rated
from topicstars.model import Model
from topicstars_services.store.document import REVIEWS
from topicstars_services.web.rendering import address

_COPIES: Final = 10
_REPEATS: Final = 15
_ARRIVALS_A_REQUEST: Final = 500
_TOPIC_MEANS: Final[list[dict[str, Any]]] = [
    {"$unwind": "$ratings"},
    {"$group": {"_id": "$ratings.topic", "stars": {"$avg": "$ratings.stars"}}},
]


@click.command()
@data_argument
@model_option
def main(data_folder: Path, model_path: Path | None) -> None:
    """Time every page and call of the web service with 273,550 stored reviews."""
    records = read_albany(data_folder)
    model = Model.load(model_path) if model_path else train(records)
    events = list(rate(records, model))
    with open_lab() as lab, lab.deployment("web") as deployment:
        deployment.activate(model)
        for number in range(_COPIES):
            store(deployment, copy_of(events, number))
        started = time.perf_counter()
        with running_site(deployment) as site:
            loading = time.perf_counter() - started
            print(f"{site.count():,} reviews and {len(model.topics)} topics")
            print(f"Ready after {loading:.0f} s, in {megabytes(site):.0f} MB\n")
            time_requests(site, events[0], model)
            time_a_stalled_client(site, events)
            print(f"Memory at the end, with the model loaded: {megabytes(site):.0f} MB")


def copy_of(events: Sequence[Rated], number: int) -> list[Rated]:
    return [
        {**e, "review_id": f"{number}-{e['review_id']}", "item_id": f"{number}-{e['item_id']}"}
        for e in events
    ]


def time_requests(site: Site, example: Rated, model: Model) -> None:
    topic = model.topics[0].id
    item = site.get("/api/items", order="most_reviewed")["items"][0]["ranked"]["item_id"]
    pages = [
        "/",
        address("/", unit="month"),
        address("/items", topic=topic, order="worst"),
        address("/item", id=item),
        address("/review", id=f"0-{example['review_id']}"),
        "/reviews",
        address("/reviews", page=5000),
        address("/reviews", topic=topic, stars=[1, 2], since="2024-01-01", words="dirty"),
        address("/reviews", words="the and"),
        address("/reviews", words='"the place was"'),
        "/topics",
    ]
    print("| request | page, ms: median, slowest | JSON, ms: median, slowest |")
    print("| --- | --- | --- |")
    for page in pages:
        call = "/api" + (f"/overview{page[1:]}" if page.partition("?")[0] == "/" else page)
        print(f"| `{page}` | {timed(site, page)} | {timed(site, call)} |")
    for call in ("/api/models", "/api/status", address("/api/reviews.csv", item=item)):
        print(f"| `{call}` | | {timed(site, call)} |")
    for call in ("/api/try", "/api/reviews"):
        body = {"review_id": 1, "text": example["text"]}
        print(f"| `POST {call}` | | {timed(site, call, body)} |")

    reviews = site.deployment.database[REVIEWS]
    in_mongo = min(milliseconds(lambda: list(reviews.aggregate(_TOPIC_MEANS))) for _ in range(2))
    overview = median(milliseconds(lambda: site.get("/api/overview")) for _ in range(_REPEATS))
    print(
        f"\nMongoDB alone needs {in_mongo:,.0f} ms for just the topics' means: "
        f"{in_mongo / overview:.1f} times the whole overview"
    )


def time_a_stalled_client(site: Site, events: Sequence[Rated]) -> None:
    def overview_amid_arrivals(copy: int) -> float:
        arrivals, times = copy_of(events, copy), []
        for start in range(0, len(arrivals), _ARRIVALS_A_REQUEST):
            site.store(arrivals[start : start + _ARRIVALS_A_REQUEST])
            times.append(milliseconds(lambda: site.get("/api/overview")))
        return median(times)

    alone = overview_amid_arrivals(_COPIES)
    with site.http.stream("GET", "/api/live"):
        stalled = overview_amid_arrivals(_COPIES + 1)
    print(
        f"The overview after each {_ARRIVALS_A_REQUEST} new reviews: {alone:.0f} ms, and "
        f"{stalled:.0f} ms with a live client that never reads; ratio {stalled / alone:.2f}"
    )


def timed(site: Site, path: str, body: object = None) -> str:
    def request() -> None:
        site.http.request("POST" if body else "GET", path, json=body).raise_for_status()

    times = [milliseconds(request) for _ in range(_REPEATS)]
    return f"{median(times):.0f}, {max(times):.0f}"


def milliseconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)


def megabytes(site: Site) -> float:
    return psutil.Process(site.worker.pid).memory_info().rss / 1e6


if __name__ == "__main__":
    main()
