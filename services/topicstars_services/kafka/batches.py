"""Makes aiokafka read any batch that a broker accepts.

Its own reader raises on a header name that is not UTF-8, and unpacks a batch whatever its size.
Either would end every consumer that comes to that offset. This reaches into aiokafka's private
parts, so its version is pinned.
"""

import mmap
from collections.abc import Iterator
from typing import Any, Final

import cramjam
from aiokafka.consumer import fetcher
from aiokafka.record.default_records import (
    DefaultRecordBase,
    _DefaultRecordBatchPy,
    _DefaultRecordPy,
)
from aiokafka.record.memory_records import MemoryRecords

MAX_UNPACKED_BYTES: Final = 32_000_000
# Marks the one record that stands for a batch past that limit. Its value is the packed batch.
OVERSIZED_HEADER: Final = "topicstars-oversized-batch"

# Snappy is left out, as it cannot swell a message more than about twentyfold.
_CODECS: Final[dict[int, Any]] = {
    DefaultRecordBase.CODEC_GZIP: cramjam.gzip,
    DefaultRecordBase.CODEC_LZ4: cramjam.lz4,
    DefaultRecordBase.CODEC_ZSTD: cramjam.zstd,
}
_LENGTH: Final = slice(8, 12)
_MAGIC: Final = 16
_FIRST_WITH_HEADERS: Final = 2


def install() -> None:
    fetcher.MemoryRecords = Batches


class Batches:
    """One partition's share of a fetch, with the methods of aiokafka's MemoryRecords."""

    def __init__(self, fetched: bytes) -> None:
        self._batches = MemoryRecords(fetched)
        self._unread = memoryview(fetched)
        self.has_next, self.size_in_bytes = self._batches.has_next, self._batches.size_in_bytes

    def next_batch(self) -> Any:
        batch = self._batches.next_batch()
        size = _LENGTH.stop + int.from_bytes(self._unread[_LENGTH])
        raw, self._unread = self._unread[:size], self._unread[size:]
        if raw[_MAGIC] < _FIRST_WITH_HEADERS or batch.is_control_batch:
            return batch
        return _Batch(batch, raw)


class _Batch:
    def __init__(self, batch: Any, raw: memoryview) -> None:
        self._batch, self._raw = batch, raw

    def __getattr__(self, name: str) -> Any:
        return getattr(self._batch, name)

    def __iter__(self) -> Iterator[Any]:
        if not self._can_be_unpacked():
            place = self.base_offset, self.max_timestamp, self.timestamp_type
            yield _DefaultRecordPy(*place, None, bytes(self._raw), [(OVERSIZED_HEADER, b"")])
            return
        try:
            yield from self._batch
        except UnicodeDecodeError:
            # The consumer skips the offsets that it has had already.
            slower = iter(_DefaultRecordBatchPy(self._raw))
            slower._buffer = _LenientBytes(slower._buffer)
            yield from slower

    def _can_be_unpacked(self) -> bool:
        if codec := _CODECS.get(self.compression_type):
            packed = bytes(self._raw[DefaultRecordBase.HEADER_STRUCT.size :])
            # Mapped memory costs nothing until it is written.
            with mmap.mmap(-1, MAX_UNPACKED_BYTES) as room:
                try:
                    codec.decompress_into(packed, room)
                except cramjam.DecompressionError:
                    return False
        return True


class _LenientBytes(bytearray):
    """Its slices decode whatever they hold. Of a record, only header names are decoded."""

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return _LenientBytes(found) if isinstance(index, slice) else found

    def decode(self, encoding: str = "utf-8", errors: str = "replace") -> str:
        return super().decode(encoding, errors)
