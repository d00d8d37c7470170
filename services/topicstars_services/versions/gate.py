"""The quality gate, which keeps a worse version from replacing the active one."""

from collections.abc import Sequence
from typing import NamedTuple

from topicstars.corrections import Correction
from topicstars.events import Review
from topicstars.model import Model
from topicstars.training.accuracy import contest
from topicstars.training.quality import assess
from topicstars_services.versions.settings import TrainerSettings


class Comparison(NamedTuple):
    passed: bool
    detail: str


def compare(
    candidate: Model, active: Model, reviews: Sequence[Review], settings: TrainerSettings
) -> Comparison:
    new, old = assess(candidate, reviews), assess(active, reviews)
    tags_enough = new.tagged_share >= old.tagged_share - settings.tagged_tolerance
    tagged = f"{new.tagged_share:.0%} of passages tagged against {old.tagged_share:.0%}"
    # An upgraded model's top words are an earlier reader's, so they say nothing of its ratings.
    if not active.quality:
        return Comparison(tags_enough, f"{tagged} for the active version")
    return Comparison(
        tags_enough and new.coherence >= old.coherence - settings.coherence_tolerance,
        f"coherence {new.coherence:.3f} against {old.coherence:.3f} for the active version, and "
        f"{tagged}",
    )


def compare_accuracy(
    candidate: Model, active: Model, verdicts: Sequence[Correction], unlabelled: Comparison
) -> Comparison:
    """Add what people's verdicts say to a comparison made without them."""
    if not verdicts:
        return unlabelled
    found = contest(candidate, active, verdicts)
    detail = (
        f"accuracy {found.new:.0%} against {found.old:.0%} for the active version, "
        f"on {found.reviews:,} checked reviews"
    )
    if found.is_clearly_worse:
        return Comparison(False, detail)
    return Comparison(unlabelled.passed, f"{unlabelled.detail}; {detail}")
