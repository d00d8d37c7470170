"""Files of reviews in every format, damaged. Each must be read whole, or refused in one line."""

import gzip
import io
import json
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from openpyxl import Workbook

from tools.fuzz.mutations import damage_bytes, damage_value
from topicstars.files.read.reader import open_reviews
from topicstars.files.read.source import Source, UnreadableFile

_EXPORTS = Path(__file__).parents[2] / "tests" / "files" / "reported"


def review_files(chance: Random) -> None:
    name, content = chance.choice(_originals())
    content = _damaged(chance, name, content)
    with TemporaryDirectory() as folder:
        path = Path(folder, name if chance.random() < 0.8 else "download")
        path.write_bytes(gzip.compress(content) if chance.random() < 0.05 else content)
        try:
            with open_reviews(Source(path)) as file:
                assert len(list(file.reviews())) == len(file)
        except UnreadableFile as error:
            assert "\n" not in str(error)


@cache
def _originals() -> list[tuple[str, bytes]]:
    book, saved = Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in (["id", "text", "date", "stars"], [1, "A clean room.", 46145.5, 5], ["Total"]):
        sheet.append(row)
    book.save(saved)
    exports = [(path.name, path.read_bytes()) for path in sorted(_EXPORTS.iterdir())]
    return [*exports, ("book.xlsx", saved.getvalue())]


def _damaged(chance: Random, name: str, content: bytes) -> bytes:
    """Random bytes seldom leave a workbook or JSON whole enough to reach our own code."""
    if name.endswith(".xlsx") and chance.random() < 0.8:
        with ZipFile(io.BytesIO(content)) as old, ZipFile(saved := io.BytesIO(), "w") as new:
            chosen = chance.choice(old.namelist())
            for part in old.namelist():
                data = old.read(part)
                new.writestr(part, damage_bytes(chance, data) if part == chosen else data)
        return saved.getvalue()
    if ".json" in name and chance.random() < 0.6:
        values = (damage_value(chance, json.loads(line)) for line in content.splitlines())
        return "\n".join(map(json.dumps, values)).encode()
    return damage_bytes(chance, content)
