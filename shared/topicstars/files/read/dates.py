"""Reads dates as exports and spreadsheets spell them. Never guesses between day and month."""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cache, lru_cache
from typing import Final

from babel.dates import get_month_names
from dateutil import parser

from topicstars.files.read.source import DateOrder, UnreadableFile

_DAY_AND_MONTH: Final = re.compile(
    r"(?<![\d:./-])(\d\d?)[./ -]+(\d\d?)[.,/ -]+(?:\d\d){1,2}(?![\d:])"
)
_NUMBER: Final = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d\d?)?")
_MONTH_ONLY: Final = re.compile(r"(\d\d?)[./](\d{4})")
_EAST_ASIAN: Final = re.compile(r"(\d{4}) ?[年년.] ?(\d\d?) ?[月월.](?: ?(\d\d?)[日일.]?)?")
_WORD: Final = re.compile(r"[^\W\d_]{3,}")
_NUMBERED_MONTH: Final = re.compile(r"\d[./ -]+\d\d?(?![\d:])|\d[./-]\d{4}|\d{8}")
_ENGLISH: Final = parser.parserinfo()
_LANGUAGES: Final = "de fr es it pt nl sv da nb pl ro ru uk tr id"
_LONGEST: Final = 100
_SERIAL_EPOCH: Final = datetime(1899, 12, 30, tzinfo=UTC)
_UNIX_EPOCH: Final = datetime(1970, 1, 1, tzinfo=UTC)
_ZONE_HOURS: Final = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}


@dataclass
class DateSurvey:
    """What a whole column shows about its spelling."""

    readable: int = 0
    proofs: dict[DateOrder, str] = field(default_factory=dict)
    doubt: str | None = None

    def add(self, place: str, value: object) -> None:
        text = _spelling(value)
        self.readable += _parse(text, None) is not None
        if match := _DAY_AND_MONTH.search(text):
            first, second = map(int, match.groups())
            example = f"{text!r} on {place}"
            if second <= 12 < first <= 31:
                self.proofs.setdefault("day-first", example)
            elif first <= 12 < second <= 31:
                self.proofs.setdefault("month-first", example)
            elif first != second and max(first, second) <= 12:
                self.doubt = self.doubt or example

    @property
    def is_plain(self) -> bool:
        """No value has both day and month in figures before the year."""
        return not self.proofs and not self.doubt

    @property
    def is_ambiguous(self) -> bool:
        return bool(self.doubt) and len(self.proofs) != 1

    def order(self) -> DateOrder | None:
        if self.is_ambiguous:
            mixed = f", as the column has both {' and '.join(self.proofs.values())}"
            raise UnreadableFile(
                f"the date {self.doubt} could be day first or month first"
                f"{mixed if self.proofs else ''}: add --date-order day-first or month-first"
            )
        return next(iter(self.proofs)) if len(self.proofs) == 1 else None


def read_date(value: object, order: DateOrder | None = None) -> str | None:
    """ISO 8601 in UTC, or None. A month alone stands for its first day."""
    return _parse(_spelling(value), order)


def _spelling(value: object) -> str:
    return unicodedata.normalize("NFKC", str(value).strip()[: _LONGEST + 1])


@lru_cache(maxsize=20_000)
def _parse(text: str, order: DateOrder | None) -> str | None:
    try:
        moment = _moment(text, order)
        moment = moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
    except (ValueError, ArithmeticError):
        return None
    return moment.isoformat().replace("+00:00", "Z") if 1900 < moment.year < 2200 else None


def _moment(text: str, order: DateOrder | None) -> datetime:
    if len(text) > _LONGEST:
        raise ValueError("too long for a date")
    if month := _MONTH_ONLY.fullmatch(text):
        return datetime(int(month[2]), int(month[1]), 1)
    if _NUMBER.fullmatch(text):
        return _from_number(float(text.replace(",", ".")))
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _from_words(
            text, day_first=order == "day-first" and bool(_DAY_AND_MONTH.search(text))
        )


def _from_number(number: float) -> datetime:
    if 10_000 <= number < 100_000:
        return _SERIAL_EPOCH + timedelta(seconds=round(number * 86_400))
    if 19_000_000 < number < 22_000_000:
        return datetime.fromisoformat(str(int(number)))
    for units_a_second in (1, 10**3, 10**6, 10**9):
        if 10**8 <= number / units_a_second < 10**10:
            return _UNIX_EPOCH + timedelta(seconds=number / units_a_second)
    raise ValueError("not a spreadsheet's day number or a Unix time")


def _from_words(text: str, *, day_first: bool) -> datetime:
    text = _in_english(text)
    # What the text leaves out comes from the default, so "2 weeks ago" gives two answers.
    first, second = (
        parser.parse(text, default=default, dayfirst=day_first, fuzzy=True, tzinfos=_offset)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 1))
    )
    if first != second:
        raise ValueError("no year or no month")
    return first


def _in_english(text: str) -> str:
    """Raises ValueError for a month that we cannot name, lest the day be taken for it."""
    if asian := _EAST_ASIAN.search(text):
        return f"{asian[1]}-{asian[2]}-{asian[3] or 1} {text[asian.end() :]}"
    words = _WORD.findall(text)
    if not words or _NUMBERED_MONTH.search(text) or any(map(_ENGLISH.month, words)):
        return text
    for word in sorted(words, key=len, reverse=True):
        if month := _foreign_months().get(word.casefold()):
            return text.replace(word, _ENGLISH.MONTHS[month - 1][0])
    raise ValueError("no month")


@cache
def _foreign_months() -> dict[str, int]:
    return {
        name.casefold().rstrip("."): month
        for language in _LANGUAGES.split()
        for width in ("abbreviated", "wide")
        for context in ("format", "stand-alone")
        for month, name in get_month_names(width, context, language).items()
    }


def _offset(zone: str | None, seconds: int | None) -> int:
    """Keeps dateutil from using this machine's own zone."""
    return _ZONE_HOURS.get(zone or "", 0) * 3600 if seconds is None else seconds
