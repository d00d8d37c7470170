"""The trainer's settings."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, FilePath, create_model
from pydantic_settings import NoDecode

from topicstars.events import DEFAULT_PROJECT
from topicstars.options import Option, Seeds, Words, split_words, training_options
from topicstars.seeds import load_seeds
from topicstars_services.settings import Settings


def _variable(kind: Any, default: Any, option: Option) -> Any:
    checked: dict[Any, Any] = {
        Path | None: FilePath | None,
        Words: Annotated[Words, NoDecode, BeforeValidator(split_words)],
    }
    if option.is_inherited:
        kind, default = kind | None, None
    return checked.get(kind, kind), Field(default, ge=option.least, description=option.meaning)


_TrainingVariables = create_model(
    "_TrainingVariables", **{name: _variable(*rest) for name, *rest in training_options()}
)


class TrainerSettings(Settings, _TrainingVariables):
    """Has a field for each of `TrainingOptions` too. None leaves it to the active model."""

    topics: FilePath | None = Field(
        None,
        description="The default project's topics file. By default, the given topics are kept.",
    )
    model: FilePath | None = Field(
        None, description="A model file for the default project, held in place of any retraining."
    )
    retrain_hours: float = Field(
        24, gt=0, description="Retrain once in each period this long, counted from midnight UTC."
    )
    retrain_corrections: int = Field(
        25, ge=1, description="Retrain as soon as this many reviews have been newly corrected."
    )
    retrain_complaints: int = Field(
        10, ge=4, description="Retrain as soon as this many reviews share a new complaint."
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
        500,
        ge=1,
        le=50_000,
        description="The most stored reviews ahead of a live one; twice that with projects.",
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

    @property
    def training(self) -> dict[str, Any]:
        """The fields of `TrainingOptions`, less those that are left to the active model."""
        values = {name: getattr(self, name) for name, *_ in training_options()}
        return {name: value for name, value in values.items() if value is not None}

    def read_topics(self) -> Seeds | None:
        """Raises InvalidTopics."""
        return load_seeds(self.topics) if self.topics else None
