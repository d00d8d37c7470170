"""CSV that a spreadsheet opens with users' text as text, never as a formula."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Final

BYTE_ORDER_MARK: Final = "\ufeff"
"""Without it, Excel reads UTF-8 as its local code page."""

_FORMULA: Final = re.compile(r"[\t\r\n]|\s*[-=+@＝＋－＠]")


def csv_line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    safe = (safe_cell(cell) if isinstance(cell, str) else cell for cell in cells)
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(safe)
    return line.getvalue()


def safe_cell(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
