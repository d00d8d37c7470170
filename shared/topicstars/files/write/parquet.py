"""Writes rated reviews as Parquet, a group of rows at a time."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import IO, Any, Final

import orjson
import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from topicstars.events import Rated
from topicstars.files.write.layout import Layout, lists_in

_GROUP_ROWS: Final = 10_000
_MOMENT: Final = pa.timestamp("us", "UTC")
_TYPES: Final = {"created_at": _MOMENT} | dict.fromkeys(
    ("stars", "stars_max", "overall"), pa.float64()
)


@contextmanager
def writing_parquet(file: IO[bytes], layout: Layout) -> Iterator[Callable[[Rated], None]]:
    types = _TYPES | dict.fromkeys(layout.topic_columns, pa.int8())
    types |= dict.fromkeys(layout.list_columns, pa.list_(pa.string()))
    schema = pa.schema((name, types.get(name, pa.string())) for name in layout.header)
    rows: list[list[Any]] = []

    def flush() -> None:
        columns = zip(zip(*rows, strict=True), schema.types, strict=True)
        writer.write(pa.table([_array(cells, kind) for cells, kind in columns], schema=schema))
        rows.clear()

    def write(event: Rated) -> None:
        rows.append([*layout.single_cells(event), *lists_in(event)])
        if len(rows) == _GROUP_ROWS:
            flush()

    with ParquetWriter(file, schema) as writer:
        yield write
        if rows:
            flush()


def _array(cells: tuple[Any, ...], kind: Any) -> Any:
    if kind == _MOMENT:
        return pa.array([cell and datetime.fromisoformat(cell) for cell in cells], kind)
    if kind == pa.string():
        # A field of metadata may change its type from row to row.
        cells = tuple(c if isinstance(c, str | None) else orjson.dumps(c).decode() for c in cells)
    return pa.array(cells, kind)
