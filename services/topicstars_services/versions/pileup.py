"""Notices when complaints that fit no subtopic pile up, so that a new one need not wait a day."""

import asyncio
import math
import time
from datetime import datetime
from typing import Final

import structlog

from topicstars_services.store.connection import Database
from topicstars_services.store.corpus import Corpus
from topicstars_services.store.registry import Active, Registry
from topicstars_services.versions.training import Plan

_LOOK_SECONDS: Final = 5
# A large stream always has some small new complaint, and each training may re-rate the store.
_REST_SECONDS: Final = 600
_LEAST_SHARE: Final = 0.02

log = structlog.get_logger()


class Pileup:
    """Calls for training once `fewest` reviews share a new complaint."""

    def __init__(self, database: Database, fewest: int) -> None:
        self._corpus, self._registry, self._fewest = Corpus(database), Registry(database), fewest
        self._next_look = -math.inf
        self._seen: set[str] = set()
        self._found_since: datetime | None = None

    def has_called(self, plan: Plan) -> bool:
        """Whether it has called for a training that has not yet run."""
        return self._found_since == plan.unseen_since

    async def calls_for_training(self, plan: Plan) -> bool:
        """Whether enough of the complaints since the last training say one new thing."""
        if not (plan.active and plan.version) or plan.version["method"] != "default":
            return False
        if self.has_called(plan) or time.monotonic() < self._next_look:
            return self.has_called(plan)
        began = time.monotonic()
        if await self._holds_news(plan.unseen_since, _last_trained(plan, plan.active)):
            log.info("a new complaint has piled up")
            self._found_since, pause = plan.unseen_since, float(_REST_SECONDS)
        else:
            # Looking takes at most a tenth of the trainer's time.
            pause = max(_LOOK_SECONDS, 10 * (time.monotonic() - began))
        self._next_look = time.monotonic() + pause
        return self.has_called(plan)

    async def _holds_news(self, since: datetime, version: str) -> bool:
        pile = await self._corpus.unexplained(since)
        revisions = {review["revision"] for review in pile}
        if len(pile) < self._fewest or revisions <= self._seen:
            return False
        # Imported late, as training's libraries are.
        from topicstars.training.subtopics.finding import holds_new_complaint

        model = await self._registry.load(version)
        fewest = max(self._fewest, round(_LEAST_SHARE * len(pile)))
        is_news = await asyncio.to_thread(holds_new_complaint, pile, model, fewest)
        self._seen = revisions
        return is_news


def _last_trained(plan: Plan, active: Active) -> str:
    """Name the newest version, active or not: training again for what it knows would never end."""
    last = plan.last
    if last and last["version"] and active["activated_at"] < last["started_at"]:
        return last["version"]
    return active["version"]
