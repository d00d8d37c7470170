"""Checks a file that was sent to a service, where a few packed bytes could fill its memory."""

import zlib
from gzip import BadGzipFile
from io import BytesIO
from pathlib import Path
from typing import Final
from zipfile import BadZipFile, ZipFile

from topicstars.files.read.source import UnreadableFile
from topicstars.files.read.text_file import open_bytes

MAX_UNPACKED_BYTES: Final = 50_000_000


def check_upload(path: Path) -> None:
    """Raises UnreadableFile. Parquet is refused, as its size unpacked cannot be known ahead."""
    try:
        with open_bytes(path) as file:
            content = file.read(MAX_UNPACKED_BYTES + 1)
        size = len(content)
        if content.startswith(b"PK\x03\x04") and size <= MAX_UNPACKED_BYTES:
            with ZipFile(BytesIO(content)) as workbook:
                size = sum(part.file_size for part in workbook.infolist())
    except (EOFError, BadGzipFile, BadZipFile, NotImplementedError, ValueError, zlib.error):
        raise UnreadableFile(f"{path.name} is damaged or cut short") from None
    if content.startswith(b"PAR1"):
        raise UnreadableFile(f"{path.name} should be an .xlsx or CSV file")
    if size > MAX_UNPACKED_BYTES:
        raise UnreadableFile(f"{path.name} unpacks to over {MAX_UNPACKED_BYTES:,} bytes: split it")
