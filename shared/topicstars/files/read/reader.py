"""A file of reviews: checked whole before any work starts, then streamed as often as needed."""

import math
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from gzip import BadGzipFile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import orjson

from topicstars.errors import InvalidReview
from topicstars.events import Review
from topicstars.files.read.columns import choose_columns
from topicstars.files.read.formats import open_table
from topicstars.files.read.records import RecordMaker
from topicstars.files.read.rows import Table
from topicstars.files.read.source import STANDARD_INPUT, Source, UnreadableFile
from topicstars.files.read.text_file import WRONG_ENCODING
from topicstars.intake import decode_review, parse_review
from topicstars.ordering import Arrival


class ReviewFile:
    """Holds no text in memory. Raises UnreadableFile, naming the row at fault."""

    def __init__(self, table: Table, source: Source) -> None:
        self._source = source
        self._table = table
        self._columns = choose_columns(table, source)
        self._count = 0
        self.name = source.name
        self.metadata_names: dict[str, None] = {}
        self._latest: dict[str, str] = {}
        self._erased: set[str] = set()
        self._highest_id = 0.0
        self.warnings = [*table.warnings, *self._columns.warnings]
        self._check()

    def __len__(self) -> int:
        return self._count

    @property
    def description(self) -> str:
        rows = f"{len(self):,} {'row' if len(self) == 1 else 'rows'}"
        return f"{self.name} ({self._table.kind}, {rows}): {self._columns}"

    @property
    def ids_are_row_numbers(self) -> bool:
        """Another site's file would have the same ids. Some rows may have been filtered out."""
        return 0 < self._highest_id <= 2 * len(self)

    def records(self) -> Iterator[dict[str, Any]]:
        """One for each row, in order, as `reviews.raw` takes them.

        Every row of an erased review is an erasure, so its text goes nowhere.
        """
        maker = RecordMaker(self._columns, self._source.origin)
        for record in filter(None, map(maker.make, self._table.rows())):
            is_erased = record["review_id"] in self._erased
            yield {"review_id": record["review_id"], "deleted": True} if is_erased else record

    def reviews(self) -> Iterator[Review]:
        for offset, record in enumerate(self.records()):
            yield parse_review(record, Arrival(offset=offset))

    def latest_reviews(self) -> Iterator[Review]:
        return (r for r in self.reviews() if self.is_latest(r["review_id"], r["revision"]))

    def is_latest(self, review_id: str, revision: str) -> bool:
        """False if another row edits or erases the review. A `sequence` serves as `revision`."""
        return revision >= self._latest.get(review_id, "")

    def _check(self) -> None:
        maker = RecordMaker(self._columns, self._source.origin)
        first_texts: dict[int, int] = {}
        for row in self._table.rows():
            try:
                if (record := maker.make(row)) is None:
                    continue
                review = decode_review(orjson.dumps(record), Arrival(offset=self._count))
            except (InvalidReview, UnreadableFile, orjson.JSONEncodeError, UnicodeError) as error:
                raise UnreadableFile(f"{row.place}: {error}") from None
            self._count += 1
            self._note_id(review)
            self.metadata_names |= dict.fromkeys(review["metadata"])
            key, text = hash(review["review_id"]), hash(review["text"])
            if key in first_texts:
                self._latest[review["review_id"]] = ""
                if first_texts[key] != text:
                    self._confirm_edit(row.place)
            first_texts.setdefault(key, text)
        self.warnings += maker.warnings
        if self._latest:
            repeats = len(self) - len(first_texts)
            self.warnings.append(f"an id repeats in {repeats:,} of the rows: the latest one counts")
            self._find_latest()

    def _note_id(self, review: Review) -> None:
        review_id = review["review_id"]
        if review["deleted"]:
            self._erased.add(review_id)
        else:
            number = float(review_id) if review_id.isdecimal() else math.inf
            self._highest_id = max(self._highest_id, number, 1)

    def _confirm_edit(self, place: str) -> None:
        """A column called just "id" may be a product's, and its reviews would erase each other."""
        roles = self._columns.roles
        is_meant = "id" in self._source.columns or "updated_at" in roles or "deleted" in roles
        if roles.get("id") == ["id"] and not is_meant:
            raise UnreadableFile(
                f"{place} has an earlier row's id with another text: add --id-column id if it is "
                "an edit, or --id-column none if they are different reviews"
            )

    def _find_latest(self) -> None:
        for review in self.latest_reviews():
            if review["review_id"] in self._latest:
                self._latest[review["review_id"]] = review["revision"]


@contextmanager
def open_reviews(source: Source) -> Iterator[ReviewFile]:
    with _rereadable(source.path) as path:
        with _naming_faults(source):
            file = ReviewFile(open_table(path, source), source)
        yield file


@contextmanager
def reading_table(source: Source) -> Iterator[Table]:
    """Open a table of any kind. What goes wrong in the block is UnreadableFile, with its name."""
    with _rereadable(source.path) as path, _naming_faults(source):
        yield open_table(path, source)


@contextmanager
def _naming_faults(source: Source) -> Iterator[None]:
    try:
        yield
    except UnreadableFile as error:
        raise UnreadableFile(f"{source.name}: {error}") from None
    except UnicodeError:
        cause = f"some of it is not text in {source.encoding or 'the encoding of its start'}"
        raise UnreadableFile(f"{source.name}: {cause}: {WRONG_ENCODING}") from None
    except (EOFError, BadGzipFile, zlib.error):
        raise UnreadableFile(f"{source.name}: the gzip file is damaged or cut short") from None


@contextmanager
def _rereadable(path: Path) -> Iterator[Path]:
    """A pipe can be read only once, so it is copied to a private temporary folder."""
    if path != STANDARD_INPUT and path.is_file():
        yield path
        return
    with TemporaryDirectory(prefix="topicstars-") as folder:
        copy = Path(folder, "input")
        pipe = nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb")
        with pipe as stream, copy.open("wb") as file:
            shutil.copyfileobj(stream, file)
        yield copy
