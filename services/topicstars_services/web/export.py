"""Reviews as CSV, in the layout that `topicstars rate` writes."""

from collections.abc import AsyncIterator
from typing import Final

from topicstars.files.write.cells import BYTE_ORDER_MARK, csv_line
from topicstars.files.write.layout import Layout
from topicstars_services.web.figures.corpus import Corpus, newest
from topicstars_services.web.figures.table import Rows

_BATCH: Final = 250


async def csv_chunks(corpus: Corpus, rows: Rows) -> AsyncIterator[str]:
    """Newest first, a batch at a time, so that memory does not grow with the export."""
    layout = Layout(corpus.catalogue.names)
    rows = newest(rows, corpus.table.day[rows], 0, len(rows))
    yield BYTE_ORDER_MARK + csv_line(layout.header)
    for start in range(0, len(rows), _BATCH):
        events = await corpus.read_rows(rows[start : start + _BATCH])
        yield "".join(csv_line(layout.cells(event)) for event in events)
