"""Brings the tables in line with the merges and hiding of another catalogue."""

from collections import Counter
from typing import Final

import orjson

from topicstars.analytics.catalogue import Catalogue
from topicstars.analytics.schema import IS_READ, State
from topicstars.analytics.snapshot import Snapshot, among
from topicstars.analytics.writing import rebuild_rollups, write_notes

# The stamp of a review whose ratings must be merged afresh, which takes its passages.
STALE: Final = 0


def regroup(snapshot: Snapshot, catalogue: Catalogue) -> None:
    themes = catalogue.reported_as
    sizes = Counter(themes.values())
    merges = {member: theme for member, theme in themes.items() if sizes[theme] > 1}
    if _has_changed(snapshot, "merges", merges):
        _mark_stale(snapshot, "SELECT review FROM mentions WHERE pooled")
        for theme in set(merges.values()):
            members = among("subject", snapshot.codes("subject", catalogue.members(theme)).values())
            twice = f"SELECT review FROM mentions WHERE {members} GROUP BY 1 HAVING count(*) > 1"
            _mark_stale(snapshot, twice)
    shown = sorted(topic.id for topic in catalogue.topics if topic.id in themes)
    if _has_changed(snapshot, "shown topics", shown):
        topics = among("subject", snapshot.codes("subject", shown).values())
        state = (
            f"if(review IN (SELECT review FROM mentions WHERE {topics}),"
            f" {State.WITH_TOPIC}, {State.NO_TOPIC})"
        )
        update = f"UPDATE reviews SET subject = {state} WHERE {IS_READ} AND subject <> {state}"
        if snapshot.value(update):
            rebuild_rollups(snapshot)


def _mark_stale(snapshot: Snapshot, reviews: str) -> None:
    snapshot.rows(f"UPDATE reviews SET stamp = {STALE} WHERE review IN ({reviews})")


def _has_changed(snapshot: Snapshot, name: str, value: object) -> bool:
    """Note the value, and say whether it differs from the one noted before."""
    spelt = orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode()
    if snapshot.note(name) == spelt:
        return False
    write_notes(snapshot, {name: spelt})
    return True
