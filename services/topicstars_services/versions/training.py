"""One training run: sample the store, train, pass the gate, store the version, activate it.

Each step is one write that leaves the registry whole, so a run may be killed between any two.
"""

import asyncio
from collections.abc import Sequence
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Final, NamedTuple

import orjson
import structlog
from pymongo.errors import ConnectionFailure

from topicstars.corrections import Correction
from topicstars.errors import TopicstarsError
from topicstars.events import Review
from topicstars.model import Model
from topicstars.options import Progress, Seeds
from topicstars.training.fitting import train
from topicstars_services.monitoring.logs import describe_error
from topicstars_services.store.connection import Database, server_time
from topicstars_services.store.corpus import Corpus
from topicstars_services.store.corrections import Corrections
from topicstars_services.store.lease import Lease
from topicstars_services.store.registry import Active, Registry
from topicstars_services.store.runs import Outcome, Run, Runs
from topicstars_services.store.versions import Version
from topicstars_services.versions.accuracy import MOST_VERDICTS
from topicstars_services.versions.gate import Comparison, compare, compare_accuracy
from topicstars_services.versions.recipe import Recipe, choose_recipe, recipe_of
from topicstars_services.versions.settings import TrainerSettings

_MOST_CORRECTIONS: Final = 10_000
_MOST_TO_COMPARE: Final = 2_000
# On fewer, coherence is mostly noise, so a small corpus lends training reviews to the gate.
_FEWEST_TO_COMPARE: Final = 300
# A complaint that was too rare for one training may be common enough by the next.
_PILE_KEPT: Final = timedelta(days=7)

log = structlog.get_logger()


class Plan(NamedTuple):
    """What a run starts from."""

    now: datetime
    corpus_size: int
    active: Active | None
    version: Version | None
    last: Run | None
    recipe: Recipe

    @property
    def unseen_since(self) -> datetime:
        """The time from which no training has seen the reviews that arrived."""
        if self.last:
            return self.last["checked_at"]
        return self.version["created_at"] if self.version else self.now

    @property
    def changes_recipe(self) -> bool:
        """Whether the settings ask for another kind of model, which no run has made yet."""
        made = (recipe_of(self.version).digest, self.last and self.last["recipe"])
        return self.recipe.digest not in made


class Result(NamedTuple):
    outcome: Outcome
    version: str | None
    detail: str


class Superseded(Exception):
    """The active version or the lease changed hands while a run was training."""


