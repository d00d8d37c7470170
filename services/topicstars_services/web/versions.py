"""The model versions: what changed in each, and which of them rate alike."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Final, Literal

from topicstars.method import Effort, MethodName
from topicstars.topic import Topic
from topicstars_services.store.registry import Origin, Version, effort_of

_LATEST: Final = 50
_TOP_WORDS: Final = 5

Kind = Literal["added", "removed", "renamed", "merged", "separated", "hidden", "shown", "new_words"]


@dataclass(frozen=True, slots=True)
class TopicChange:
    """`detail` is the former name, the name of the theme, or the new words."""

    topic: str
    name: str
    kind: Kind
    detail: str | None = None


@dataclass(frozen=True, slots=True)
class VersionEntry:
    """`changes` are against `compared_with`: its parent, or else the version before it."""

    version: str
    active: bool
    created_at: datetime
    origin: Origin
    method: MethodName
    effort: Effort | None
    training_size: int
    quality: dict[str, float]
    note: str | None
    compared_with: str | None
    changes: list[TopicChange]


def history(newest_first: Sequence[Version], active: str | None) -> list[VersionEntry]:
    by_id = {version["_id"]: version for version in newest_first}
    entries = []
    for version, older in zip(newest_first[:_LATEST], [*newest_first[1:], None], strict=False):
        base = by_id.get(version["parent"] or "", older)
        entries.append(
            VersionEntry(
                version["_id"],
                version["_id"] == active,
                version["created_at"],
                version["origin"],
                version["method"],
                effort_of(version),
                version["training_size"],
                version["quality"],
                version["note"],
                base["_id"] if base else None,
                list(topic_changes(topics_of(base) if base else [], topics_of(version))),
            )
        )
    return entries


def topics_of(version: Version) -> list[Topic]:
    return [Topic.from_json(fields) for fields in version["topics"]]


def topic_changes(before: Sequence[Topic], after: Sequence[Topic]) -> Iterator[TopicChange]:
    earlier = {topic.id: topic for topic in before}
    names = {topic.id: topic.name for topic in after}
    for topic in after:
        for kind, detail in _differences(earlier.get(topic.id), topic, names):
            yield TopicChange(topic.id, topic.name, kind, detail)
    yield from (TopicChange(t.id, t.name, "removed") for t in before if t.id not in names)


def yardsticks(versions: Mapping[str, Version]) -> dict[str, str]:
    """Versions rate alike if they share their training, effort and merges, whatever the names."""

    def yardstick(version: Version) -> str:
        merges = {t["id"]: t["merged_into"] for t in version["topics"] if t["merged_into"]}
        effort = effort_of(version)
        while version["origin"] == "edited" and version["parent"] in versions:
            version = versions[version["parent"] or ""]
        return f"{version['_id']} {effort} {merges}"

    return {name: yardstick(version) for name, version in versions.items()}


def _differences(
    old: Topic | None, new: Topic, names: Mapping[str, str]
) -> Iterator[tuple[Kind, str | None]]:
    if old is None:
        yield "added", None
        return
    if new.name != old.name:
        yield "renamed", old.name
    if new.merged_into != old.merged_into:
        yield ("merged", names[new.merged_into]) if new.merged_into else ("separated", None)
    if new.hidden != old.hidden:
        yield "hidden" if new.hidden else "shown", None
    if words := [word for word in new.words[:_TOP_WORDS] if word not in old.words]:
        yield "new_words", ", ".join(words)
