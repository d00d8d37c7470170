"""A topic of a model, and users' renames, merges and hiding of topics and subtopics."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import chain, combinations, count
from typing import Any, Final, Self, TypeVar, cast
from unicodedata import category, normalize

from topicstars.errors import EditConflict, InvalidTopics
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


Editable = TypeVar("Editable", bound=Topic | Subtopic)


def given_topic(topic_id: str, seeds: Sequence[str]) -> Topic:
    """Make the topic of an entry in a topics file."""
    name = topic_id.replace("_", " ")
    return Topic(topic_id, name[0].upper() + name[1:], seeds=tuple(seeds))


def reported_ids(topics: Sequence[Topic | Subtopic]) -> dict[str, str]:
    """The id that each topic's passages are rated under. Hidden topics have none."""
    themes = themes_of(topics)
    return {t.id: themes[t.id].id for t in topics if not (t.hidden or themes[t.id].hidden)}


def themes_of(topics: Sequence[Topic | Subtopic]) -> dict[str, Topic | Subtopic]:
    """Give, by id, the topic in which each one's merges end. Raises InvalidTopics."""
    by_id = {topic.id: topic for topic in topics}

    def theme(topic: Topic | Subtopic) -> Topic | Subtopic:
        for _ in by_id:
            if topic.merged_into is None:
                return topic
            if topic.merged_into not in by_id:
                raise InvalidTopics(f"no topic {topic.merged_into!r} to merge {topic.id!r} into")
            topic = by_id[topic.merged_into]
        raise InvalidTopics(f"the merge would put {topic.name!r} inside itself", field="merge")

    return {topic.id: theme(topic) for topic in topics}


def edit_topics(
    topics: Sequence[Editable],
    rename: Mapping[str, str],
    merge: Mapping[str, str | None],
    hide: Set[str],
    show: Set[str],
    seen: Sequence[Topic | Subtopic] = (),
) -> tuple[Editable, ...]:
    """Apply an edit to topics, subtopics or both. Raises InvalidTopics, and its kind EditConflict.

    Given the topics as the editor had `seen` them, only what differs from those is applied.
    An edit is refused for the faults that it would add, not for those that are there already.
    """
    _check_ids(topics, {*rename, *merge, *filter(None, merge.values()), *hide, *show})
    wishes: dict[str, Mapping[str, Any]] = {
        "name": {topic_id: _tidy_name(name) for topic_id, name in rename.items()},
        "merged_into": {topic_id: theme or None for topic_id, theme in merge.items()},
        "hidden": dict.fromkeys(show, False) | dict.fromkeys(hide, True),
    }
    as_seen = {topic.id: topic for topic in seen}
    edited = tuple(_granted(topic, wishes, as_seen.get(topic.id, topic)) for topic in topics)
    _check_merges(topics, edited)
    _check_names(topics, edited)
    return edited


def carry_edits(topics: Sequence[Editable], earlier: Sequence[Editable]) -> tuple[Editable, ...]:
    """Give retrained topics, or subtopics, the names, merges and hiding that their ids had before.

    A new one whose name is taken gets a number after it.
    """
    ids = {topic.id for topic in topics}
    before = {topic.id: topic for topic in earlier if topic.id in ids}
    taken = {_name_key(topic.name) for topic in before.values()}
    carried = []
    for topic in topics:
        if old := before.get(topic.id):
            theme = old.merged_into if old.merged_into in ids else None
            carried.append(_with(topic, name=old.name, hidden=old.hidden, merged_into=theme))
        else:
            names = chain([topic.name], (f"{topic.name} ({number})" for number in count(2)))
            name = next(name for name in names if _name_key(name) not in taken)
            taken.add(_name_key(name))
            carried.append(_with(topic, name=name))
    return tuple(carried)


def _with(topic: Editable, **changes: Any) -> Editable:
    return cast(Editable, replace(cast(Any, topic), **changes))


def _granted(
    topic: Editable, wishes: Mapping[str, Mapping[str, Any]], seen: Topic | Subtopic
) -> Editable:
    changes = {}
    for attribute, wanted in wishes.items():
        was, now = getattr(seen, attribute), getattr(topic, attribute)
        if (value := wanted.get(topic.id, was)) == was:
            continue
        if now not in (was, value):
            field, deed = (
                ("rename", f"renamed {seen.name!r} to {now!r}")
                if attribute == "name"
                else ("merge", f"changed what {topic.name!r} is merged into")
            )
            raise EditConflict(f"someone has {deed} meanwhile; reload, and edit that", field=field)
        changes[attribute] = value
    return _with(topic, **changes)


def _check_ids(topics: Sequence[Topic | Subtopic], ids: Set[str]) -> None:
    if unknown := ids - {topic.id for topic in topics}:
        known = sorted(topic.id for topic in topics if isinstance(topic, Topic))
        more = f", and {rest:,} subtopics" if (rest := len(topics) - len(known)) else ""
        raise InvalidTopics(f"no topic {min(unknown)!r}; the model has {', '.join(known)}{more}")


def _check_merges(before: Sequence[Editable], after: Sequence[Editable]) -> None:
    by_id, themes = {topic.id: topic for topic in after}, themes_of(after)
    for old, new in zip(before, after, strict=True):
        is_moved = new.merged_into != old.merged_into
        if not new.merged_into or not (is_moved or old.hidden):
            continue
        if _sort(target := by_id[new.merged_into]) != _sort(new):
            raise InvalidTopics(
                f"the {_sort(new)} {new.name!r} cannot be part of the {_sort(target)} "
                f"{target.name!r}",
                field="merge",
            )
        if (theme := themes[new.id]).hidden and not new.hidden:
            raise InvalidTopics(
                f"{theme.name!r} is hidden, so {new.name!r} would be hidden as part of it; "
                f"show {theme.name!r} first",
                field="merge",
            )


def _check_names(before: Sequence[Editable], after: Sequence[Editable]) -> None:
    if clashes := _namesakes(after) - _namesakes(before):
        one, other = min(clashes)
        named = next(topic for topic in after if topic.id == one)
        raise InvalidTopics(
            f"two {'topics' if isinstance(named, Topic) else 'subtopics'} would both be named "
            f"{named.name!r} (ids {one} and {other}); give one of them another name",
            field="rename",
        )


def _namesakes(topics: Sequence[Topic | Subtopic]) -> set[tuple[str, str]]:
    """Give the pairs of topics, or of subtopics, that have one name and are not rated as one."""
    themes, by_name = themes_of(topics), defaultdict(list)
    for topic in topics:
        by_name[type(topic), _name_key(topic.name)].append(topic.id)
    pairs = (pair for ids in by_name.values() for pair in combinations(ids, 2))
    return {(one, other) for one, other in pairs if themes[one] is not themes[other]}


def _sort(topic: Topic | Subtopic) -> str:
    return topic.kind if isinstance(topic, Subtopic) else "topic"


def _tidy_name(typed: str) -> str:
    name = " ".join(typed.split())
    if not _name_key(name) or len(name) > MAX_NAME_CHARACTERS:
        raise InvalidTopics(f"a name has 1 to {MAX_NAME_CHARACTERS} characters", field="rename")
    if any(category(character) in ("Cc", "Cs") for character in name):
        raise InvalidTopics("a name cannot hold a control character", field="rename")
    return name


def _name_key(name: str) -> str:
    """Give what is left of a name without its case, spacing and invisible characters."""
    visible = "".join(each for each in normalize("NFKC", name) if category(each) != "Cf")
    return " ".join(visible.casefold().split())
