"""The choices that a training run takes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any, Final, NamedTuple, get_args

from topicstars.method import Effort, MethodName

Seeds = Mapping[str, Sequence[str]]
Words = tuple[str, ...]
Progress = Callable[[str], None]

USUAL_TO_CHECK: Final = 100
MOST_TO_CHECK: Final = 2_000


class Option(NamedTuple):
    """What the command line and the trainer's settings need to know of a training option."""

    meaning: str
    least: int | None = None
    # Whether a trainer that is not given it goes by the active model.
    is_inherited: bool = False
    is_paper_only: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class TrainingOptions:
    """Each field is also a flag of `rate` and `train`, and a TOPICSTARS_ variable."""

    method: Annotated[
        MethodName, Option("Our method, or the paper's as published.", is_inherited=True)
    ] = "default"
    effort: Annotated[
        Effort,
        Option(
            "Speed against accuracy: the large network reads nothing, what is in doubt, or all.",
            is_inherited=True,
        ),
    ] = "balanced"
    discover: Annotated[
        bool, Option("Find further topics beside the given ones.", is_inherited=True)
    ] = False
    sample_size: Annotated[int, Option("The most reviews to train on.", least=1_000)] = 20_000
    vectors: Annotated[
        Path | None,
        Option("Paper method: a word2vec file, in place of the download.", is_paper_only=True),
    ] = None
    positive_seeds: Annotated[
        Words, Option("Paper method: its positive seed words.", is_paper_only=True)
    ] = ()
    negative_seeds: Annotated[
        Words, Option("Paper method: its negative seed words.", is_paper_only=True)
    ] = ()


def training_options() -> Iterator[tuple[str, Any, Any, Option]]:
    """Give each training option's name, type, default and description."""
    for field in fields(TrainingOptions):
        kind, option = get_args(field.type)
        yield field.name, kind, field.default, option


def split_words(listed: str | Sequence[str] | None) -> Words:
    """Read words that were typed with commas or spaces between."""
    return tuple(listed.replace(",", " ").split() if isinstance(listed, str) else listed or ())
