"""The models that a worker holds: each project's active one, and any that a review is stamped with.

With one project, a worker pauses for a model that it lacks. With several it would hold up the
others, so it passes those reviews over. The archiver has them, and the trainer sends them again.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Final

import structlog
from aiokafka.errors import KafkaError

from topicstars.model import Model
from topicstars_services.kafka.announcements import Announcement
from topicstars_services.monitoring import metrics
from topicstars_services.store.connection import connect
from topicstars_services.stream.model_cache import ModelCache
from topicstars_services.stream.retrying import keep_trying
from topicstars_services.stream.runner import Stage

_EARLIER_VERSIONS_IN_MEMORY: Final = 4
_LOADING_SECONDS: Final = 3
_POLL_SECONDS: Final = 0.25

log = structlog.get_logger()


class _Loading:
    """A version that is loaded, or tried for ever."""

    def __init__(self, cache: ModelCache, label: str, version: str) -> None:
        self.has_failed = False
        self.task = asyncio.create_task(cache.load(label, version, self._failing()))
        self._patience: float | None = None

    async def wait_briefly(self) -> None:
        """However often this is called, the waits add up to a few seconds."""
        self._patience = self._patience or time.monotonic() + _LOADING_SECONDS
        if not self.task.done():
            await asyncio.wait([self.task], timeout=max(0, self._patience - time.monotonic()))

    @contextmanager
    def _failing(self) -> Iterator[None]:
        self.has_failed = True
        yield


class Models:
    def __init__(self, stage: Stage, cache: ModelCache) -> None:
        self._stage, self._cache, self._directory = stage, cache, stage.directory
        # By label and version, the most recently used last.
        self._loadings: dict[tuple[str, str], _Loading] = {}
        self._serving: dict[str, tuple[Model, Announcement]] = {}

    async def active(self, project: str) -> tuple[Model, int] | None:
        """The model to stamp with and its activation, or None to pass the reviews over.

        While a newer version will not load, the one before it goes on serving.
        """
        if not (label := self._directory.label(project)):
            return None

        def is_settled() -> bool:
            loading = self._take_up(project)
            return label in self._serving or self._passes_over(label, loading)

        if loading := self._take_up(project):
            await loading.wait_briefly()
        await self._pause_until(is_settled, "a first model", expected=loading is None)
        serving = self._serving.get(label)
        return serving and (serving[0], serving[1].activation)

    async def stamped(self, project: str, version: str) -> Model | None:
        """That very version, or None to pass the reviews over."""
        if not (label := self._directory.label(project)):
            return None

        def is_settled() -> bool:
            return loading.task.done() or self._passes_over(label, self._loading(label, version))

        loading = self._loading(label, version)
        await loading.wait_briefly()
        await self._pause_until(is_settled, f"model {version}")
        return (
            loading.task.result() if loading.task.done() and not loading.task.cancelled() else None
        )

    async def follow(self) -> None:
        """Load each version as it is announced, and let go of what is no longer needed."""
        projects = None
        while True:
            for project in self._directory.names:
                self._take_up(project)
            self._let_go()
            if projects != self._directory.projects:
                projects = dict(self._directory.projects)
                await asyncio.to_thread(self._cache.discard, self._directory.is_deleted)
            await asyncio.sleep(_POLL_SECONDS)
            await keep_trying(self._directory.refresh, KafkaError, "read the model announcements")

    def _passes_over(self, label: str, loading: _Loading | None) -> bool:
        if self._directory.is_deleted(label):
            return True
        return len(self._directory.names) > 1 and (loading is None or loading.has_failed)

    async def _pause_until(
        self, is_settled: Callable[[], bool], what: str, *, expected: bool = False
    ) -> None:
        if not is_settled():
            with self._stage.health.waiting(what, expected=expected):
                while not is_settled():  # noqa: ASYNC110
                    await asyncio.sleep(_POLL_SECONDS)

    def _loading(self, label: str, version: str) -> _Loading:
        loading = self._loadings.pop((label, version), None)
        self._loadings[label, version] = loading = loading or _Loading(self._cache, label, version)
        return loading

    def _take_up(self, project: str) -> _Loading | None:
        """Start loading the project's announced version, and serve it once it is loaded."""
        if not (news := self._directory.active(project)):
            return None
        loading, serving = self._loading(news.label, news.version), self._serving.get(news.label)
        if loading.task.done() and not (serving and serving[1] == news):
            self._stop_serving(news.label)
            model, stage = loading.task.result(), self._stage.name
            self._serving[news.label] = model, news
            metrics.MODEL.labels(stage, project, model.version).set(1)
            metrics.MODEL_ACTIVATED.labels(stage, project).set(news.activated_at.timestamp())
            log.info(
                "took up a model",
                project=project,
                version=model.version,
                activation=news.activation,
            )
        return loading

    def _stop_serving(self, label: str) -> None:
        if serving := self._serving.pop(label, None):
            model, news = serving
            metrics.MODEL.remove(self._stage.name, news.project, model.version)
            metrics.MODEL_ACTIVATED.remove(self._stage.name, news.project)

    def _let_go(self) -> None:
        directory = self._directory
        for label in list(filter(directory.is_deleted, self._serving)):
            self._stop_serving(label)
        active = {(n.label, n.version) for n in map(directory.active, directory.names) if n}
        others = [key for key in self._loadings if key not in active]
        for key in others:
            if directory.is_deleted(key[0]) or key not in others[-_EARLIER_VERSIONS_IN_MEMORY:]:
                self._loadings.pop(key).task.cancel()


@asynccontextmanager
async def open_models(stage: Stage) -> AsyncIterator[Models]:
    environment = stage.environment
    async with connect(environment.mongo) as database:
        models = Models(stage, ModelCache(environment.stage.model_cache, database))
        following = asyncio.create_task(models.follow())
        try:
            yield models
        finally:
            following.cancel()
