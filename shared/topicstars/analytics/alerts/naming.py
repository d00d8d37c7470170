"""Finds the most specific thing that a rise is about: its item, if it has one, and its subject."""

from dataclasses import replace
from typing import Final

import numpy as np

from topicstars.analytics.alerts.event import About
from topicstars.analytics.alerts.rises import Rise
from topicstars.analytics.alerts.series import Series, Watched

_DETAIL: Final = {"overall": 0, "topic": 1, "subtopic": 2}
# The rise is already proved, so less evidence will do for its name.
_LIKELY: Final = 0.005
_CLEAR: Final = 0.0002
_FEWEST: Final = 3
# The part of the excess that an item or a narrower subject must account for.
_ITEMS_PART: Final = 0.75
_SUBJECTS_PART: Final = {"share": 0.25, "volume": 0.5}


def detail(about: About) -> int:
    return _DETAIL[about["type"]]


def name_rise(rise: Rise, watched: Watched) -> Rise:
    """Give the same window of the series that says best what rose."""
    rise = replace(rise, series=_scope(rise, watched))
    if rise.measure == "volume" and _as_share(rise).comparison.chance() > _LIKELY:
        # It is no more common than it was, so it may have risen only because everything did.
        general = replace(rise, series=watched.series(None, rise.series.item_id))
        rise = general if general.comparison.chance() < _LIKELY else rise
    rows, own = rise.rows, rise.series.subject.about
    needed = _SUBJECTS_PART[rise.measure] * float(rise.comparison.excess)
    candidates = []
    for subject_id, subject in watched.history.subjects.items():
        if detail(subject.about) <= detail(own):
            continue
        narrower = replace(rise, series=watched.series(subject_id, rise.series.item_id))
        if np.isin(narrower.rows, rows).sum() >= max(_FEWEST, needed):
            found = narrower.comparison
            if found.excess >= needed and (chance := float(found.chance())) < _LIKELY:
                candidates.append(replace(narrower, chance=chance))
    return min(candidates, key=lambda r: (-detail(r.series.subject.about), r.chance), default=rise)


def by_clearest_measure(rise: Rise) -> Rise:
    """Keep `volume` for the rises that are no rise in share."""
    share = _as_share(rise)
    return share if share.comparison.chance(rise.bar.ratio) < _CLEAR else rise


def _as_share(rise: Rise) -> Rise:
    return replace(rise, measure="share")


def _scope(rise: Rise, watched: Watched) -> Series:
    """Give the item's series if the rise lies in one item, and else the project's."""
    history, whole = watched.history, rise.series.whole or rise.series
    busiest = history.item_ids[int(np.bincount(history.items[rise.rows]).argmax())]
    if busiest is None:
        return whole
    item = replace(rise, series=watched.series(whole.subject.about["id"], busiest))
    everywhere = replace(rise, series=whole)
    if rise.series.whole:
        elsewhere = everywhere.without(len(item.rows))
        is_wider = elsewhere.count >= _FEWEST and elsewhere.chance(rise.bar.ratio) < _LIKELY
        return whole if is_wider else item.series
    is_local = item.comparison.excess >= _ITEMS_PART * everywhere.comparison.excess
    return item.series if is_local and item.comparison.is_fair else whole
