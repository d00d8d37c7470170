"""The quality gate, which keeps a worse version from replacing the active one."""

from collections.abc import Sequence
from typing import NamedTuple

from topicstars.events import Review
from topicstars.model import Model
from topicstars.training.quality import assess
from topicstars_services.versions.settings import TrainerSettings


class Comparison(NamedTuple):
    passed: bool
    detail: str


def compare(
    candidate: Model, active: Model, reviews: Sequence[Review], settings: TrainerSettings
) -> Comparison:
    new, old = assess(candidate, reviews), assess(active, reviews)
    passed = (
        new.coherence >= old.coherence - settings.coherence_tolerance
        and new.tagged_share >= old.tagged_share - settings.tagged_tolerance
    )
    return Comparison(
        passed,
        f"coherence {new.coherence:.3f} against {old.coherence:.3f} for the active version, and "
        f"{new.tagged_share:.0%} of passages tagged against {old.tagged_share:.0%}",
    )
