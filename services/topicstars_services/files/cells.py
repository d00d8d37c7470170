"""Keeps users' text from running as a formula when a spreadsheet opens a CSV file."""

import re
from typing import Final

_FORMULA: Final = re.compile(r"[\t\r\n]|\s*[-=+@＝＋－＠]")


def safe_cell(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
