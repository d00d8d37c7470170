"""The history of the model: each version, each return to one, and what changed."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest
from typing import Final, Literal

from topicstars.method import Effort, MethodName
from topicstars.subtopic import Subtopic
from topicstars.topic import Topic
from topicstars_services.store.registry import Registry, Return
from topicstars_services.store.versions import Origin, Version, editable_in, effort_of

_LATEST: Final = 50
_TOP_WORDS: Final = 5

Kind = Literal["added", "removed", "renamed", "merged", "separated", "hidden", "shown", "new_words"]

_WORDING: Final[Mapping[Kind, str]] = {
    "added": "added",
    "removed": "removed",
    "renamed": "renamed from {}",
    "merged": "merged into {}",
    "separated": "no longer merged",
    "hidden": "hidden",
    "shown": "shown again",
    "new_words": "has new top words: {}",
}


@dataclass(frozen=True, slots=True)
class TopicChange:
    """`detail` is the former name, the name of the theme, or the new words."""

    topic: str
    name: str
    kind: Kind
    detail: str | None = None
    subtopic: bool = False

    @property
    def wording(self) -> str:
        return _WORDING[self.kind].format(self.detail)


@dataclass(frozen=True, slots=True)
class VersionEntry:
    """`changes` are against `compared_with`: the version that it came from or replaced."""

    version: str
    active: bool
    created_at: datetime
    origin: Origin | Literal["restored"]
    method: MethodName
    effort: Effort | None
    training_size: int
    quality: dict[str, float]
    note: str | None
    compared_with: str | None
    changes: list[TopicChange]


async def read_history(registry: Registry) -> list[VersionEntry]:
    # The versions are read last, so that they include all that the others name.
    returns, active = await registry.returns(), await registry.active()
    return history(await registry.versions(), active["version"] if active else None, returns)


def history(
    newest_first: Sequence[Version], active: str | None, returns: Sequence[Return] = ()
) -> list[VersionEntry]:
    """List the latest versions and returns, newest first. Only one entry is marked active."""
    by_id = {version["_id"]: version for version in newest_first}
    steps: list[tuple[datetime, bool, Version, Version | None]] = [
        (version["created_at"], False, version, by_id.get(version["parent"] or "", older))
        for version, older in zip_longest(newest_first, newest_first[1:])
    ]
    steps += [(r["at"], True, by_id[r["version"]], by_id[r["replaced"]]) for r in reversed(returns)]
    steps.sort(key=lambda step: step[:2], reverse=True)
    entries: list[VersionEntry] = []
    for moment, is_return, version, base in steps[:_LATEST]:
        entries.append(
            VersionEntry(
                version["_id"],
                version["_id"] == active and not any(entry.active for entry in entries),
                moment,
                "restored" if is_return else version["origin"],
                version["method"],
                effort_of(version),
                version["training_size"],
                version["quality"],
                None if is_return else version["note"],
                base["_id"] if base else None,
                list(topic_changes(editable_in(base) if base else [], editable_in(version))),
            )
        )
    return entries


def topic_changes(
    before: Sequence[Topic | Subtopic], after: Sequence[Topic | Subtopic]
) -> Iterator[TopicChange]:
    earlier = {topic.id: topic for topic in before}
    names = {topic.id: topic.name for topic in after}
    for topic in [*after, *(topic for topic in before if topic.id not in names)]:
        for kind, detail in _differences(earlier.get(topic.id), topic, names):
            yield TopicChange(topic.id, topic.name, kind, detail, isinstance(topic, Subtopic))


def _differences(
    old: Topic | Subtopic | None, new: Topic | Subtopic, names: Mapping[str, str]
) -> Iterator[tuple[Kind, str | None]]:
    if old is None or new.id not in names:
        yield "removed" if old else "added", None
        return
    if new.name != old.name:
        yield "renamed", old.name
    if new.merged_into != old.merged_into:
        yield ("merged", names[new.merged_into]) if new.merged_into else ("separated", None)
    if new.hidden != old.hidden:
        yield "hidden" if new.hidden else "shown", None
    if (
        isinstance(old, Topic)
        and isinstance(new, Topic)
        and (words := [word for word in new.words[:_TOP_WORDS] if word not in old.words])
    ):
        yield "new_words", ", ".join(words)
