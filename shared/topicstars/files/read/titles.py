"""Decides whether a review's title says anything of its own."""

import re
from typing import Final

from topicstars.files.read.stars import spells_stars

_WORD: Final = re.compile(r"\w+")
_ELLIPSES: Final = ("...", "…")
_TITLES_SURVEYED: Final = 5_000
_USES_OF_A_LABEL: Final = 8
_USES_OF_A_LONE_LABEL: Final = 2


class TitleSurvey:
    """A column called just "title" may name a film or a book, and then it repeats."""

    def __init__(self) -> None:
        self._titles: list[int] = []

    def add(self, title: str) -> None:
        if len(self._titles) < _TITLES_SURVEYED and not spells_stars(title):
            self._titles.append(hash(title))

    @property
    def are_labels(self) -> bool:
        uses, distinct = len(self._titles), len(set(self._titles))
        return uses > (_USES_OF_A_LABEL * distinct if distinct > 1 else _USES_OF_A_LONE_LABEL)


def with_title(title: str, body: str) -> str:
    title = title.strip()
    if not title or spells_stars(title.rstrip(".!")) or _restates(title, body):
        return body
    return f"{title}\n{body}" if body.strip() else title


def _restates(title: str, body: str) -> bool:
    """Sites fill a missing title with the body's start, or with an excerpt between ellipses."""
    heading, text = (" ".join(_WORD.findall(part.casefold())) for part in (title, body))
    if not heading:
        return title in body
    if title.startswith(_ELLIPSES) or title.endswith(_ELLIPSES) or heading.count(" ") > 1:
        return heading in text
    return f"{text} ".startswith(f"{heading} ")
