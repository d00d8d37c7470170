"""The web service as a real process, with a client and a way to store results."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import httpx

from tools.harness.waiting import wait_until
from tools.harness.workers import Deployment, Worker
from topicstars.events import DEFAULT_PROJECT, Cleaned, Rated
from topicstars.model import Model
from topicstars_services.local.servers import free_port
from topicstars_services.store.connection import Database
from topicstars_services.store.reviews import ReviewStore


@dataclass
class Site:
    deployment: Deployment
    worker: Worker
    url: str
    http: httpx.Client

    def get(self, path: str, **query: Any) -> Any:
        return self.http.get(path, params=query).raise_for_status().json()

    def store(self, events: Iterable[Cleaned | Rated], project: str = DEFAULT_PROJECT) -> None:
        store(self.deployment, events, project)

    def activate(self, model: Model) -> None:
        beside_the_browser(self.deployment.activate, model)
        wait_until(lambda: self.get("/api/overview")["model_version"] == model.version, "the model")

    def count(self, **filters: Any) -> int:
        return int(self.get("/api/reviews", **filters)["total"])

    def wait_for_count(self, count: int, **filters: Any) -> None:
        """On a busy machine, a request may not wait long enough for the latest writes."""
        wait_until(lambda: self.count(**filters) == count, f"{count} reviews with {filters}", 30)


@contextmanager
def running_site(
    deployment: Deployment, token: str = "", seconds: float = 120, **settings: Any
) -> Iterator[Site]:
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    worker = deployment.start(
        "web", web_port=port, web_token=token, mongo_timeout_seconds=2, **settings
    )
    wait_until(lambda: worker.get("/readyz").is_success, "the web service", seconds)
    with httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as http:
        yield Site(deployment, worker, url, http)


def store(
    deployment: Deployment, events: Iterable[Cleaned | Rated], project: str = DEFAULT_PROJECT
) -> None:
    """Writes as the archiver does."""

    async def save(database: Database) -> None:
        reviews = ReviewStore(database)
        await reviews.create_indexes()
        await reviews.save(events)

    deployment.within(project, save)


def beside_the_browser(function: Callable[..., object], *arguments: object) -> None:
    """Playwright keeps an event loop running in this thread, so another needs its own."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(function, *arguments).result()
