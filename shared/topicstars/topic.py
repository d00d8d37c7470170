"""A topic of a model, and the renames, merges and hiding that users apply to it."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from typing import Any, Final, Self

from topicstars.errors import InvalidTopics
from topicstars.subtopic import Subtopic

MAX_NAME_CHARACTERS: Final = 100


@dataclass(frozen=True, slots=True)
class Topic:
    """`words` are LDA's likeliest, with their `weights`. Only a given topic has `seeds`."""

    id: str
    name: str
    words: tuple[str, ...] = ()
    weights: tuple[float, ...] = ()
    seeds: tuple[str, ...] = ()
    merged_into: str | None = None
    hidden: bool = False

    @classmethod
    def from_json(cls, fields: Mapping[str, Any]) -> Self:
        values: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in fields.items()
        }
        return cls(**values)


def given_topic(topic_id: str, seeds: Sequence[str]) -> Topic:
    """Make the topic of an entry in a topics file."""
    name = topic_id.replace("_", " ")
    return Topic(topic_id, name[0].upper() + name[1:], seeds=tuple(seeds))


def reported_ids(topics: Sequence[Topic | Subtopic]) -> dict[str, str]:
    """The id that each topic's passages are rated under. Hidden topics have none."""
    by_id = {topic.id: topic for topic in topics}
    themes = {topic.id: _theme(topic, by_id) for topic in topics if not topic.hidden}
    return {topic_id: theme.id for topic_id, theme in themes.items() if not theme.hidden}


def edit_topics(
    topics: Sequence[Topic],
    rename: Mapping[str, str],
    merge: Mapping[str, str | None],
    hide: Set[str],
    show: Set[str],
) -> tuple[Topic, ...]:
    known = {topic.id for topic in topics}
    if unknown := {*rename, *merge, *filter(None, merge.values()), *hide, *show} - known:
        raise InvalidTopics(f"no topic {min(unknown)!r}; the model has {', '.join(sorted(known))}")
    if not all(0 < len(name.strip()) <= MAX_NAME_CHARACTERS for name in rename.values()):
        raise InvalidTopics(f"a topic's name has 1 to {MAX_NAME_CHARACTERS} characters")
    edited = tuple(
        replace(
            topic,
            name=rename.get(topic.id, topic.name).strip(),
            merged_into=merge.get(topic.id, topic.merged_into) or None,
            hidden=topic.id in hide or (topic.hidden and topic.id not in show),
        )
        for topic in topics
    )
    by_id = {topic.id: topic for topic in edited}
    for topic in edited:
        _theme(topic, by_id)
    return edited


def _theme(topic: Topic | Subtopic, by_id: Mapping[str, Topic | Subtopic]) -> Topic | Subtopic:
    for _ in by_id:
        if topic.merged_into is None:
            return topic
        topic = by_id[topic.merged_into]
    raise InvalidTopics(f"the merge would put {topic.id!r} inside itself")


def carry_edits(topics: Sequence[Topic], earlier: Sequence[Topic]) -> tuple[Topic, ...]:
    """Gives retrained topics the names, merges and hiding that their ids had before."""
    before = {topic.id: topic for topic in earlier}
    ids = {topic.id for topic in topics}
    return tuple(
        replace(
            topic,
            name=old.name,
            hidden=old.hidden,
            merged_into=old.merged_into if old.merged_into in ids else None,
        )
        if (old := before.get(topic.id))
        else topic
        for topic in topics
    )
