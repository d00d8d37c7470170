"""Writes rated reviews as an Excel workbook, with users' text as text."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import IO, Any, Final
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from topicstars.events import Rated
from topicstars.files.write.layout import Layout

# Excel counts UTF-16 units, so an emoji is two.
_CELL_UNITS: Final = 32_767
_WIDTHS: Final = {"review_id": 22, "item_id": 22, "created_at": 20, "text": 80}
_LIST_WIDTH: Final = 40
# What XML cannot hold is written as _x0000_, so text of that shape needs escaping too.
_NEEDS_ESCAPE: Final = re.compile(r"[\0-\10\13\14\16-\37\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


@contextmanager
def writing_workbook(file: IO[bytes], layout: Layout) -> Iterator[Callable[[Rated], None]]:
    def write(event: Rated) -> None:
        cells = layout.cells(event)
        if event["created_at"]:
            moment = datetime.fromisoformat(event["created_at"]).replace(tzinfo=None)
            cells[layout.header.index("created_at")] = moment
        cells = [_as_text(sheet, cell) if isinstance(cell, str) else cell for cell in cells]
        if layout.wraps_text:
            cells[layout.header.index("text")].alignment = Alignment(wrap_text=True)
        sheet.append(cells)

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Ratings")
    sheet.freeze_panes = "B2"
    for number, name in enumerate(layout.header, 1):
        width = _LIST_WIDTH if name in layout.list_columns else _WIDTHS.get(name, len(name) + 4)
        sheet.column_dimensions[get_column_letter(number)].width = width
    # Whatever is left open on a full disk prints a traceback at exit, as after `book.save`.
    try:
        sheet.append([_as_text(sheet, name) for name in layout.header])
        yield write
    except BaseException:
        with suppress(OSError, StopIteration):
            sheet.close()
        raise
    sheet.close()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        ExcelWriter(book, archive).save()


def _as_text(sheet: Any, text: str) -> object:
    escaped = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    if len(units := escaped.encode("utf-16-le")) > 2 * _CELL_UNITS:
        escaped = units[: 2 * (_CELL_UNITS - 1)].decode("utf-16-le", "ignore") + "…"
    cell = WriteOnlyCell(sheet, escaped)
    # Left to itself, openpyxl makes a formula of whatever starts with "=".
    cell.data_type = "s"
    return cell
