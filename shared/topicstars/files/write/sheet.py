"""Writes reviews as a sheet in which a person corrects their stars."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Final

from topicstars.corrections import stars_of, text_digest
from topicstars.events import Rated
from topicstars.files.read.names import fold
from topicstars.files.read.sheet_key import CHECKED, KEY, NOT_TOPICS, Key, id_of, write_key
from topicstars.files.write.layout import Layout
from topicstars.files.write.writers import UnwritableFile, writing
from topicstars.model import Model

_BEFORE: Final = ("review_id", "text")
_AFTER: Final = ("item_id", "created_at")


def check_sheet_name(path: Path) -> None:
    if path.suffix.lower() not in (".xlsx", ".csv"):
        raise UnwritableFile(f"{path}: the name must end in .xlsx or .csv")


def write_sheet(path: Path, events: Iterable[Rated], model: Model) -> None:
    with writing(path, _SheetLayout(model.reported_names)) as write:
        for event in events:
            write(event)


class _SheetLayout(Layout):
    wraps_text = True

    def __init__(self, topics: Mapping[str, str]) -> None:
        super().__init__(topics)
        # With its id, a column is still known after the topic is renamed.
        self.topic_columns = [
            name if id_of(name) == topic and fold(name) not in NOT_TOPICS else f"{name} [{topic}]"
            for topic, name in topics.items()
        ]
        self.header = [*_BEFORE, *self.topic_columns, CHECKED, *_AFTER, KEY]

    def cells(self, event: Rated) -> list[Any]:
        fields: dict[str, Any] = {**event}
        stars = {t: stars for t, stars in stars_of(event).items() if t in self._topics}
        return [
            *map(fields.get, _BEFORE),
            *map(stars.get, self._topics),
            None,
            *map(fields.get, _AFTER),
            write_key(Key(event["review_id"], text_digest(event["text"]), stars)),
        ]
