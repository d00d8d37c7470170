"""A review's text, cut into the stretches that a page colours."""

import re
from collections.abc import Iterator
from typing import Final, NamedTuple

from topicstars.analytics.catalogue import Catalogue, Subject, sentiment_on
from topicstars.events import Rated

_LINE_BREAKS: Final = re.compile(r"(?:\r|\n|<br ?/?>)+", re.IGNORECASE)


class Tag(NamedTuple):
    subject: Subject
    sentiment: float


class Stretch(NamedTuple):
    """The text between passages has no sentiment."""

    text: str
    tags: tuple[Tag, ...] = ()
    sentiment: float | None = None


def stretches(review: Rated, catalogue: Catalogue) -> Iterator[Stretch]:
    """Cuts here and not in the browser, whose strings count an emoji as two."""
    text, position = review["text"], 0
    for passage in review["passages"]:
        start, end = passage["start"], passage["end"]
        tags = tuple(
            Tag(catalogue.subjects[t], sentiment_on(passage, t)) for t in passage["topics"]
        )
        yield Stretch(text[position:start])
        yield Stretch(text[start:end], tags, passage["sentiment"])
        position = end
    yield Stretch(text[position:])


def with_line_breaks(text: str) -> str:
    """Exports spell a new line as `<br/>`. The result is still plain text."""
    return _LINE_BREAKS.sub("\n", text)
