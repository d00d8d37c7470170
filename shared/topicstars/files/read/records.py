"""Turns a row into a record as `reviews.raw` takes it."""

import math
from collections import Counter
from decimal import Decimal
from typing import Any, Final

from topicstars.files.read.columns import Columns
from topicstars.files.read.dates import read_date
from topicstars.files.read.halves import under_heading
from topicstars.files.read.ids import IdMaker, read_id, scoped
from topicstars.files.read.names import fold
from topicstars.files.read.rows import Row, has_value, is_true
from topicstars.files.read.source import UnreadableFile
from topicstars.files.read.stars import read_stars
from topicstars.files.read.titles import with_title
from topicstars.intake import MAX_NESTING

_LONGEST_QUOTED: Final = 40


class RecordMaker:
    """Serves one pass over a file. A date or rating that makes no sense is left out and noted."""

    def __init__(self, columns: Columns, origin: str | None) -> None:
        self._columns = columns
        self._origin = origin
        self._ids = IdMaker(origin)
        self._faults: Counter[str] = Counter()
        self._examples: dict[str, str] = {}

    @property
    def warnings(self) -> list[str]:
        return [
            f"{fault} in {count:,} of the rows, first {self._examples[fault]}"
            for fault, count in self._faults.items()
        ]

    def make(self, row: Row) -> dict[str, Any] | None:
        """None for a row that is no review, such as a total."""
        if row.fault:
            self._note(row.fault, f"on {row.place}")
        if not row.is_review:
            return None
        cells = {fold(name): value for name, value in reversed(row.cells.items())}
        values = {
            role: cells[names[0]]
            for role, names in self._columns.roles.items()
            if role != "text" and has_value(cells.get(names[0]))
        }
        given_id = self._id("id", cells, row)
        review_id = given_id and scoped(given_id, self._origin)
        if is_true(values.get("deleted")):
            if review_id is None:
                raise UnreadableFile("it is marked as deleted, but has no id")
            return {"review_id": review_id, "deleted": True}
        if "text" not in self._columns.roles:
            raise UnreadableFile("it is not marked as deleted, and no column looks like its text")
        item, title = self._id("item", cells, row), _text(values.get("title"))
        parts = self._parts(cells)
        text = with_title(title, self._body(parts))
        if not text.strip():
            self._note("no text", f"on {row.place}")
        created_at = self._date(values.get("date"), row)
        record = {
            "review_id": review_id or self._make_id(item, created_at, title, parts),
            "item_id": item,
            "text": text,
            "created_at": created_at,
            "updated_at": self._date(values.get("updated_at"), row),
            **self._stars(values.get("stars"), values.get("stars_max"), row),
            "metadata": self._metadata(values.get("metadata"), cells) or None,
        }
        return {field: value for field, value in record.items() if value is not None}

    def _parts(self, cells: dict[str, Any]) -> dict[str, str]:
        parts = {}
        for name in self._columns.roles["text"]:
            value = cells.get(name)
            is_points = name in self._columns.headings and isinstance(value, list)
            if text := "\n".join(map(_text, value or ())) if is_points else _text(value):
                parts[name] = text
        return parts

    def _body(self, parts: dict[str, str]) -> str:
        headings = self._columns.headings
        plain = "\n".join(text for name, text in parts.items() if name not in headings)
        halves = {name: text.strip() for name, text in parts.items() if name in headings}
        # Some exports also give the two halves as one text.
        are_copies = sum(map(len, halves.values())) * 2 > len(plain) and all(
            text in plain for text in halves.values()
        )
        headed = [under_heading(headings[name], text) for name, text in halves.items()]
        return plain if are_copies else "\n".join(filter(None, [plain, *headed]))

    def _make_id(
        self, item: str | None, date: str | None, title: str, parts: dict[str, str]
    ) -> str:
        """From the text as it was typed, so that an id outlasts changes in how we present it."""
        identifying = self._columns.identifying
        typed = [text for name, text in parts.items() if name in identifying] or parts.values()
        names_item = not identifying.isdisjoint(self._columns.roles.get("item", ()))
        text = with_title(title, "\n".join(typed))
        return self._ids.make(item if names_item else None, date, text)

    def _id(self, role: str, cells: dict[str, Any], row: Row) -> str | None:
        value = next(map(cells.get, self._columns.roles.get(role, ())), None)
        if row.is_json and isinstance(value, str) and value.strip():
            return value
        return read_id(_text(value)) if has_value(value) else None

    def _date(self, value: object, row: Row) -> str | None:
        if value is None:
            return None
        moment = read_date(value, self._columns.date_order)
        if moment is None:
            self._note("an unreadable date is left out", _example(value, row))
        return moment

    def _stars(self, value: object, top: object, row: Row) -> dict[str, int | float]:
        if value is None:
            return {}
        stars, stated_top = read_stars(value), read_stars(top)
        scale = (stated_top and stated_top.value) or self._columns.stars_max
        if stars and stars.value <= (stars.out_of or scale):
            return {"stars": stars.value, "stars_max": stars.out_of or scale}
        self._note("an unreadable or off-scale rating is left out", _example(value, row))
        return {}

    def _metadata(self, given: object, cells: dict[str, Any]) -> Any:
        origin = {"source": self._origin} if self._origin else {}
        kept = {self._columns.spellings[name]: cells.get(name) for name in self._columns.kept}
        return _as_json(origin | (given if isinstance(given, dict) else {}) | kept)

    def _note(self, fault: str, example: str) -> None:
        self._faults[fault] += 1
        self._examples.setdefault(fault, example)


def _text(value: object) -> str:
    if isinstance(value, dict | list):
        raise UnreadableFile("it has a list or an object in place of text or an id")
    return "" if value is None or value != value else str(value)


def _example(value: object, row: Row) -> str:
    return f"{str(value)[:_LONGEST_QUOTED]!r} on {row.place}"


def _as_json(value: object, levels: int = MAX_NESTING) -> object:
    """What Kafka's JSON cannot hold exactly goes as text."""
    if levels < 0:
        raise UnreadableFile(f"its metadata is nested more than {MAX_NESTING} levels deep")
    match value:
        case dict():
            return {key: _as_json(inner, levels - 1) for key, inner in value.items()}
        case list():
            return [_as_json(inner, levels - 1) for inner in value]
        case Decimal() | float():
            return float(value) if math.isfinite(value) else None
        case int() if value.bit_length() > 63:
            return str(value)
        case str() | int() | None:
            return value
    return str(value)
