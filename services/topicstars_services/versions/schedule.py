"""When the trainer trains by itself, and what it says while it does not."""

import time
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Final

import structlog

from topicstars.training.fitting import MIN_REVIEWS
from topicstars_services.kafka.lag import open_probe
from topicstars_services.monitoring import metrics
from topicstars_services.settings import KafkaSettings
from topicstars_services.store.connection import Database
from topicstars_services.store.corpus import Corpus
from topicstars_services.store.corrections import Corrections
from topicstars_services.store.registry import HOLDS
from topicstars_services.store.trainer_status import State, write_trainer_status
from topicstars_services.versions.pileup import Pileup
from topicstars_services.versions.settings import TrainerSettings
from topicstars_services.versions.training import Plan, Superseded, Training
from topicstars_services.versions.turns import Turns
from topicstars_services.versions.watermark import Watermark

_FIRST_RETRY_SECONDS: Final = 30
_LAST_RETRY_SECONDS: Final = 3_600
_NO_TURN: Final = "waiting for its turn to train"
_EPOCH: Final = datetime.fromtimestamp(0, UTC)

log = structlog.get_logger()


class Schedule:
    def __init__(
        self,
        database: Database,
        settings: TrainerSettings,
        kafka: KafkaSettings,
        training: Training,
        turns: Turns,
    ) -> None:
        self._database = database
        self._settings = settings
        self._kafka = kafka
        self._training = training
        self._turns = turns
        self._intake: Watermark | None = None
        self._corpus = Corpus(database)
        self._pileup = Pileup(database, settings.retrain_complaints)
        self._settling_since: float | None = None
        self._backoff = 0.0
        self._retry_at = 0.0
        self._said = ""

    @property
    def is_settling(self) -> bool:
        return self._settling_since is not None

    @property
    def has_failed(self) -> bool:
        return self._backoff > 0

    async def train_if_due(self) -> None:
        """One look, under the lease. It waits for nothing but the training itself."""
        plan = await self._training.plan()
        since, self._settling_since = self._settling_since or time.monotonic(), None
        due_at, due_size = next_training(plan, timedelta(hours=self._settings.retrain_hours))
        if plan.active and (hold := plan.active["hold"]):
            await self._say("held", HOLDS[hold])
        elif (usable := await self._corpus.count_trainable(up_to=MIN_REVIEWS)) < MIN_REVIEWS:
            await self._say("waiting", _too_few(plan, usable))
        elif (
            plan.now < due_at and plan.corpus_size < due_size and not await self._has_lessons(plan)
        ):
            await self._say("idle", _idle(plan, due_at, due_size))
        elif time.monotonic() < self._retry_at:
            return
        else:
            await self._train_in_turn(plan, since)

    async def _train_in_turn(self, plan: Plan, since: float) -> None:
        is_first = not (plan.version and plan.version["training_size"])
        may_train = partial(self._turns.may_train, is_first=is_first)
        if may_train() and await self._has_settled(since) and may_train():
            self._intake = None
            with self._turns.training(is_first=is_first):
                has_trained = await self._train(plan)
            if has_trained:
                await self.train_if_due()
        else:
            self._settling_since = since
            await self._say("waiting", self._unsettled() if may_train() else _NO_TURN)

    async def _train(self, plan: Plan) -> bool:
        await self._say("training", f"training, with {plan.corpus_size:,} reviews stored")
        try:
            run = await self._training.run(plan, force=self._pileup.has_called(plan))
        except Superseded:
            log.info("the active version changed meanwhile, so training starts again")
            self._settling_since = time.monotonic()
            return False
        if run:
            metrics.TRAININGS.labels(run["outcome"]).inc()
            log.info("trained", outcome=run["outcome"], version=run["version"], why=run["detail"])
        if run and run["outcome"] == "failed":
            self._backoff = min(2 * self._backoff or _FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS)
            self._retry_at = time.monotonic() + self._backoff
            await self._say("failed", f"training failed, and will be tried again: {run['detail']}")
            return False
        self._backoff = 0
        return True

    async def _has_lessons(self, plan: Plan) -> bool:
        """Whether people have corrected enough reviews since the last look, or complain anew."""
        since = plan.last["checked_at"] if plan.last else None
        new = await Corrections(self._database).count(random=False, since=since)
        is_taught = new >= self._settings.retrain_corrections
        return is_taught or await self._pileup.calls_for_training(plan)

    async def _has_settled(self, since: float) -> bool:
        """The first reviews of a bulk load cover few items, and would give narrow topics."""
        if time.monotonic() - since >= self._settings.settle_deadline_seconds:
            return True
        if not await self._corpus.is_quiet(self._settings.settle_seconds):
            self._intake = None
            return False
        # The store is also quiet while the workers before it are down or still starting. Their lag
        # would not tell, as other projects' reviews may never stop coming.
        kafka, topics = self._kafka, self._kafka.topics
        self._intake = self._intake or Watermark.until_stored(kafka)
        async with open_probe(kafka, topics.raw, topics.cleaned) as probe:
            if await self._intake.advance(probe):
                return False
        return await self._corpus.is_quiet(self._settings.settle_seconds)

    def _unsettled(self) -> str:
        return (
            f"waiting for intake to settle: {self._settings.settle_seconds:g} s with no new "
            f"review, or {self._settings.settle_deadline_seconds:g} s at most"
        )

    async def _say(self, state: State, message: str) -> None:
        await write_trainer_status(self._database, state, message)
        if message != self._said:
            log.info("status", state=state, message=message)
        self._said = message


def next_training(plan: Plan, period: timedelta) -> tuple[datetime, int]:
    """Training is due from this time, or from this many stored reviews.

    Periods are fixed on the calendar, so a daily CronJob finds a new one however it drifts.
    """
    if plan.changes_recipe:
        return plan.now, 0
    if plan.last:
        since, size = plan.last["checked_at"], plan.last["corpus_size"]
    elif plan.version:
        since, size = plan.version["created_at"], plan.version["training_size"]
    else:
        return plan.now, 0
    return since - (since - _EPOCH) % period + period, 2 * size


def _too_few(plan: Plan, usable: int) -> str:
    advice = "" if plan.active else "; with a topics file, rating starts at once"
    return f"waiting for {MIN_REVIEWS:,} reviews to train on, and has {usable:,}{advice}"


def _idle(plan: Plan, due_at: datetime, due_size: int) -> str:
    upcoming = f"next training at {due_at:%Y-%m-%d %H:%M} UTC, or at {due_size:,} stored reviews"
    last = plan.last
    if (
        last
        and last["outcome"] != "activated"
        and (plan.active is None or plan.active["activated_at"] < last["started_at"])
    ):
        return f"version {last['version']} was not activated ({last['detail']}); {upcoming}"
    return upcoming
