"""The loss check: compares what a deployment did with a workload against a clean run."""

from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

from tools.harness.clients import Event, Subscriber, winners
from tools.harness.comparing import agree
from tools.harness.person import audit_corrections
from tools.harness.workers import Deployment
from tools.harness.workload import Workload
from topicstars import stages
from topicstars.corrected import Corrector
from topicstars.events import DEFAULT_PROJECT
from topicstars.intake import parse_review
from topicstars.model import Model
from topicstars.ordering import Arrival, arrival_in, correction_in, revision_of, with_correction

_STORED = ["sequence", "text", "item_id", "ratings"]


def audit(deployment: Deployment, workload: Workload, models: Iterable[Model]) -> dict[str, int]:
    """Counts each kind of fault found, so an empty result is a pass. Drain the stream first."""
    with Subscriber(deployment.kafka) as rated:
        return audit_events(deployment, workload, models, rated.read_all())


def audit_events(
    deployment: Deployment, workload: Workload, models: Iterable[Model], events: list[Event]
) -> dict[str, int]:
    """As `audit`, with the rated events of every project already read."""
    with Subscriber(deployment.kafka, deployment.topics.dead) as dead:
        letters = dead.read_all()
    events = [event for event in events if _is_of(workload, event)]
    letters = [letter for letter in letters if letter["project"] == workload.project]
    won, stored = winners(events), list(deployment.reviews(workload.project).find({}, _STORED))
    dead_lettered = {b64decode(letter["original"] or "") for letter in letters}
    due = {id_: edit["text"] if edit else None for id_, edit in workload.latest.items()}
    faults = {
        "reviews lost": len(due.keys() - won.keys()),
        "wrong edit won, or erasure undone": sum(
            (None if event["status"] == "deleted" else event["text"]) != due.get(review_id)
            for review_id, event in won.items()
        ),
        "texts sent after their erasure": texts_after_erasure(events),
        "bad records lost": len(workload.bad - dead_lettered),
        "good records dead-lettered": len(dead_lettered - workload.bad),
        "repeats that disagree": _disagreeing_repeats(events),
        "missing, stale or stray in MongoDB": len(
            {(d["_id"], d["sequence"], d["text"]) for d in stored}
            ^ {(id_, e["sequence"], e["text"]) for id_, e in won.items()}
        ),
        "item figures unlike a clean run's": _differing_figures(
            _figures(stored), _figures(_clean_run(workload, won, models))
        ),
        **audit_corrections(workload, events, won),
    }
    return {kind: count for kind, count in faults.items() if count}


def texts_after_erasure(events: Iterable[Event]) -> int:
    """Counts the events that follow a `deleted` one for their review, and are not one too."""
    erased: set[str] = set()
    late = 0
    for event in events:
        if event["status"] == "deleted" and not (event["text"] or event["metadata"]):
            erased.add(event["review_id"])
        else:
            late += event["review_id"] in erased
    return late


def _is_of(workload: Workload, event: Event) -> bool:
    arrived_ms = arrival_in(revision_of(event["sequence"])).time_ms
    is_earlier = workload.project != DEFAULT_PROJECT and arrived_ms < workload.began_ms
    return event["project"] == workload.project and not is_earlier


def _disagreeing_repeats(events: Iterable[Event]) -> int:
    first: dict[tuple[str, str, str | None], Event] = {}
    disagreeing = 0
    for event in events:
        revision = with_correction(revision_of(event["sequence"]), correction_in(event["sequence"]))
        repeat = event | {"sequence": revision}
        key = event["review_id"], revision, event["model_version"]
        disagreeing += not agree(first.setdefault(key, repeat), repeat)
    return disagreeing


def _clean_run(
    workload: Workload, won: Mapping[str, Event], models: Iterable[Model]
) -> Iterable[Mapping[str, Any]]:
    """Rates each review's latest edit with no server, under the version that the stream chose."""
    by_version = defaultdict(list)
    for review_id, edit in workload.latest.items():
        if edit and review_id in won:
            by_version[won[review_id]["model_version"]].append(edit)
    for model in models:
        reviews = [parse_review(edit, Arrival()) for edit in by_version[model.version]]
        correct = Corrector(workload.corrections.values(), model.topics)
        for start in range(0, len(reviews), 1000):
            yield from map(correct, stages.run_all(reviews[start : start + 1000], model))


def _figures(reviews: Iterable[Mapping[str, Any]]) -> dict[tuple[str, str], list[float]]:
    """For each item and topic: the ratings, the complaints among them, and their mean score."""
    ratings = defaultdict(list)
    for review in reviews:
        for rating in review["ratings"]:
            ratings[review["item_id"], rating["topic"]].append(rating)
    return {
        key: [len(found), sum(r["stars"] <= 2 for r in found), fmean(r["score"] for r in found)]
        for key, found in ratings.items()
    }


def _differing_figures(one: Mapping[Any, list[float]], other: Mapping[Any, list[float]]) -> int:
    return sum(not agree(one.get(key), other.get(key)) for key in one.keys() | other.keys())
