"""Excel workbooks."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Final
from warnings import filterwarnings

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from topicstars.files.read.grid import grid_table
from topicstars.files.read.header import find_header
from topicstars.files.read.rows import Table
from topicstars.files.read.source import Source, UnreadableFile
from topicstars.files.read.text_file import open_bytes

# It warns of every style and extension that it would lose on saving, and we never save.
filterwarnings("ignore", category=UserWarning, module="openpyxl")

_SHEET_ROWS: Final = 1_048_576


def workbook_table(path: Path, source: Source) -> Table:
    with _sheets(path) as sheets:
        headers = {name: find_header(_cells(sheet), source) for name, sheet in sheets.items()}
        ranks = {
            name: (headers[name].has_text, sheet.sheet_state == "visible", headers[name].fit)
            for name, sheet in sheets.items()
        }
    chosen = source.sheet or max(ranks, key=ranks.__getitem__, default="")
    if chosen not in headers:
        raise UnreadableFile(f"there is no sheet {chosen!r}, only {', '.join(map(repr, headers))}")

    def grid() -> Iterator[tuple[int, list[Any]]]:
        with _sheets(path) as sheets:
            yield from _cells(sheets[chosen])

    unread = tuple(
        f"sheet {name!r} seems to hold reviews too, and is not read: choose it with --sheet"
        for name, header in headers.items()
        if header.has_text and name != chosen and not source.sheet
    )
    table = grid_table(f"sheet {chosen!r}", headers[chosen], grid, ragged=True)
    return table._replace(warnings=unread)


@contextmanager
def _sheets(path: Path) -> Iterator[dict[str, Any]]:
    try:
        with (
            open_bytes(path) as file,
            closing(load_workbook(file, read_only=True, data_only=True)) as book,
        ):
            yield {sheet.title: sheet for sheet in book.worksheets}
    except UnreadableFile:
        raise
    # openpyxl has no error of its own: damage raises whatever it happens to break.
    except Exception as error:
        raise UnreadableFile("not an .xlsx workbook, or a damaged or locked one") from error


def _cells(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    # Some exporters state a wrong size, and openpyxl would stop there.
    sheet.reset_dimensions()
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > _SHEET_ROWS:
            raise UnreadableFile(f"a sheet has over {_SHEET_ROWS:,} rows, which Excel never writes")
        yield number, [unescape(cell) if isinstance(cell, str) else cell for cell in cells]
