"""Reads corrections from a sheet that has a row a review and a column a topic.

In a sheet that we wrote, the cells that a person changed are corrections. In one of their own, the
cells that they filled are. Only a row marked as checked confirms the rest of its cells.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any, Final, NamedTuple

from topicstars.corrections import Correction, text_digest
from topicstars.files.read.ids import read_id
from topicstars.files.read.names import NAMES, fold
from topicstars.files.read.reader import reading_table
from topicstars.files.read.rows import Row, has_value, is_blank, is_true
from topicstars.files.read.sheet_key import CHECKED, KEY, NOT_TOPICS, Key, id_of, read_key
from topicstars.files.read.source import Source, UnreadableFile
from topicstars.files.read.stars import read_stars
from topicstars.topic import Topic
from topicstars.training.lots import is_in_lot

MAX_ROWS: Final = 100_000
_YES: Final = frozenset(
    {"x", "ok", "done", "checked", "ja", "oui", "si", "sí", "✓", "✔", "☑", "✅"}
)
_NO: Final = frozenset(
    {"no", "n", "false", "f", "0", "0.0", "falsch", "faux", "falso", "nein", "☐"}
)
_WITH_ID: Final = re.compile(r".*(?: \[(.+)\]| \((.+)\))", re.DOTALL)
_LONGEST_QUOTED: Final = 40


class Entry(NamedTuple):
    """A row that says something. `digest` is that of the text which we wrote there."""

    place: str
    correction: Correction
    digest: str | None

    def is_about(self, text: str) -> bool:
        if self.digest:
            return self.digest == text_digest(text)
        return _loosely(self.correction.text) in ("", _loosely(text))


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
        columns = _topic_columns(names, rows, topics, more_topics)
        reader = _RowReader(names, columns, all_checked)
        sheet.entries = _without_repeats(reader.entries(rows))
        sheet.untouched = reader.untouched
    return sheet


class _RowReader:
    def __init__(self, names: Sequence[str], topics: Mapping[str, str], all_checked: bool) -> None:
        folded = {fold(name): name for name in names if name not in topics}
        self._id, self._text, self._checked, self._key = (
            next(filter(None, map(folded.get, choices)), "")
            for choices in (NAMES["id"], NAMES["text"], [CHECKED], [fold(KEY)])
        )
        self._topics, self._all_checked = topics, all_checked
        # Without keys, the stars in a sheet from `rate` or from us cannot be told from a person's.
        self._is_prefilled = {"overall", "status"} <= folded.keys() or (
            {CHECKED, "text"} <= folded.keys() and not self._key
        )
        self.untouched = 0
        if not (self._id or self._key):
            raise UnreadableFile("no column is called review_id")
        if self._is_prefilled and not (self._checked or all_checked):
            raise UnreadableFile(
                f"nothing tells your stars from the model's: add a column {CHECKED!r} with 'yes' "
                "in the rows that you checked, or use --all-checked"
            )

    def entries(self, rows: Sequence[Row]) -> Iterator[Entry]:
        # Rows that a person picked out are likelier to be wrong, so they cannot measure accuracy.
        is_unbroken = True
        for row in rows:
            try:
                entry = self._entry(row)
            except UnreadableFile as error:
                raise UnreadableFile(f"{row.place}: {error}") from None
            said = entry.correction
            is_unbroken &= said.whole
            if not said.ratings:
                self.untouched += 1
            elif is_unbroken and entry.digest and is_in_lot(said.review_id):
                yield entry._replace(correction=replace(said, random=True))
            else:
                yield entry

    def _entry(self, row: Row) -> Entry:
        cells = row.cells
        if row.fault and self._key and self._key not in cells:
            raise UnreadableFile(f"it has {row.fault}")
        text = "" if is_blank(cells.get(self._text)) else str(cells[self._text])
        key = self._read_key(cells, text)
        if not (key or has_value(cells.get(self._id))):
            raise UnreadableFile("it has no review_id")
        stars = {topic: _stars(name, cells.get(name)) for name, topic in self._topics.items()}
        whole = _is_checked(cells.get(self._checked), self._all_checked)
        if whole:
            said = stars
        elif key:
            said = {topic: new for topic, new in stars.items() if new != key.stars.get(topic)}
        elif self._is_prefilled:
            said = {}
        else:
            said = {
                t: stars[t] for name, t in self._topics.items() if not is_blank(cells.get(name))
            }
        review_id = key.review_id if key else _unguarded(read_id(cells[self._id]))
        left = tuple(topic for topic in (key.stars if key else ()) if topic not in said)
        correction = Correction(review_id, text, said, whole, left=left)
        return Entry(row.place, correction, key.digest if key else None)

    def _read_key(self, cells: Mapping[str, Any], text: str) -> Key | None:
        if is_blank(cell := cells.get(self._key)):
            return None
        try:
            key = read_key(str(cell))
        except ValueError:
            raise UnreadableFile(f"its {KEY!r} cell has been changed") from None
        given = str(cells.get(self._id) or "").strip()
        # A spreadsheet may respell an id that looks like a number or a date, or a text; not both.
        if given and _unguarded(given) != key.review_id and text:
            spellings = (text, _unguarded(text), text.replace("\r\n", "\n"))
            if key.digest not in map(text_digest, spellings) and not _is_respelt(given, key):
                raise UnreadableFile(f"its {KEY!r} cell is another row's: sort all columns as one")
        return key


def _is_respelt(given: str, key: Key) -> bool:
    try:
        return abs(float(given.replace(",", ".")) / float(key.review_id) - 1) < 1e-5
    except (ValueError, ZeroDivisionError):
        return False


def _topic_columns(
    names: Sequence[str], rows: Sequence[Row], topics: Sequence[Topic], more_topics: bool
) -> dict[str, str]:
    """Give each topic's column with its id. A column of notes is passed over."""
    known = {fold(t.name): t.id for t in topics} | {fold(t.id): t.id for t in topics}
    columns: dict[str, str] = {}
    for name in names:
        marked = _WITH_ID.fullmatch(name)
        if marked and fold(marked[1] or marked[2]) in known:
            topic = known[fold(marked[1] or marked[2])]
        elif fold(name) in NOT_TOPICS or name.startswith("(unnamed)"):
            continue
        elif not (topic := known.get(fold(name), "")):
            filled = [row.cells[name] for row in rows if has_value(row.cells.get(name))]
            if not filled or not all(map(_whole_stars, filled)):
                continue
            if not more_topics:
                listed = ", ".join(topic.id for topic in topics)
                raise UnreadableFile(f"the column {name!r} holds stars, and is none of {listed}")
            topic = (marked and marked[1]) or id_of(name)
        if topic in columns.values():
            raise UnreadableFile(f"the topic {topic!r} has two columns")
        columns[name] = topic
    if not columns:
        raise UnreadableFile(f"no column is a topic, such as {topics[0].id if topics else 'price'}")
    return columns


