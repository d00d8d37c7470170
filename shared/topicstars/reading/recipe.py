"""All that a model of the default method holds besides its topics' names and its effort.

The networks stay in the package, and a model names them by their digest. Whatever changes a result
must change READER, CLEANING or a value here: a model then opens as a new version.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Final

from topicstars.seeds import unwanted_seeds, wanted_seeds
from topicstars.text.cleaning import CLEANING
from topicstars.topic import Topic

READER: Final = "provisional"
"""Starts the SHA-256 of the weights and of the golden outputs' version, as a test checks."""

_FORMAT_1_WORDS: Final = 8


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The defaults were chosen on labelled domains that the networks never saw."""

    words: Mapping[str, Sequence[str]]
    """By topic id, what the reader is handed: a name, and then seeds."""
    footers: Sequence[str] = field(default_factory=list)
    """Fingerprints of the sentences that a site adds to its reviews."""
    reader: str = READER
    judged_from: float = 0.4
    """The chance from which a passage counts as judging a topic."""
    unsure_from: float = 0.5
    """The doubt from which the balanced effort asks the large network."""
    complaint_weight: float = 0.5
    """How much more a complaint counts than praise, as the exponent of their ratio."""
    tone_weight: float = 0.3
    """How many mentions of a topic the rest of the review counts as."""


def words_of_given(topic: Topic) -> list[str]:
    """Give what the reader is handed for a topic of the topics file."""
    return [topic.id.replace("_", " "), *wanted_seeds(topic.seeds)]


def decoys(topics: Sequence[Topic]) -> dict[str, list[str]]:
    """Give, by id, the words of a rival that takes the passages which a topic is not about."""
    return {topic.id: words for topic in topics if (words := unwanted_seeds(topic.seeds))}


def upgraded_recipe(
    topics: Sequence[Topic], data: Mapping[str, Any], cleaning: str
) -> Recipe | None:
    """Give today's recipe for a model's topics, or None if the model has it already."""
    if "reader" in data:
        return (
            None
            if (data["reader"], cleaning) == (READER, CLEANING)
            else Recipe(words=data["words"])
        )
    # Format 1 pinned each discovered topic down by its anchors.
    return Recipe(
        words={
            topic.id: words_of_given(topic)
            if topic.seeds
            else [
                word.replace("_", " ")
                for word in [topic.id, *data["anchors"][topic.id][:_FORMAT_1_WORDS]]
            ]
            for topic in topics
        }
    )
