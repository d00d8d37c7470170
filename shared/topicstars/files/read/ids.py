"""Keeps the ids that a file has exact, and makes those that it lacks."""

import json
import re
import unicodedata
from collections import Counter
from decimal import Decimal
from hashlib import blake2b
from typing import Final

from topicstars.files.read.source import UnreadableFile

_EXPONENT: Final = re.compile(r"\d(?:[.,]\d+)?[eE]\+\d\d?")
_POINT_ZERO: Final = re.compile(r"\d+\.0")
_MADE: Final = re.compile(r"[0-9a-f]{24}-\d+")
_PLAIN_MARKS: Final = str.maketrans("‘’“”–—", "''\"\"--")
# A spreadsheet shows longer numbers rounded, and a float cannot hold those over the second limit.
_SHOWN_WHOLE: Final = 10**11
_HELD_WHOLE: Final = 10**15


def read_id(value: object) -> str:
    """1234, 1234.0 and 1.234E+03 are one id. Raises UnreadableFile if digits have been lost."""
    text = unicodedata.normalize("NFC", str(value)).strip()
    if _POINT_ZERO.fullmatch(text):
        return text.removesuffix(".0")
    if not _EXPONENT.fullmatch(text):
        return text
    number = Decimal(text.replace(",", "."))
    is_cut = number >= _SHOWN_WHOLE and len(number.as_tuple().digits) <= number.adjusted()
    if is_cut or number >= _HELD_WHOLE:
        raise UnreadableFile(
            f"the id {text} has been rounded, as spreadsheets do to long numbers: export the "
            "column as text, or do without it (--id-column none, or --item-column none)"
        )
    return str(int(number)) if number == int(number) else text


def scoped(review_id: str, origin: str | None) -> str:
    """Puts the site before its id. An id taken from our own output stays as it is."""
    if not origin or review_id.startswith(f"{origin}:") or _MADE.fullmatch(review_id):
        return review_id
    return f"{origin}:{review_id}"


class IdMaker:
    """The same review gets the same id in any export, and its twin in one export gets another.

    Users store these ids, so the recipe must never change.
    """

    def __init__(self, origin: str | None) -> None:
        self._origin = origin
        self._occurrences: Counter[bytes] = Counter()

    def make(self, item: str | None, date: str | None, text: str) -> str:
        words = " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS).split())
        content = json.dumps([self._origin, item, date, words])
        digest = blake2b(content.encode(), digest_size=12).digest()
        self._occurrences[digest] += 1
        return f"{digest.hex()}-{self._occurrences[digest]}"