class Training:
    """Hold `lease` round a run."""

    def __init__(
        self, database: Database, settings: TrainerSettings, seeds: Seeds | None, progress: Progress
    ) -> None:
        self.lease = Lease(database, settings.trainer_lease_seconds)
        self._seeds = seeds
        self._database = database
        self._settings = settings
        self._progress = progress
        self._corpus = Corpus(database)
        self._registry = Registry(database)
        self._runs = Runs(database)
        self._corrections = Corrections(database)

    async def plan(self) -> Plan:
        active = await self._registry.upgrade_active()
        version = await self._registry.describe(active["version"]) if active else None
        return Plan(
            now=await server_time(self._database),
            corpus_size=await self._corpus.size(),
            active=active,
            version=version,
            last=await self._runs.last_finished(),
            recipe=choose_recipe(self._settings, self._seeds, version),
        )

    async def run(self, plan: Plan, *, force: bool = False) -> Run | None:
        """Returns the recorded run, or None if there is nothing new. Raises Superseded."""
        reviews = await self._corpus.sample(plan.recipe.options.sample_size)
        corrections = await self._corrections.latest(_MOST_CORRECTIONS, random=False)
        sample = _digest(reviews, corrections)
        if plan.last and plan.last["sample"] == sample and not (force or plan.changes_recipe):
            await self._runs.record(
                {**plan.last, "checked_at": plan.now, "corpus_size": plan.corpus_size}
            )
            return None
        pile = await self._corpus.unexplained(plan.unseen_since - _PILE_KEPT)
        try:
            result = await self._train(plan, reviews, corrections, pile)
        except (Superseded, ConnectionFailure):
            raise
        except Exception as error:
            if not isinstance(error, TopicstarsError):
                log.exception("training failed in our own code")
            result = Result("failed", None, describe_error(error))
        # The old version went on rating while the new one was trained.
        pile += await self._corpus.unexplained(plan.now)
        run: Run = {
            "started_at": plan.now,
            "checked_at": plan.now,
            "corpus_size": plan.corpus_size,
            "recipe": plan.recipe.digest,
            "sample": sample,
            "outcome": result.outcome,
            "version": result.version,
            "detail": result.detail,
            "pile": sorted({review["review_id"] for review in pile}),
        }
        await self._runs.record(run)
        return run

    async def offer(self, plan: Plan, candidate: Model, previous: Model | None) -> Result:
        """Stores a trained version, and activates it if nothing stands in its way."""
        comparison = await self._compare(plan, candidate, previous)
        outcome, detail = self._verdict(plan, comparison)
        if not await self.lease.renew() or await self._registry.active() != plan.active:
            raise Superseded
        await self._registry.add(
            candidate,
            "trained",
            parent=previous.version if previous else None,
            note=None if outcome == "activated" else detail,
        )
        if outcome == "activated" and not await self._registry.switch(
            plan.active, candidate.version, None
        ):
            raise Superseded
        return Result(outcome, candidate.version, detail)

    async def _train(
        self,
        plan: Plan,
        reviews: Sequence[Review],
        corrections: Sequence[Correction],
        pile: Sequence[Review],
    ) -> Result:
        previous = await self._registry.load(plan.active["version"]) if plan.active else None
        candidate = await asyncio.to_thread(
            train,
            reviews,
            plan.recipe.seeds,
            options=plan.recipe.options,
            previous=previous,
            corrections=corrections,
            recent=pile,
            progress=self._progress,
        )
        return await self.offer(plan, candidate, previous)

    async def _compare(self, plan: Plan, candidate: Model, previous: Model | None) -> Comparison:
        unlabelled = await self._compare_unlabelled(plan, candidate, previous)
        # Another method or effort is the user's choice, even if it is less accurate.
        if previous is None or plan.changes_recipe:
            return unlabelled
        verdicts = await self._corrections.latest(MOST_VERDICTS, random=True)
        return await asyncio.to_thread(compare_accuracy, candidate, previous, verdicts, unlabelled)

    async def _compare_unlabelled(
        self, plan: Plan, candidate: Model, previous: Model | None
    ) -> Comparison:
        if previous is None or not previous.training_size:
            return Comparison(True, "the first trained version")
        if plan.changes_recipe:
            return Comparison(True, "the first version with these topics, method and effort")
        reviews = await self._corpus.sample(_MOST_TO_COMPARE, held_back=True)
        if (lacking := _FEWEST_TO_COMPARE - len(reviews)) > 0:
            reviews += await self._corpus.sample(lacking)
        return await asyncio.to_thread(compare, candidate, previous, reviews, self._settings)

    def _verdict(self, plan: Plan, comparison: Comparison) -> tuple[Outcome, str]:
        if not comparison.passed:
            return "refused", f"worse: {comparison.detail}"
        if plan.active and plan.active["hold"]:
            return "stored", f"the active version is held; {comparison.detail}"
        if not self._settings.auto_activate:
            return "stored", f"automatic activation is off; {comparison.detail}"
        return "activated", comparison.detail


def _digest(reviews: Sequence[Review], corrections: Sequence[Correction]) -> str:
    """Of the text, not the revision: an export that is published again is nothing new."""
    digest = sha256()
    for review in reviews:
        digest.update(orjson.dumps([review["review_id"], review["text"]]))
    for said in corrections:
        digest.update(orjson.dumps([said.text, sorted(said.ratings.items())]))
    return digest.hexdigest()
