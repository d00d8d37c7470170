"""Gives a model its subtopics: those of the version before it, and any that are new."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import blake2b
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topicstars import stages
from topicstars.events import Cleaned, Kind, Review
from topicstars.model import Model
from topicstars.reading.gist import WIDTH, unit
from topicstars.reading.matching import Patterns, in_steps, loudness_of, stored_patterns
from topicstars.reading.networks import shipped
from topicstars.reading.pieces import Floats
from topicstars.subtopic import Subtopic
from topicstars.topic import carry_edits
from topicstars.training.corpus import commonest_language
from topicstars.training.names import find_names
from topicstars.training.subtopics.grouping import Group, Grouping
from topicstars.training.subtopics.naming import Titles, find_titles
from topicstars.training.subtopics.remarks import Remarks, find_hushed, gather

_MOST: Final[dict[Kind, int]] = {"complaint": 150, "praise": 30, "request": 40}
# A subtopic needs this many reviews, or this share of the passages of its kind if that is more.
_FEWEST_REVIEWS, _LEAST_SHARE = 4, 0.001
# It lies under the topic that most of its passages judge, if this share of them do.
_UNDER_TOPIC: Final = 0.5
_NAME_NEAR: Final = 0.8


class _Found(NamedTuple):
    subtopic: Subtopic
    patterns: list[Floats]
    reviews: int


def with_subtopics(model: Model, cleaned: Sequence[Cleaned], previous: Model | None) -> Model:
    """Reviews that come early in `cleaned` are sure to be read."""
    gathered = gather(cleaned, model)
    texts = [text for remarks in gathered.values() for text in remarks.texts]
    hushed, names = (
        find_hushed(gathered["complaint"].texts),
        find_names(texts, commonest_language(cleaned)),
    )
    earlier = _earlier(previous)
    found = []
    for kind, remarks in gathered.items():
        kept = [each for each in earlier if each.subtopic.kind == kind]
        titles = find_titles(remarks, kind, names)
        found += _of_kind(kind, remarks, titles, kept, loudness_of(hushed), model)
    found = _named_once(found)
    if not found:
        return model
    vectors = np.array([p for each in found for p in each.patterns]).reshape(-1, WIDTH)
    owners = np.repeat(np.arange(len(found), dtype=np.int32), [len(f.patterns) for f in found])
    return replace(
        model,
        subtopics=carry_edits([f.subtopic for f in found], [f.subtopic for f in earlier]),
        arrays={**model.arrays, **Patterns(in_steps(vectors), owners, hushed).arrays()},
    )


def holds_new_complaint(reviews: Sequence[Review], model: Model, fewest: int) -> bool:
    """Whether `fewest` of the reviews share a complaint for which `model` has no subtopic."""
    cleaned = stages.clean(reviews)
    remarks = gather(cleaned, model)["complaint"]
    names = find_names(remarks.texts, commonest_language(cleaned))
    kept = [each for each in _earlier(model) if each.subtopic.kind == "complaint"]
    loudness = loudness_of(stored_patterns(model.arrays, model.subtopics).hushed)
    titles = find_titles(remarks, "complaint", names)
    found = _of_kind("complaint", remarks, titles, kept, loudness, model)
    return any(each.reviews >= fewest for each in found[len(kept) :])


def _earlier(previous: Model | None) -> list[_Found]:
    if not previous or not previous.subtopics:
        return []
    vectors, owners, _ = stored_patterns(previous.arrays, previous.subtopics)
    return [
        _Found(subtopic, list(unit(vectors[owners == n].astype(np.float32))), 0)
        for n, subtopic in enumerate(previous.subtopics)
    ]


def _of_kind(
    kind: Kind,
    remarks: Remarks,
    titles: Titles,
    kept: list[_Found],
    loudness: NDArray[np.uint8],
    model: Model,
) -> list[_Found]:
    gists, pieces, reviews = shipped().gists, shipped().pieces, np.array(remarks.reviews, np.int64)
    stretches, passages = gists.of_stretches(pieces.bare(remarks.texts), loudness)
    fewest = max(_FEWEST_REVIEWS, round(_LEAST_SHARE * len(remarks.texts)))
    grouping = Grouping(unit(stretches), passages, reviews, fewest)
    for each in kept:
        grouping.keep(each.patterns)
    phrases = unit(gists.of(pieces.bare(titles.texts), loudness))
    grouping.grow(phrases, titles.merits, max(_MOST[kind], len(kept) + 10))
    found = []
    for n, group in enumerate(grouping.groups):
        subtopic = kept[n].subtopic if n < len(kept) else _named(group, kind, titles, phrases)
        members = sorted(group.passages)
        topic = _topic_of([remarks.topics[member] for member in members], model, subtopic.topic)
        count = len(set(reviews[members]))
        found.append(_Found(replace(subtopic, topic=topic), group.patterns, count))
    return found


def _named(group: Group, kind: Kind, titles: Titles, phrases: Floats) -> Subtopic:
    name = titles.texts[group.phrase or 0]
    digest = blake2b(f"{kind} {name}".encode(), digest_size=4).hexdigest()
    return Subtopic(f"{kind}-{digest}", name, kind)


def _topic_of(judged: list[NDArray[np.bool_]], model: Model, earlier: str | None) -> str | None:
    if len(judged) < _FEWEST_REVIEWS:
        return earlier if earlier in model.names else None
    shares = np.mean(judged, axis=0)
    return model.topics[shares.argmax()].id if shares.max() >= _UNDER_TOPIC else None


def _named_once(found: list[_Found]) -> list[_Found]:
    """A complaint and a request may have found one phrase. The first keeps it."""
    first = {each.subtopic.name.casefold(): each for each in reversed(found)}
    return [
        each for each in found if first[each.subtopic.name.casefold()] is each or not each.reviews
    ]
