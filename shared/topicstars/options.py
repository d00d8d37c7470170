"""The choices that a training run takes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from topicstars.method import Effort, MethodName

Seeds = Mapping[str, Sequence[str]]
Progress = Callable[[str], None]

USUAL_TO_CHECK: Final = 100
MOST_TO_CHECK: Final = 2_000


@dataclass(frozen=True, slots=True, kw_only=True)
class TrainingOptions:
    method: MethodName = "default"
    effort: Effort = "balanced"
    """How much of the text the large network reads: none, the doubtful part, or all."""
    discover: bool = False
    """Look for further topics beside the given ones."""
    sample_size: int = 20_000
    """The most reviews to train on, which bounds time and memory."""
    vectors: Path | None = None
    """Paper method: a word2vec file, in place of gensim's download."""
    positive_seeds: tuple[str, ...] = ()
    negative_seeds: tuple[str, ...] = ()
    """Paper method: the seed words of its Eq. 1, in place of ours."""
