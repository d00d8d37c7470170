"""Finds the topics' columns in a sheet of corrections."""

import re
from collections.abc import Sequence
from typing import Final

from topicstars.files.read.names import fold
from topicstars.files.read.rows import Row, has_value
from topicstars.files.read.sheet_key import NOT_TOPICS, id_of
from topicstars.files.read.source import UnreadableFile
from topicstars.files.read.stars import read_stars
from topicstars.topic import Topic

_WITH_ID: Final = re.compile(r".*(?: \[(.+)\]| \((.+)\))", re.DOTALL)


def topic_columns(
    names: Sequence[str], rows: Sequence[Row], topics: Sequence[Topic], more_topics: bool
) -> dict[str, str]:
    """Give each topic's column with its id. A column of notes is passed over."""
    known = {fold(t.name): t.id for t in topics} | {fold(t.id): t.id for t in topics}
    columns: dict[str, str] = {}
    for name in names:
        marked = _WITH_ID.fullmatch(name)
        if marked and fold(marked[1] or marked[2]) in known:
            topic = known[fold(marked[1] or marked[2])]
        elif fold(name) in NOT_TOPICS or name.startswith("(unnamed)"):
            continue
        elif not (topic := known.get(fold(name), "")):
            filled = [row.cells[name] for row in rows if has_value(row.cells.get(name))]
            if not filled or not all(map(whole_stars, filled)):
                continue
            if not more_topics:
                listed = ", ".join(topic.id for topic in topics)
                raise UnreadableFile(f"the column {name!r} holds stars, and is none of {listed}")
            topic = (marked and marked[1]) or id_of(name)
        if topic in columns.values():
            raise UnreadableFile(f"the topic {topic!r} has two columns")
        columns[name] = topic
    if not columns:
        raise UnreadableFile(f"no column is a topic, such as {topics[0].id if topics else 'price'}")
    return columns


def whole_stars(cell: object) -> int | None:
    stars = read_stars(cell)
    is_sound = stars and stars.out_of in (None, 5) and stars.value in range(1, 6)
    return int(stars.value) if stars and is_sound else None
