"""What a cleaner makes of a text."""

from typing import NamedTuple

from topicstars.events import Passage, Status


class CleanText(NamedTuple):
    """A text with no status is to be rated. One with a status has no passages."""

    status: Status | None
    reason: str | None
    language: str | None
    passages: list[Passage]


def skipped(reason: str) -> CleanText:
    return CleanText("skipped", reason, None, [])
