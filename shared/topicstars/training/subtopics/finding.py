"""Gives a model its subtopics: those of the version before it, and any that are new."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from hashlib import blake2b
from itertools import count, islice
from typing import Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from topicstars import stages
from topicstars.events import Cleaned, Kind, Review
from topicstars.model import Model
from topicstars.reading.matching import OPPOSITE, Patterns, loudness_of, sayings_of
from topicstars.reading.pieces import Floats
from topicstars.reading.recipe import Recipe, Wordings
from topicstars.subtopic import Subtopic
from topicstars.topic import carry_edits
from topicstars.training.corpus import commonest_language
from topicstars.training.names import find_names
from topicstars.training.subtopics.grouping import Grouping
from topicstars.training.subtopics.naming import find_titles
from topicstars.training.subtopics.remarks import Remarks, find_hushed, gather

MOST: Final[dict[Kind, int]] = {"complaint": 150, "praise": 30, "request": 40}
"""How many a first training finds. Later ones add a few each, up to twice as many."""
_FEW_MORE: Final = 10
# A subtopic needs this share of the passages of its kind, within these numbers of reviews.
_LEAST_SHARE, _FEWEST_REVIEWS, _ENOUGH_REVIEWS = 0.001, 4, 10
# It lies under the topic that most of its passages judge, if this share of them do.
_UNDER_TOPIC: Final = 0.5
_CLEAR_COMPLAINT: Final = 0.82


class _Found(NamedTuple):
    subtopic: Subtopic
    wordings: Wordings
    reviews: int = 0


def with_subtopics(model: Model, cleaned: Sequence[Cleaned], previous: Model | None) -> Model:
    """Reviews that come early in `cleaned` are sure to be read."""
    gathered = gather(cleaned, model)
    hushed, names = find_hushed(gathered), _names_in(gathered, cleaned)
    found: list[_Found] = []
    for kind in gathered:
        kept = _earlier(previous, kind)
        # A complaint and a request may find one phrase. The first keeps it.
        taken = {each.subtopic.name for each in found}
        of_kind = _of_kind(kind, gathered, names, kept, hushed, model)
        new = [each for each in of_kind[len(kept) :] if each.subtopic.name not in taken]
        found += _still_said(of_kind[: len(kept)], 2 * MOST[kind] - len(new)) + new
    if not found:
        return model
    wordings = {each.subtopic.id: each.wordings for each in found}
    return replace(
        model,
        subtopics=carry_edits([f.subtopic for f in found], previous.subtopics if previous else ()),
        data={**model.data, "wordings": wordings, "hushed": hushed},
    )


def holds_new_complaint(reviews: Sequence[Review], model: Model, fewest: int) -> bool:
    """Whether `fewest` of the reviews share a complaint for which `model` has no subtopic."""
    cleaned = stages.clean(reviews)
    gathered, kept = gather(cleaned, model), _earlier(model, "complaint")
    names = _names_in(gathered, cleaned)
    found = _of_kind("complaint", gathered, names, kept, model.data["hushed"], model)
    return any(each.reviews >= fewest for each in found[len(kept) :])


def _names_in(gathered: Mapping[Kind, Remarks], cleaned: Sequence[Cleaned]) -> set[str]:
    usual = commonest_language(cleaned)
    return find_names(
        (text, language or usual)
        for remarks in gathered.values()
        for text, language in zip(remarks.texts, remarks.languages, strict=True)
    )


def _earlier(previous: Model | None, kind: Kind) -> list[_Found]:
    if not previous or not previous.subtopics:
        return []
    recipe = Recipe(**previous.data)
    return [_Found(s, recipe.wordings_of(s)) for s in previous.subtopics if s.kind == kind]


def _of_kind(
    kind: Kind,
    gathered: Mapping[Kind, Remarks],
    names: Set[str],
    kept: list[_Found],
    hushed: Mapping[str, int],
    model: Model,
) -> list[_Found]:
    """Give the kept subtopics, and then the new ones."""
    remarks, loudness = gathered[kind], loudness_of(hushed)
    titles = find_titles(remarks, gathered[OPPOSITE[kind]], kind, names)
    fresh = titles.texts + titles.nouns
    phrases = fresh + [text for each in kept for wording in each.wordings for text in wording]
    reviews, sides = np.array(remarks.reviews, np.int64), np.reshape(remarks.sides, (-1, 3))
    sayings = sayings_of(remarks.texts, sides, kind, loudness)
    fewest = int(np.clip(round(_LEAST_SHARE * len(reviews)), _FEWEST_REVIEWS, _ENOUGH_REVIEWS))
    grouping = Grouping(phrases, loudness, sayings, remarks, fewest)
    numbers = count(len(fresh))
    for each in kept:
        grouping.keep([list(islice(numbers, len(wording))) for wording in each.wordings])
    grouping.grow(titles, max(MOST[kind], len(kept) + _FEW_MORE))
    groups = [[[phrases[n] for n in wording] for wording in group] for group in grouping.groups]
    if not groups:
        return []
    passages, owners = Patterns(groups, loudness).matches(sayings)
    found = []
    for n, group in enumerate(groups):
        subtopic = kept[n].subtopic if n < len(kept) else _named(group[0][0], kind)
        members = np.unique(passages[owners == n])
        topic = _topic_of([remarks.topics[member] for member in members], model, subtopic.topic)
        said = len(set(reviews[members]))
        if n < len(kept) or (said >= _FEWEST_REVIEWS and _is_clear(kind, sides[members])):
            found.append(_Found(replace(subtopic, topic=topic), group, said))
    return found


def _is_clear(kind: Kind, sides: Floats) -> bool:
    """Passages that are all only just complaints are one misreading, such as of an idiom."""
    return kind != "complaint" or bool(sides[:, 0].mean() >= _CLEAR_COMPLAINT)


def _named(title: str, kind: Kind) -> Subtopic:
    digest = blake2b(f"{kind} {title}".encode(), digest_size=4).hexdigest()
    return Subtopic(f"{kind}-{digest}", title, kind)


def _topic_of(judged: list[NDArray[np.bool_]], model: Model, earlier: str | None) -> str | None:
    if len(judged) < _FEWEST_REVIEWS:
        return earlier if earlier in model.names else None
    shares = np.mean(judged, axis=0)
    return model.topics[shares.argmax()].id if shares.max() >= _UNDER_TOPIC else None


def _still_said(kept: list[_Found], room: int) -> list[_Found]:
    """Make room by dropping those that the fewest reviews say, but none that a user has edited."""
    themes = {each.subtopic.merged_into for each in kept}
    unedited = [
        (reviews, subtopic.id)
        for subtopic, wordings, reviews in kept
        if subtopic.name == wordings[0][0]
        and not (subtopic.hidden or subtopic.merged_into or subtopic.id in themes)
    ]
    dropped = {subtopic for _, subtopic in sorted(unedited)[: max(0, len(kept) - room)]}
    return [each for each in kept if each.subtopic.id not in dropped]
