"""Finding the versions of a review that lost to another in an order that cannot be known."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Final

from topicstars import exact_json
from topicstars.errors import InvalidReview
from topicstars.ordering import arrival_in, is_order_unknown, revision_of
from topicstars_services.kafka.messages import Record
from topicstars_services.store.document import ReviewContent, read_review
from topicstars_services.store.reviews import ReviewStore
from topicstars_services.stream.failures import Failure

_CAUSE: Final = (
    "another version of this review came at the same time on another partition, and won, though "
    "their order is unknown: publish the right one again, and give every record its review_id "
    "as the key, or an updated_at"
)


async def find_doubtful_losers(
    contents: Iterable[ReviewContent], stored: Mapping[str, str], store: ReviewStore, topic: str
) -> list[Failure]:
    """Compares a batch with itself, and with the `stored` sequences that it is about to replace.

    Each failure holds the version that lost, as a record for `topic`.
    """
    versions: defaultdict[str, dict[str, ReviewContent]] = defaultdict(dict)
    # A loser's rated event follows its cleaned one, which was reported.
    reportable: set[tuple[str, str]] = set()
    for content in contents:
        versions[content["_id"]][content["revision"]] = content
        if not content["rated"]:
            reportable.add((content["_id"], content["revision"]))
    contested = [
        review_id
        for review_id, sequence in stored.items()
        if any(is_order_unknown(new, revision_of(sequence)) for new in versions[review_id])
    ]
    for document in await store.read(contested):
        versions[document["_id"]].setdefault(document["revision"], document)
        reportable.add((document["_id"], document["revision"]))
    return [
        _failure(loser, store.project, topic)
        for review_id, found in versions.items()
        for revision, loser in found.items()
        if revision != (latest := max(found))
        and (review_id, revision) in reportable
        and is_order_unknown(revision, latest)
        and _as_published(loser, store.project) != _as_published(found[latest], store.project)
    ]


def _as_published(content: ReviewContent, project: str) -> dict[str, object]:
    return {
        name: value for name, value in read_review(content, project).items() if name != "revision"
    }


def _failure(loser: ReviewContent, project: str, topic: str) -> Failure:
    arrival = arrival_in(loser["revision"])
    value = exact_json.dumps(_as_published(loser, project))
    record = Record(topic, arrival.partition, arrival.offset, arrival.time_ms, None, value, ())
    return Failure(record, InvalidReview(_CAUSE))
