"""Each version's accuracy on the project's own reviews: those drawn by lot and checked."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Final

from topicstars.corrections import Correction, text_digest
from topicstars.errors import TopicstarsError
from topicstars.training.accuracy import Accuracy, accuracy, predict, tally
from topicstars_services.store.connection import Database
from topicstars_services.store.corrections import Corrections
from topicstars_services.store.registry import Registry
from topicstars_services.store.versions import Version, topics_of

MOST_VERDICTS: Final = 2_000
USUAL_VERSIONS: Final = 5


@dataclass(frozen=True, slots=True)
class VersionAccuracy:
    """`accuracy` is None for a version that cannot be run here, and `fault` says why."""

    version: str
    active: bool
    created_at: datetime
    accuracy: Accuracy | None
    fault: str | None = None


class Examiner:
    """Remembers each version's answers, so that it reads a text once."""

    def __init__(self, database: Database) -> None:
        self._registry, self._corrections = Registry(database), Corrections(database)
        self._answers: dict[str, dict[str, dict[str, int]]] = {}
        self._turn = asyncio.Lock()

    async def latest(self, count: int) -> list[VersionAccuracy]:
        """Measure the newest versions, and the active one however old."""
        versions, active = await self._registry.versions(), await self._registry.active()
        names = [
            version["_id"]
            for position, version in enumerate(versions)
            if position < count or (active and version["_id"] == active["version"])
        ]
        return await self.measure(names)

    async def measure(self, names: Sequence[str | None]) -> list[VersionAccuracy]:
        """None names the active version. Raises UnknownVersion."""
        versions = [await self._registry.describe(name) for name in names]
        verdicts = await self._corrections.latest(MOST_VERDICTS, random=True)
        active = await self._registry.active()
        results = []
        for version in versions:
            is_active = active is not None and active["version"] == version["_id"]
            facts = version["_id"], is_active, version["created_at"]
            try:
                results.append(VersionAccuracy(*facts, await self._measure(version, verdicts)))
            except TopicstarsError as error:
                results.append(VersionAccuracy(*facts, None, str(error)))
        return results

    async def _measure(self, version: Version, verdicts: Sequence[Correction]) -> Accuracy:
        name, digests = version["_id"], [text_digest(verdict.text) for verdict in verdicts]
        async with self._turn:
            known = self._answers.get(name, {})
            if new := {d: v for d, v in zip(digests, verdicts, strict=True) if d not in known}:
                model = await self._registry.load(name)
                predicted = await asyncio.to_thread(predict, model, list(new.values()))
                known = known | dict(zip(new, predicted, strict=True))
            answers = self._answers[name] = {digest: known[digest] for digest in digests}
        topics = topics_of(version)
        pairs = zip(verdicts, digests, strict=True)
        return accuracy([tally(verdict, answers[digest], topics) for verdict, digest in pairs])
