"""Writes rated reviews as JSON Lines, CSV, an Excel workbook or Parquet."""

import gzip
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, Final, cast

import orjson

from topicstars.atomic import replacing
from topicstars.errors import TopicstarsError
from topicstars.events import Rated
from topicstars.files.write.cells import BYTE_ORDER_MARK, csv_line
from topicstars.files.write.layout import Layout

Write = Callable[[Rated], object]

_SHEET_ROWS: Final = 1_048_576
_METADATA_COLUMNS: Final = 1_000


class UnwritableFile(TopicstarsError):
    pass


def check_capacity(path: Path, rows: int, metadata: Collection[str]) -> None:
    if _suffix(path) in (".csv", ".xlsx", ".parquet") and len(metadata) > _METADATA_COLUMNS:
        raise UnwritableFile(f"a table takes {_METADATA_COLUMNS:,} metadata fields: write .jsonl")
    if _suffix(path) == ".xlsx" and rows >= _SHEET_ROWS:
        raise UnwritableFile(f"a sheet holds {_SHEET_ROWS - 1:,} reviews: write .csv or .jsonl")


@contextmanager
def writing(path: Path, layout: Layout) -> Iterator[Write]:
    """The file appears, or replaces an earlier one, only if the block succeeds."""
    writers: dict[str, Callable[[IO[bytes], Layout], AbstractContextManager[Write]]] = {
        ".csv": _csv,
        ".xlsx": _xlsx,
        ".parquet": _parquet,
    }
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    with (
        replacing(path) as draft,
        cast(IO[bytes], opener(draft, "wb")) as file,
        writers.get(_suffix(path), _json_lines)(file, layout) as write,
    ):
        yield write


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def _json_lines(file: IO[bytes], _: Layout) -> Iterator[Write]:
    yield lambda event: file.write(orjson.dumps(event, option=orjson.OPT_APPEND_NEWLINE))


@contextmanager
def _csv(file: IO[bytes], layout: Layout) -> Iterator[Write]:
    file.write((BYTE_ORDER_MARK + csv_line(layout.header)).encode())
    yield lambda event: file.write(csv_line(layout.cells(event)).encode())


# These two load libraries that are slow to import.
def _xlsx(file: IO[bytes], layout: Layout) -> AbstractContextManager[Write]:
    from topicstars.files.write.workbook import writing_workbook

    return writing_workbook(file, layout)


def _parquet(file: IO[bytes], layout: Layout) -> AbstractContextManager[Write]:
    from topicstars.files.write.parquet import writing_parquet

    return writing_parquet(file, layout)
