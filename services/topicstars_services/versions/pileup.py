"""Notices when complaints that fit no subtopic pile up, so that a new one need not wait a day."""

import asyncio
import math
import time
from datetime import datetime
from typing import Final

from topicstars_services.store.connection import Database
from topicstars_services.store.corpus import Corpus
from topicstars_services.store.registry import Registry
from topicstars_services.versions.training import Plan

_LOOK_SECONDS: Final = 5
# A large stream always has some small new complaint, and each training may re-rate the store.
_REST_SECONDS: Final = 600
_LEAST_SHARE: Final = 0.02
_GROWTH: Final = 0.1


class Pileup:
    def __init__(self, database: Database, fewest: int) -> None:
        self._corpus, self._registry, self._fewest = Corpus(database), Registry(database), fewest
        self._next_look = -math.inf
        self._seen: set[str] = set()
        self._found_since: datetime | None = None

    def has_called(self, plan: Plan) -> bool:
        return self._found_since == plan.unseen_since

    async def calls_for_training(self, plan: Plan) -> bool:
        """Whether enough of the complaints since the last training say one new thing."""
        if not (plan.active and plan.version) or plan.version["method"] != "default":
            return False
        if self.has_called(plan):
            return True
        if time.monotonic() < self._next_look:
            return False
        began = time.monotonic()
        pile = await self._corpus.unexplained(plan.unseen_since)
        ids, is_news = {review["review_id"] for review in pile}, False
        if len(ids) >= self._fewest and len(ids - self._seen) >= _GROWTH * len(ids):
            # Imported late, as training's libraries are.
            from topicstars.training.subtopics.finding import holds_new_complaint

            model = await self._registry.load(plan.active["version"])
            fewest = max(self._fewest, round(_LEAST_SHARE * len(pile)))
            is_news = await asyncio.to_thread(holds_new_complaint, pile, model, fewest)
            self._seen = ids
        # Looking takes at most a tenth of the trainer's time.
        pause = max(_LOOK_SECONDS, 10 * (time.monotonic() - began))
        self._next_look = time.monotonic() + (_REST_SECONDS if is_news else pause)
        self._found_since = plan.unseen_since if is_news else None
        return is_news