def _whole_stars(cell: object) -> int | None:
    stars = read_stars(cell)
    is_sound = stars and stars.out_of in (None, 5) and stars.value in range(1, 6)
    return int(stars.value) if stars and is_sound else None


def _stars(column: str, cell: object) -> int | None:
    if not has_value(cell):
        return None
    if stars := _whole_stars(cell):
        return stars
    raise UnreadableFile(
        f"{column!r} has {str(cell)[:_LONGEST_QUOTED]!r}: give 1 to 5 whole stars, or 'none'"
    )


def _is_checked(cell: object, by_default: bool) -> bool:
    if not has_value(cell):
        return by_default
    word = str(cell).strip().lower().rstrip("\ufe0f")
    if is_true(word) or word in _YES | _NO:
        return word not in _NO
    raise UnreadableFile(f"{CHECKED!r} has {word[:_LONGEST_QUOTED]!r}: give 'yes' or 'no'")


def _without_repeats(entries: Iterator[Entry]) -> list[Entry]:
    kept: dict[str, Entry] = {}
    for entry in entries:
        first = kept.setdefault(entry.correction.review_id, entry)
        if first.correction.ratings != entry.correction.ratings:
            raise UnreadableFile(f"{first.place} and {entry.place} disagree about one review")
    return list(kept.values())


def _unguarded(cell: str) -> str:
    """Take off the apostrophe that kept a cell from being a formula."""
    return cell[1:] if cell.startswith("'") and not cell[1:2].isalnum() else cell


def _loosely(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))
