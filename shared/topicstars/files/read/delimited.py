"""CSV and TSV, with any of the usual separators."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Final

from topicstars.files.read.grid import Header, find_header, rows_under
from topicstars.files.read.rows import MAX_LINE_CHARACTERS, Row, Table, lines
from topicstars.files.read.source import Source, UnreadableFile

# The tab comes first so that it wins for a single column, whose commas are then plain text.
_SEPARATORS: Final = "\t,;|"
_QUOTED: Final = re.compile(r'"(?:[^"]|"")*+"')


def find_layout(path: Path, source: Source) -> tuple[str, Header]:
    """The separator that gives the most convincing header, and that header."""
    headers = {mark: find_header(_single_lines(path, mark), source) for mark in _SEPARATORS}
    return max(headers.items(), key=lambda layout: layout[1].fit)


def delimited_table(path: Path, source: Source) -> Table:
    separator, header = find_layout(path, source)
    quoted = separator != "\t" or not _is_bare_tsv(path, header)

    def rows() -> Iterator[Row]:
        return rows_under(header, _cells(path, separator, header, quoted=quoted))

    return Table("TSV" if separator == "\t" and header.names[1:] else "CSV", rows)


def _single_lines(path: Path, separator: str) -> Iterator[tuple[int, list[str]]]:
    # One line at a time, so that a stray quote in a title cannot swallow the header.
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    for number, line in enumerate(lines(path), 1):
        yield number, next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _cells(
    path: Path, separator: str, header: Header, *, quoted: bool
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        islice(lines(path), header.number, None),
        delimiter=separator,
        skipinitialspace=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        strict=True,
    )
    start = header.number + 1
    try:
        for cells in reader:
            yield start, cells
            start = header.number + reader.line_num + 1
    except csv.Error as error:
        raise UnreadableFile(
            f'line {start} has a quote that is not closed, or one not doubled ("") in quoted text'
        ) from error


def _is_bare_tsv(path: Path, header: Header) -> bool:
    """Spreadsheets quote their TSV. Databases do not, and a quote there is part of the text."""
    tabs = len(header.names) - 1
    has_stray_quote = False
    for line in filter(str.strip, islice(lines(path), header.number, None)):
        if not tabs or line.count("\t") != tabs:
            return False
        has_stray_quote |= any(
            cell.startswith('"') and not _QUOTED.fullmatch(cell)
            for cell in line.strip().split("\t")
        )
    return has_stray_quote
