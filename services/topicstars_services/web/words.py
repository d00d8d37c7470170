"""Which reviews hold which words, in an index that keeps no texts."""

import re
import sqlite3
from array import array
from typing import Final

import numpy as np

from topicstars_services.web.errors import Refusal
from topicstars_services.web.figures.table import Rows

_MOST_WORDS: Final = 12
_TERM: Final = re.compile(r'["“]([^"“”\0]*)["”]|([^\s"“”\0]+)')
_WORD: Final = re.compile(r"[^\W_]+")


class WordIndex:
    """SQLite cannot remove an entry whose text it lacks, so an edit or erasure disowns it."""

    def __init__(self) -> None:
        self._index = sqlite3.connect(":memory:")
        self._index.execute(
            "CREATE VIRTUAL TABLE words USING"
            " fts5(text, content='', columnsize=0, tokenize='porter unicode61')"
        )
        self._row_of_entry = array("q")
        self._entry_of_row = array("q")
        self._hash_of_row = array("q")

    def add(self, row: int, text: str) -> None:
        """`row` is a known one or the next. Re-rating, which keeps the text, costs nothing."""
        if row == len(self._entry_of_row):
            self._entry_of_row.append(0)
            self._hash_of_row.append(0)
        elif self._hash_of_row[row] == hash(text):
            return
        else:
            self._row_of_entry[self._entry_of_row[row]] = -1
        entry = len(self._row_of_entry)
        self._index.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (entry, text))
        self._row_of_entry.append(row)
        self._entry_of_row[row], self._hash_of_row[row] = entry, hash(text)

    def find(self, query: str) -> Rows:
        """The rows with every word and "quoted phrase", whatever the case, accents or endings."""
        terms = [phrase or word for phrase, word in _TERM.findall(query)]
        if not 0 < len(_WORD.findall(query)) <= _MOST_WORDS:
            raise Refusal(f"Search for 1 to {_MOST_WORDS} words or numbers.", field="words")
        # One string crosses into Python several times faster than a row for each match.
        [entries] = self._index.execute(
            "SELECT group_concat(rowid) FROM words WHERE words MATCH ?",
            [" ".join(f'"{term}"' for term in terms)],
        ).fetchone()
        found = np.fromstring(entries or "", np.intp, sep=",")
        rows: Rows = np.frombuffer(self._row_of_entry, np.intp)[found]
        return rows[rows >= 0]
