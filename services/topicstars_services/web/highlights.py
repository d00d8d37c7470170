"""A review's text, cut into the stretches that a page colours."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Final, NamedTuple

from topicstars.analytics.catalogue import Catalogue, Subject, sentiment_on
from topicstars.analytics.search.query import matches
from topicstars.events import Rated

_LINE_BREAKS: Final = re.compile(r"(?:\r|\n|<br ?/?>)+", re.IGNORECASE)


class Tag(NamedTuple):
    subject: Subject
    sentiment: float


class Piece(NamedTuple):
    text: str
    is_match: bool


class Stretch(NamedTuple):
    """The text between passages has no sentiment."""

    pieces: list[Piece]
    tags: tuple[Tag, ...] = ()
    sentiment: float | None = None
    subtopics: tuple[Subject, ...] = ()

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


def stretches(review: Rated, catalogue: Catalogue, search: str = "") -> Iterator[Stretch]:
    """Cuts here and not in the browser, whose strings count an emoji as two."""
    text, position = review["text"], 0
    edges = [edge for span in matches(search, text, review["language"]) for edge in span]

    def pieces(start: int, end: int) -> list[Piece]:
        first = bisect_right(edges, start)
        cuts = pairwise([start, *edges[first : bisect_left(edges, end)], end])
        return [Piece(text[a:b], n % 2 == 1) for n, (a, b) in enumerate(cuts, first) if a < b]

    for passage in review["passages"]:
        start, end = passage["start"], passage["end"]
        tags = tuple(
            Tag(catalogue.subjects[t], sentiment_on(passage, t)) for t in passage["topics"]
        )
        subtopics = tuple(map(catalogue.subtopic, passage["subtopics"]))
        yield Stretch(pieces(position, start))
        yield Stretch(pieces(start, end), tags, passage["sentiment"], subtopics)
        position = end
    yield Stretch(pieces(position, len(text)))


def with_line_breaks(text: str) -> str:
    """Exports spell a new line as `<br/>`. The result is still plain text."""
    return _LINE_BREAKS.sub("\n", text)
