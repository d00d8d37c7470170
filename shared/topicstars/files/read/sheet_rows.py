"""Reads what each row of a sheet of corrections says.

In a sheet that we wrote, the cells that a person changed are corrections. In one of their own, the
cells that they filled are. Only a row marked as checked confirms the rest of its cells.
"""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Final, NamedTuple

from topicstars.corrections import Correction, text_digest
from topicstars.files.read.ids import read_id
from topicstars.files.read.names import NAMES, fold
from topicstars.files.read.rows import Row, has_value, is_blank, is_true
from topicstars.files.read.sheet_columns import whole_stars
from topicstars.files.read.sheet_key import CHECKED, KEY, Key, read_key
from topicstars.files.read.source import UnreadableFile
from topicstars.training.lots import is_in_lot

_YES: Final = frozenset(
    {"x", "ok", "done", "checked", "ja", "oui", "si", "sí", "✓", "✔", "☑", "✅"}
)
_NO: Final = frozenset(
    {"no", "n", "false", "f", "0", "0.0", "falsch", "faux", "falso", "nein", "☐"}
)
# What R, pandas and databases write for an empty cell.
_MISSING: Final = frozenset({"na", "nan", "null", "#n/a", "\\n"})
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


class RowReader:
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
            said = {t: stars[t] for name, t in self._topics.items() if _is_typed(cells.get(name))}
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


def _is_typed(cell: object) -> bool:
    return not is_blank(cell) and str(cell).strip().lower() not in _MISSING


def _stars(column: str, cell: object) -> int | None:
    if not has_value(cell):
        return None
    if stars := whole_stars(cell):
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


def _unguarded(cell: str) -> str:
    """Take off the apostrophe that kept a cell from being a formula."""
    return cell[1:] if cell.startswith("'") and not cell[1:2].isalnum() else cell


def _loosely(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))
