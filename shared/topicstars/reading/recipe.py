"""All that a model of the default method holds besides its topics' names and its effort.

The networks stay in the package, and a model names them by their digest. Whatever changes a result
must change READER, CLEANING or a value here: a model then opens as a new version.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Final

from pydantic import Field, TypeAdapter, ValidationError

from topicstars.errors import InvalidModel
from topicstars.seeds import unwanted_seeds, wanted_seeds
from topicstars.subtopic import Subtopic
from topicstars.text.cleaning import CLEANING
from topicstars.topic import Topic

READER: Final = "e98328ffd98b1124-2"
"""The start of the weights' SHA-256, and a number that rises when code changes a result."""

FULL_LOUDNESS: Final = 16
_FORMAT_1_WORDS: Final = 8
_FOR_ANY_READER: Final = ("words", "translations", "rivals", "footers", "wordings", "hushed")

_Setting = Annotated[float, Field(ge=0, le=10)]
Wordings = Sequence[Annotated[Sequence[str], Field(min_length=1)]]
"""Each is a phrase, and then its variants. The very first phrase named the subtopic."""


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """The defaults were chosen on labelled domains that the networks never saw."""

    words: Mapping[str, Sequence[str]]
    """By topic id, what the reader is handed: a name, and then seeds."""
    translations: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    """By language and topic id, further seeds for the reviews in that language."""
    rivals: Sequence[Annotated[Sequence[str], Field(min_length=1)]] = field(default_factory=list)
    """The words of subjects that compete with the topics, and are never reported."""
    footers: Sequence[str] = field(default_factory=list)
    """Fingerprints of the sentences that a site adds to its reviews."""
    wordings: Mapping[str, Wordings] = field(default_factory=dict)
    """By subtopic id, the ways in which several reviewers say it."""
    hushed: Mapping[str, Annotated[int, Field(ge=1, le=FULL_LOUDNESS)]] = field(
        default_factory=dict
    )
    """Word pieces so common in the reviews that they tell little, each with its loudness."""
    reader: str = READER
    judged_from: _Setting = 0.38
    """The chance from which a passage counts as judging a topic."""
    unsure_from: _Setting = 0.7
    """The doubt from which the balanced effort asks the large network."""
    complaint_weight: _Setting = 0.2
    """How much more a complaint counts than praise, as the exponent of their ratio."""
    tone_weight: _Setting = 0.6
    """How many mentions of a topic the rest of the review counts as."""

    def wordings_of(self, subtopic: Subtopic) -> Wordings:
        return self.wordings.get(subtopic.id) or [[subtopic.name]]


_RECIPE: Final = TypeAdapter(Recipe)


def words_of_given(topic: Topic) -> list[str]:
    """Give what the reader is handed for a topic of the topics file."""
    return [topic.id.replace("_", " "), *wanted_seeds(topic.seeds)]


def decoys(topics: Sequence[Topic]) -> dict[str, list[str]]:
    """Give, by id, the words of a decoy that takes the passages which a topic is not about."""
    return {topic.id: words for topic in topics if (words := unwanted_seeds(topic.seeds))}


def contestants(topics: Sequence[Topic], recipe: Recipe, language: str = "") -> list[Sequence[str]]:
    """Give the words of all that the reader is handed: topics, then decoys, then rivals."""
    native = recipe.translations.get(language, {})
    own = ([*recipe.words[topic.id], *native.get(topic.id, ())] for topic in topics)
    return [*own, *decoys(topics).values(), *recipe.rivals]


def current_recipe(topics: Sequence[Topic], data: Mapping[str, Any], cleaning: str) -> Recipe:
    """Give a model's recipe or, if it was made for another reader, today's for the same topics.

    Raises InvalidModel.
    """
    try:
        recipe = _RECIPE.validate_python(
            data if "reader" in data else _from_format_1(topics, data), extra="forbid"
        )
    except (ValidationError, KeyError, TypeError):
        raise InvalidModel("the model file is damaged: its recipe is malformed") from None
    if not topics or not all(recipe.words.get(topic.id) for topic in topics):
        raise InvalidModel("the model file is damaged: it lacks a topic's words")
    if (recipe.reader, cleaning) == (READER, CLEANING):
        return recipe
    return Recipe(**{name: getattr(recipe, name) for name in _FOR_ANY_READER})


def _from_format_1(topics: Sequence[Topic], data: Mapping[str, Any]) -> dict[str, object]:
    """Format 1 pinned each discovered topic down by its anchors."""
    words = {topic.id: words_of_given(topic) for topic in topics if topic.seeds}
    for topic in topics:
        if not topic.seeds:
            anchors = [topic.id, *data["anchors"][topic.id][:_FORMAT_1_WORDS]]
            words[topic.id] = [str(word).replace("_", " ") for word in anchors]
    return {"words": words}
