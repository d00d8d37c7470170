"""Writes rated reviews as JSON Lines, CSV or an Excel workbook."""

import gzip
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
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
_CELL_CHARACTERS: Final = 32_767
_WIDTHS: Final = {"review_id": 22, "item_id": 22, "created_at": 20, "text": 80}
# What XML cannot hold is written as _x0000_, so text of that shape needs escaping too.
_NEEDS_ESCAPE: Final = re.compile(r"[\0-\10\13\14\16-\37\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class UnwritableFile(TopicstarsError):
    pass


def check_capacity(path: Path, rows: int, metadata: Collection[str]) -> None:
    if _suffix(path) in (".csv", ".xlsx") and len(metadata) > _METADATA_COLUMNS:
        raise UnwritableFile(f"a table takes {_METADATA_COLUMNS:,} metadata fields: write .jsonl")
    if _suffix(path) == ".xlsx" and rows >= _SHEET_ROWS:
        raise UnwritableFile(f"a sheet holds {_SHEET_ROWS - 1:,} reviews: write .csv or .jsonl")


@contextmanager
def writing(path: Path, layout: Layout) -> Iterator[Write]:
    """The file appears, or replaces an earlier one, only if the block succeeds."""
    writers: dict[str, Callable[[IO[bytes], Layout], AbstractContextManager[Write]]] = {
        ".csv": _csv,
        ".xlsx": _xlsx,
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


@contextmanager
def _xlsx(file: IO[bytes], layout: Layout) -> Iterator[Write]:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def as_text(text: str) -> object:
        escaped = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
        is_cut = len(escaped) > _CELL_CHARACTERS
        cell = WriteOnlyCell(sheet, f"{escaped[: _CELL_CHARACTERS - 1]}…" if is_cut else escaped)
        # Left to itself, openpyxl makes a formula of whatever starts with "=".
        cell.data_type = "s"
        return cell

    def write(event: Rated) -> None:
        cells = layout.cells(event)
        if event["created_at"]:
            moment = datetime.fromisoformat(event["created_at"]).replace(tzinfo=None)
            cells[layout.header.index("created_at")] = moment
        sheet.append([as_text(cell) if isinstance(cell, str) else cell for cell in cells])

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Ratings")
    sheet.freeze_panes = "B2"
    for number, name in enumerate(layout.header, 1):
        width = _WIDTHS.get(name, len(name) + 4)
        sheet.column_dimensions[get_column_letter(number)].width = width
    sheet.append(list(map(as_text, layout.header)))
    try:
        yield write
    finally:
        sheet.close()
    book.save(file)
