"""Measures alerts on a real incident, on shuffled dates and on planted incidents.

python -m tools.measure.alerts DATA_FOLDER EVENTS_FOLDER [--sensitivity normal] [--only netflix]

Each file is rated once, into EVENTS_FOLDER. A planted incident is copies of reviews that have one
complaint, so it measures the detector alone. `tools.measure.incidents` measures all of `rate`.
"""

import random
import re
import subprocess
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path
from statistics import median
from typing import Final, get_args

import click
import orjson

from tools.harness.workers import TOPICSTARS
from tools.measure.data import data_argument
from topicstars.analytics.alerts.event import Alert, Sensitivity
from topicstars.analytics.alerts.replaying import replay
from topicstars.analytics.alerts.wording import figures_of, title_of
from topicstars.analytics.catalogue import Catalogue
from topicstars.analytics.corpus import Corpus
from topicstars.analytics.store import Store
from topicstars.events import Rated
from topicstars.model import Model

SHUFFLES: Final = {"streams/youtube": 10, "streams/netflix": 10, "airbnb-albany": 3}
SIZES: Final = (5, 10, 20, 40)
# The ranks of the complaints to copy, by their numbers of reviews.
RANKS: Final = {"common": slice(0, 15), "rarer": slice(30, 60)}
PLANTINGS: Final = 12
PLANTED_DAYS: Final = 3
CRASH_WORDS: Final = re.compile(r"crash|clos(e|ing)|shut|(n't|not|never) (even )?open|kick", re.I)


@dataclass(frozen=True)
class File:
    store: Store
    events: list[Rated]
    sensitivity: Sensitivity

    def fired(self, events: Sequence[Rated]) -> list[Alert]:
        """Replay the store, with these events added or in place of its own."""
        self.store.add(events)
        alerts = Corpus(self.store, lambda _: ()).answer(replay, self.sensitivity)
        return [alert for alert in alerts if alert["state"] == "firing"]


@dataclass(frozen=True)
class Planting:
    start: datetime
    subtopic: str
    events: list[Rated]

    def alerts_among(self, alerts: Sequence[Alert]) -> list[Alert]:
        ids = {event["review_id"] for event in self.events}
        mostly = alerts_of(ids, alerts)
        touched = [alert for alert in alerts if ids.intersection(alert["review_ids"])]
        return [a for a in touched if a in mostly or a["about"]["id"] == self.subtopic]

    def is_apart_from(self, other: "Planting") -> bool:
        days = 60 if other.subtopic == self.subtopic else 7
        return abs(self.start - other.start) > timedelta(days=days)


def alerts_of(ids: set[str], alerts: Sequence[Alert]) -> list[Alert]:
    """An alert is an incident's if a third of its reviews are."""
    return [a for a in alerts if 3 * len(ids & {*a["review_ids"]}) >= len(a["review_ids"])]


@click.command()
@data_argument
@click.argument("events_folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--sensitivity", type=click.Choice(get_args(Sensitivity)), default="normal")
@click.option("--only", default="", help="A part of the name of the one file to measure.")
def main(data_folder: Path, events_folder: Path, sensitivity: Sensitivity, only: str) -> None:
    for name, shuffles in SHUFFLES.items():
        if only not in name:
            continue
        file = rated(data_folder / "data" / f"{name}.csv.gz", events_folder, sensitivity)
        real = file.fired(file.events)
        print(f"\n{name}: {len(real)} alerts on its own dates")
        for alert in real:
            print(f"  {describe(alert, file)}")
        if name != "streams/youtube":
            kinds = [("common", False), ("rarer", False)]
            kinds += [("common", True)] if any(event["item_id"] for event in file.events) else []
            for (rank, in_one_item), size in product(kinds, SIZES):
                print(f"{size:3} of a {rank} complaint{' in one item' * in_one_item}: ", end="")
                print(measure_plantings(file, real, rounds(file, size, RANKS[rank], in_one_item)))
        shuffled = [file.fired(shuffle(file.events, seed)) for seed in range(shuffles)]
        shares = [sum(alert["measure"] == "share" for alert in alerts) for alerts in shuffled]
        print(f"Share alerts in {shuffles} shuffles of the dates: {shares}")


