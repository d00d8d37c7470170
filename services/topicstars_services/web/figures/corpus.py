"""The rated reviews as figures see them: numbers at hand, and texts fetched when needed."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray

from topicstars.analytics.catalogue import COMPLAINT_STARS, Catalogue, Subject
from topicstars.events import Rated
from topicstars_services.web.figures.table import Codes, Mask, Rows, Table

Group = Literal["with_topic", "no_topic", "foreign", "skipped"]
Fetch = Callable[[Sequence[str]], Awaitable[Iterable[Rated]]]


@dataclass(frozen=True, slots=True)
class Mentions:
    """The reviews that rate one subject. The columns are copies, so later events leave them be."""

    subject: Subject
    row: Rows
    stars: NDArray[np.int8]
    item: NDArray[np.int32]
    day: NDArray[np.int32]
    yardstick: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.row)

    @property
    def is_complaint(self) -> Mask:
        return self.stars <= COMPLAINT_STARS

    def where(self, mask: Mask) -> Self:
        kept = np.flatnonzero(mask)
        columns = self.row[kept], self.stars[kept], self.item[kept], self.day[kept]
        return type(self)(self.subject, *columns, self.yardstick[kept])


@dataclass(frozen=True, slots=True)
class Corpus:
    table: Table
    catalogue: Catalogue
    fetch: Fetch

    def stars(self, subject: Subject) -> NDArray[np.int8]:
        if subject.id is None:
            return self.table.overall
        return self.table.stars(self.catalogue.members(subject.id))

    def in_group(self, group: Group | None = None) -> Mask:
        """With no group, all that have a result, even if it is that they were skipped."""
        having = self.table.having
        match group:
            case None:
                return ~(having("deleted") | having("waiting"))
            case "with_topic":
                return self._with_topic()
            case "no_topic":
                return self.counted() & ~self._with_topic()
            case "foreign":
                return having("unsupported_language")
            case "skipped":
                return having("skipped")

    def counted(self) -> Mask:
        """The reviews that figures are about."""
        return self.table.having("rated") | self.table.having("no_opinion")

    def mentions(self, subject: Subject) -> Mentions:
        table, stars = self.table, self.stars(subject)
        rows = np.flatnonzero(stars > 0)
        return Mentions(
            subject,
            rows,
            stars.take(rows),
            table.item.take(rows),
            table.day.take(rows),
            self._yardsticks().take(table.version.take(rows)),
        )

    def topic_mentions(self) -> list[Mentions]:
        """Every topic, the most mentioned first."""
        topics = map(self.mentions, self.catalogue.subjects.values())
        return sorted(topics, key=len, reverse=True)

    def outdated(self) -> Mask:
        """The reviews that the active model might rate otherwise."""
        outdated: Mask = self._yardsticks().take(self.table.version) > 0
        return outdated & self.counted()

    async def read(self, review_ids: Sequence[str]) -> list[Rated]:
        """In the order given, less any that are unknown or erased."""
        events = await self.fetch(review_ids) if review_ids else ()
        found = {event["review_id"]: event for event in events if event["status"] != "deleted"}
        return [self.catalogue.present(found[key]) for key in review_ids if key in found]

    async def read_rows(self, rows: Rows) -> list[Rated]:
        return await self.read([self.table.reviews.names[row] for row in rows.tolist()])

    def _with_topic(self) -> Mask:
        mask = np.zeros(len(self.table.day), bool)
        for subject in self.catalogue.subjects.values():
            mask |= self.stars(subject) > 0
        return mask

    def _yardsticks(self) -> NDArray[np.int32]:
        """A number for each version in the table; 0 for those that rate like the active one."""
        yardstick = self.catalogue.yardstick
        codes = Codes(yardstick(self.catalogue.version or ""))
        return np.array([codes.add(yardstick(v)) for v in self.table.versions.names], np.int32)


def newest(rows: Rows, days: NDArray[np.int32], start: int, stop: int) -> Rows:
    """A slice of the rows by falling date. Of one day's, the last to arrive comes first."""
    keys = -((days.astype(np.int64) << 32) | rows)
    if stop < len(keys):
        keys = np.partition(keys, stop)[:stop]
    return -np.sort(keys)[start:] & 0xFFFF_FFFF
