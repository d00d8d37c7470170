"""Reads corrections from a sheet that has a row a review and a column a topic."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Final

from topicstars.corrections import Correction
from topicstars.files.read.reader import reading_table
from topicstars.files.read.sheet_columns import topic_columns
from topicstars.files.read.sheet_key import CHECKED, KEY
from topicstars.files.read.sheet_rows import Entry, RowReader
from topicstars.files.read.source import Source, UnreadableFile
from topicstars.topic import Topic

MAX_ROWS: Final = 100_000


@dataclass
class Sheet:
    name: str
    entries: list[Entry] = field(default_factory=list)
    untouched: int = 0
    warnings: list[str] = field(default_factory=list)

    @property
    def review_ids(self) -> set[str]:
        return {entry.correction.review_id for entry in self.entries}

    def corrections(self, texts: Mapping[str, str]) -> list[Correction]:
        """Match the rows with the reviews' present texts, by id, and warn of those that fail."""
        found, missing, edited = [], [], []
        for entry in self.entries:
            if (text := texts.get(entry.correction.review_id)) is None:
                missing.append(entry.place)
            elif entry.is_about(text):
                found.append(replace(entry.correction, text=text))
            else:
                edited.append(entry.place)
        for fault, places in (("an unknown review", missing), ("a since edited text", edited)):
            if places:
                self.warnings.append(
                    f"{fault} is left out in {len(places):,} of the rows, first on {places[0]}"
                )
        return found

    def describe(self, used: Sequence[Correction]) -> str:
        whole = sum(correction.whole for correction in used)
        said = f"{self.name}: {whole:,} checked in whole, {len(used) - whole:,} corrected in part"
        if self.untouched:
            said += f", {self.untouched:,} left out as neither changed nor marked {CHECKED!r}"
        return said


def read_sheet(
    path: Path, topics: Sequence[Topic], *, all_checked: bool = False, more_topics: bool = False
) -> Sheet:
    """Raises UnreadableFile. With `more_topics`, a column of an unknown topic is no fault."""
    source = Source(path, columns={"id": ("review_id", CHECKED, KEY, *(t.id for t in topics))})
    sheet = Sheet(source.name)
    with reading_table(source) as table:
        rows = list(islice(table.rows(), MAX_ROWS + 1))
        if len(rows) > MAX_ROWS:
            raise UnreadableFile(f"a sheet of corrections has at most {MAX_ROWS:,} rows")
        sheet.warnings += [f"{row.place}: {row.fault}" for row in rows if not row.is_review]
        rows = [row for row in rows if row.is_review]
        names = list(dict.fromkeys([*table.labels, *(name for row in rows for name in row.cells)]))
        if not names:
            raise UnreadableFile("it is empty")
        columns = topic_columns(names, rows, topics, more_topics)
        reader = RowReader(names, columns, all_checked)
        sheet.entries = _without_repeats(reader.entries(rows))
        sheet.untouched = reader.untouched
    return sheet


def _without_repeats(entries: Iterator[Entry]) -> list[Entry]:
    kept: dict[str, Entry] = {}
    for entry in entries:
        first = kept.setdefault(entry.correction.review_id, entry)
        if first.correction.ratings != entry.correction.ratings:
            raise UnreadableFile(f"{first.place} and {entry.place} disagree about one review")
    return list(kept.values())