def rated(source: Path, folder: Path, sensitivity: Sensitivity) -> File:
    out = folder / f"{source.name.partition('.')[0]}.jsonl"
    if not out.exists():
        folder.mkdir(exist_ok=True)
        subprocess.run(
            [*TOPICSTARS, "rate", source, "--out", out], check=True, stdout=subprocess.DEVNULL
        )
    latest = {e["review_id"]: e for e in map(orjson.loads, out.read_bytes().splitlines())}
    model, store = Model.load(out.with_suffix(".model")), Store()
    store.use(Catalogue.of(model))
    # Newer code gives an old model another version, and the detector is warier of other versions.
    events = [event | {"model_version": model.version} for event in latest.values()]
    return File(store, events, sensitivity)


def describe(alert: Alert, file: File) -> str:
    where = f" at {alert['item_id']}" if alert["item_id"] else ""
    line = f"{alert['raised_at'][:16]} {alert['measure']:6} {title_of(alert['about'])}{where}"
    line += f": {figures_of(alert)}"
    if "2016-12-09" <= alert["raised_at"] < "2016-12-12":
        texts = [e["text"] for e in file.events if e["review_id"] in alert["review_ids"]]
        line += f"; {sum(bool(CRASH_WORDS.search(text)) for text in texts)} have a word for a crash"
    return line


def shuffle(events: Sequence[Rated], seed: int) -> list[Rated]:
    dates = random.Random(seed).sample([event["created_at"] for event in events], len(events))
    return [{**event, "created_at": date} for event, date in zip(events, dates, strict=True)]


def measure_plantings(file: File, real: Sequence[Alert], groups: Sequence[list[Planting]]) -> str:
    delays, named, repeats, others = [], 0, 0, []
    known = {review_id for alert in real for review_id in alert["review_ids"]}
    for plantings in groups:
        planted = [event for planting in plantings for event in planting.events]
        alerts = file.fired(planted)
        file.store.add([{**event, "status": "deleted"} for event in planted])
        due = alerts_of(known, alerts) + [a for p in plantings for a in p.alerts_among(alerts)]
        others += [f"\n      {describe(alert, file)}" for alert in alerts if alert not in due]
        for planting in plantings:
            if own := planting.alerts_among(alerts):
                raised = datetime.fromisoformat(own[0]["raised_at"])
                delays.append((raised - planting.start) / timedelta(hours=1))
                named += own[0]["about"]["id"] == planting.subtopic
                repeats += len(own) - 1
    delay = f"{median(delays):.0f} h" if delays else "none"
    return (
        f"{len(delays)} of {PLANTINGS} raised, {named} by their subtopic; median delay {delay};"
        f" {repeats} repeats, {len(others)} false alerts added{''.join(others)}"
    )


def rounds(file: File, size: int, ranks: slice, in_one_item: bool) -> list[list[Planting]]:
    """Give incidents in groups that lie far enough apart to be replayed at once."""
    chance = random.Random(size)
    ordered = sorted(file.events, key=lambda event: event["created_at"] or "")
    settled = moment(ordered[0]) + timedelta(days=30), moment(ordered[-1]) - timedelta(days=4)
    hosts = [event for event in ordered if settled[0] < moment(event) < settled[1]]
    said = Counter(s["id"] for e in ordered for s in e["subtopics"] if s["kind"] == "complaint")
    groups: list[list[Planting]] = []
    for number in range(PLANTINGS):
        host, subtopic = chance.choice(hosts), chance.choice(said.most_common()[ranks])[0]
        sources = [e for e in ordered if any(s["id"] == subtopic for s in e["subtopics"])]
        start, events = moment(host), []
        for copy in range(size):
            when = start + timedelta(days=PLANTED_DAYS * chance.random())
            item = (host if in_one_item else chance.choice(ordered))["item_id"]
            changes = {"review_id": f"planted-{number}-{copy}", "created_at": when.isoformat()}
            events.append(chance.choice(sources) | changes | {"item_id": item})
        planting = Planting(start, subtopic, events)
        free = (group for group in groups if all(map(planting.is_apart_from, group)))
        if (group := next(free, None)) is None:
            groups.append(group := [])
        group.append(planting)
    return groups


def moment(event: Rated) -> datetime:
    return datetime.fromisoformat(event["created_at"] or "")


if __name__ == "__main__":
    main()
