"""Reviews as CSV, in the layout that `topicstars rate` writes."""

from collections.abc import AsyncIterator
from typing import Final

import numpy as np
from numpy.typing import NDArray

from topicstars.analytics.corpus import Corpus, View
from topicstars.files.write.cells import BYTE_ORDER_MARK, csv_line
from topicstars.files.write.layout import Layout

_LOOKED_UP_AT_ONCE: Final = 5_000
_READ_AT_ONCE: Final = 250


async def csv_chunks(corpus: Corpus, reviews: NDArray[np.int32]) -> AsyncIterator[str]:
    """A batch at a time, so that memory does not grow with the texts."""
    layout = Layout(corpus.catalogue.names)
    yield BYTE_ORDER_MARK + csv_line(layout.header)
    for start in range(0, len(reviews), _LOOKED_UP_AT_ONCE):
        ids = await corpus.ask(_ids, reviews[start : start + _LOOKED_UP_AT_ONCE].tolist())
        for first in range(0, len(ids), _READ_AT_ONCE):
            events = await corpus.read(ids[first : first + _READ_AT_ONCE])
            yield "".join(csv_line(layout.cells(event)) for event in events)


def _ids(view: View, reviews: list[int]) -> list[str]:
    ids = view.sql.review_ids(reviews)
    return [ids[review] for review in reviews]
