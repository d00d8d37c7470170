"""Excel workbooks."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from warnings import filterwarnings
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from topicstars.files.read.grid import find_header, rows_under
from topicstars.files.read.rows import Row, Table, open_bytes
from topicstars.files.read.source import Source, UnreadableFile

# It warns of every style and extension that it would lose on saving, and we never save.
filterwarnings("ignore", category=UserWarning, module="openpyxl")


def workbook_table(path: Path, source: Source) -> Table:
    with _sheets(path) as sheets:
        headers = {name: find_header(_cells(sheet), source) for name, sheet in sheets.items()}
        ranks = {
            name: (headers[name].has_text, sheet.sheet_state == "visible", headers[name].fit)
            for name, sheet in sheets.items()
        }
    chosen = source.sheet or max(ranks, key=ranks.__getitem__)
    if chosen not in headers:
        raise UnreadableFile(f"there is no sheet {chosen!r}, only {', '.join(map(repr, headers))}")

    def rows() -> Iterator[Row]:
        with _sheets(path) as sheets:
            yield from rows_under(headers[chosen], _cells(sheets[chosen]), ragged=True)

    unread = tuple(
        f"sheet {name!r} seems to hold reviews too, and is not read: choose it with --sheet"
        for name, header in headers.items()
        if header.has_text and name != chosen and not source.sheet
    )
    return Table(f"sheet {chosen!r}", rows, unread)


@contextmanager
def _sheets(path: Path) -> Iterator[dict[str, Any]]:
    try:
        with (
            open_bytes(path) as file,
            closing(load_workbook(file, read_only=True, data_only=True)) as book,
        ):
            yield {sheet.title: sheet for sheet in book.worksheets}
    except (BadZipFile, KeyError, ParseError) as error:
        raise UnreadableFile("not an .xlsx workbook, or a damaged or locked one") from error


def _cells(sheet: Any) -> Iterator[tuple[int, list[Any]]]:
    # Some exporters state a wrong size, and openpyxl would stop there.
    sheet.reset_dimensions()
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        yield number, [unescape(cell) if isinstance(cell, str) else cell for cell in cells]
