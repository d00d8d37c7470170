"""CSV and TSV, with any of the usual separators."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Final

from topicstars.files.read.grid import grid_table
from topicstars.files.read.header import Header, find_header
from topicstars.files.read.rows import Table
from topicstars.files.read.source import Source, UnreadableFile
from topicstars.files.read.text_file import MAX_LINE_CHARACTERS, TextFile

# The tab comes first so that it wins for a single column, whose commas are then plain text.
_SEPARATORS: Final = "\t,;|"
_QUOTED: Final = re.compile(r'"(?:[^"]|"")*+"')


def find_layout(file: TextFile, source: Source) -> tuple[str, Header]:
    """The separator that gives the most convincing header, and that header."""
    csv.field_size_limit(MAX_LINE_CHARACTERS)
    layouts = [
        (mark, find_header(rows(file, mark), source))
        for mark in _SEPARATORS
        for rows in (_whole_rows, _single_lines)
    ]
    return max(layouts, key=lambda layout: (layout[1].fit, layout[1].share_as_wide))


def delimited_table(file: TextFile, source: Source) -> Table:
    separator, header = find_layout(file, source)
    quoted = separator != "\t" or not _is_bare_tsv(file, header)
    kind = file.describe("TSV" if separator == "\t" and header.names[1:] else "CSV")
    return grid_table(kind, header, partial(_cells, file, separator, header, quoted=quoted))


def _whole_rows(file: TextFile, separator: str) -> Iterator[tuple[int, list[str]]]:
    # A survey's question may have a line break. Such a row goes by the number of its last line.
    reader = csv.reader(file.lines(), delimiter=separator, skipinitialspace=True, strict=True)
    with suppress(csv.Error):
        yield from ((reader.line_num, cells) for cells in reader)


def _single_lines(file: TextFile, separator: str) -> Iterator[tuple[int, list[str]]]:
    # One line at a time, so that a stray quote in a title cannot swallow the header.
    for number, line in enumerate(file.lines(), 1):
        yield number, next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _cells(
    file: TextFile, separator: str, header: Header, *, quoted: bool
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        islice(file.lines(), header.number, None),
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


def _is_bare_tsv(file: TextFile, header: Header) -> bool:
    """Spreadsheets quote their TSV. Databases do not, and a quote there is part of the text."""
    tabs = len(header.names) - 1
    has_stray_quote = False
    for line in filter(str.strip, islice(file.lines(), header.number, None)):
        if not tabs or line.count("\t") != tabs:
            return False
        has_stray_quote |= any(
            cell.startswith('"') and not _QUOTED.fullmatch(cell)
            for cell in line.strip().split("\t")
        )
    return has_stray_quote
