"""Reviews as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import AsyncIterator, Iterable, Sequence
from typing import Final

from topicstars.events import Rated
from topicstars_services.files.cells import safe_cell
from topicstars_services.web.figures.corpus import Corpus, newest
from topicstars_services.web.figures.table import Rows

_COLUMNS: Final = ("review_id", "item_id", "created_at", "status", "text", "stars", "overall")
_BATCH: Final = 250


async def csv_chunks(corpus: Corpus, rows: Rows) -> AsyncIterator[str]:
    """Newest first, a batch at a time, so that memory does not grow with the export."""
    names = corpus.catalogue.names
    rows = newest(rows, corpus.table.day[rows], 0, len(rows))
    # Without a byte-order mark, Excel reads UTF-8 as its local code page.
    yield "\ufeff" + _lines([[*_COLUMNS, *names.values()]])
    for start in range(0, len(rows), _BATCH):
        events = await corpus.read_rows(rows[start : start + _BATCH])
        yield _lines(_cells(event, names) for event in events)


def _cells(event: Rated, topics: Iterable[str]) -> list[object]:
    stars = {rating["topic"]: rating["stars"] for rating in event["ratings"]}
    return [*(event[column] for column in _COLUMNS), *map(stars.get, topics)]


def _lines(rows: Iterable[Sequence[object]]) -> str:
    lines = io.StringIO()
    csv.writer(lines).writerows(
        [safe_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return lines.getvalue()
