"""The trainer's settings."""

from typing import Self

from pydantic import Field, FilePath

from topicstars.events import DEFAULT_PROJECT
from topicstars.method import Effort, MethodName
from topicstars.options import Seeds, TrainingOptions
from topicstars.seeds import load_seeds
from topicstars_services.settings import Settings


class TrainerSettings(Settings):
    topics: FilePath | None = Field(
        None,
        description="The default project's topics file. By default, the given topics are kept.",
    )
    model: FilePath | None = Field(
        None, description="A model file for the default project, held in place of any retraining."
    )
    method: MethodName | None = Field(
        None, description="`default` or `paper`. By default, that of the active model."
    )
    discover: bool | None = Field(
        None, description="Discover topics beside given ones. By default, as the active model did."
    )
    sample_size: int = Field(
        TrainingOptions().sample_size, ge=1_000, description="The most reviews to train on."
    )
    effort: Effort | None = Field(
        None, description="`fast`, `balanced` or `full`. By default, that of the active model."
    )
    vectors: FilePath | None = Field(
        None, description="For the paper's method: a word2vec file, in place of the download."
    )
    positive_seeds: str = Field(
        "", description="For the paper's method: positive seed words, with commas between."
    )
    negative_seeds: str = Field("", description="Likewise, its negative seed words.")
    retrain_hours: float = Field(
        24, gt=0, description="Retrain once in each period this long, counted from midnight UTC."
    )
    retrain_corrections: int = Field(
        25, ge=1, description="Retrain as soon as this many reviews have been newly corrected."
    )
    settle_seconds: float = Field(
        10, ge=0, description="Training waits until no review has arrived for this long."
    )
    settle_deadline_seconds: float = Field(
        300, ge=0, description="The longest that training waits for such a lull."
    )
    auto_activate: bool = Field(
        True, description="Activate a newly trained version if it passes the quality gate."
    )
    coherence_tolerance: float = Field(
        0.05, ge=0, description="How far topic coherence (NPMI) may fall below the active model's."
    )
    tagged_tolerance: float = Field(
        0.1, ge=0, description="How far the share of passages tagged may fall below it."
    )
    auto_rerate_limit: int = Field(
        100_000,
        ge=0,
        description="While at most this many reviews are stored, a new version re-rates them all.",
    )
    rerate_batch: int = Field(
        500, ge=1, le=50_000, description="The most stored reviews ever ahead of a live one."
    )
    trainer_poll_seconds: float = Field(2, gt=0, description="How often a trainer looks for work.")
    trainer_lease_seconds: float = Field(
        20, gt=0, description="How long a killed trainer keeps the others waiting."
    )

    def for_project(self, project: str) -> Self:
        """The topics file and the model file are the default project's alone."""
        if project == DEFAULT_PROJECT:
            return self
        return self.model_copy(update={"topics": None, "model": None})

    def read_topics(self) -> Seeds | None:
        """Raises InvalidTopics."""
        return load_seeds(self.topics) if self.topics else None
