"""What the store keeps of a review: its numbers, with no text."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, date, datetime
from hashlib import blake2b
from typing import Any, Final, NamedTuple

from topicstars import exact_json
from topicstars.analytics.catalogue import (
    COMPLAINT_STARS,
    PRAISE_STARS,
    Catalogue,
    whole_stars,
)
from topicstars.analytics.schema import PARTS, State
from topicstars.events import Rated, RatedPassage
from topicstars.ordering import arrival_time, revision_of

# A subject's id, with -1 for a complaint, 1 for praise, and 0 for whatever a subtopic says.
Claim = tuple[str | None, int]

_SIGNS: Final = [(stars >= PRAISE_STARS) - (0 < stars <= COMPLAINT_STARS) for stars in range(6)]
_STATES: Final = {
    "skipped": State.SKIPPED,
    "unsupported_language": State.FOREIGN,
    "deleted": State.ERASED,
}


class Mention(NamedTuple):
    subject: str
    stars: int
    score: int
    quotable: bool
    pooled: bool


class Entry(NamedTuple):
    """`stamp` tells one stored state of a review from another. `schema` explains the rest.

    `text` is not kept: a searchable store indexes digests of its words.
    """

    review_id: str
    stamp: int
    state: State
    revision: int
    day: date | None = None
    second: int = 0
    arrived: int | None = None
    item: str | None = None
    language: str | None = None
    version: str | None = None
    own: int | None = None
    stars: int = 0
    score: int = 0
    quotable: bool = False
    mentions: Sequence[Mention] = ()
    metadata: Sequence[tuple[int, int]] = ()
    text: str = ""


def digest(text: str) -> int:
    encoded = text.encode(errors="surrogatepass")
    return int.from_bytes(blake2b(encoded, digest_size=8).digest(), signed=True)


def entry_of(event: Rated, catalogue: Catalogue, stamp: int = 1) -> Entry:
    claims = sure_claims(event["passages"])
    mentions = _mentions(event, claims, catalogue)
    has_topic = any(each.stars and each.subject in catalogue.reported_as for each in mentions)
    created_at, stars = event["created_at"], whole_stars(event["overall"])
    moment = datetime.fromisoformat(created_at) if created_at else None
    moment = moment.astimezone(UTC) if moment and moment.utcoffset() else moment
    return Entry(
        event["review_id"],
        stamp,
        _STATES.get(event["status"], State.WITH_TOPIC if has_topic else State.NO_TOPIC),
        digest(revision_of(event["sequence"])),
        moment.date() if moment else None,
        3600 * moment.hour + 60 * moment.minute + moment.second if moment else 0,
        None if moment else arrival_time(event["sequence"]),
        event["item_id"],
        event["language"],
        event["model_version"],
        _own_stars(event),
        stars,
        round(PARTS * (event["overall"] or 0)),
        (None, _SIGNS[stars]) in claims,
        mentions,
        [(digest(field), digest(value)) for field, value in set(fields_of(event["metadata"]))],
        event["text"],
    )


def fields_of(metadata: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    """Spell metadata as filters do: nested names with dots, and a list as each of its values."""
    for name, value in metadata.items():
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, dict):
                yield from fields_of(each, f"{prefix}{name}.")
            elif each is not None and each != "":
                spelt = each if isinstance(each, str) else exact_json.dumps(each).decode()
                yield prefix + name, spelt


def sure_claims(passages: Iterable[RatedPassage]) -> set[Claim]:
    """What these passages could be quoted for."""
    claims: set[Claim] = set()
    for passage in passages:
        if passage["sure"]:
            if passage["sentiment"]:
                claims.add((None, 1 if passage["sentiment"] > 0 else -1))
            for opinion in passage["opinions"]:
                if opinion["sentiment"]:
                    claims.add((opinion["topic"], 1 if opinion["sentiment"] > 0 else -1))
            for subtopic in passage["subtopics"]:
                claims.add((subtopic, 0))
    return claims


def _mentions(event: Rated, claims: set[Claim], catalogue: Catalogue) -> list[Mention]:
    """Mentions keep their own subjects, so that most outlast a merge and its undoing."""
    found = _as_stated(event, claims, pooled=False)
    themes = [catalogue.reported_as.get(each.subject, each.subject) for each in found]
    if len(set(themes)) == len(themes):
        return found
    counts = Counter(themes)
    shown = catalogue.present(event)
    pooled = _as_stated(shown, sure_claims(shown["passages"]), pooled=True)
    alone = [each for each, theme in zip(found, themes, strict=True) if counts[theme] == 1]
    return alone + [each for each in pooled if counts[each.subject] > 1]


def _as_stated(event: Rated, claims: set[Claim], *, pooled: bool) -> list[Mention]:
    return [
        Mention(
            rating["topic"],
            rating["stars"],
            round(PARTS * rating["score"]),
            (rating["topic"], _SIGNS[rating["stars"]]) in claims,
            pooled,
        )
        for rating in event["ratings"]
    ] + [
        Mention(subtopic["id"], 0, 0, (subtopic["id"], 0) in claims, pooled)
        for subtopic in event["subtopics"]
    ]


def _own_stars(event: Rated) -> int | None:
    stars, most = event["stars"], event["stars_max"]
    if stars is None or not 0 <= stars <= most or not most:
        return None
    return round(5 * PARTS * (stars / most))
