"""The JSON API. The docstrings are its reference."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from http import HTTPStatus
from typing import Annotated, Any, Final

import orjson
from fastapi import APIRouter, Query, Request
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field
from sse_starlette import EventSourceResponse, ServerSentEvent

from topicstars import exact_json
from topicstars.analytics.figures import profiles
from topicstars.analytics.figures.profiles import ItemProfile, Overview
from topicstars.analytics.figures.ranking import ItemList, ItemQuery, list_items
from topicstars.analytics.figures.sides import Question
from topicstars.analytics.filters import Filter
from topicstars.analytics.listing import (
    ReviewFilter,
    ReviewList,
    ReviewQuery,
    all_matching,
    list_reviews,
)
from topicstars.errors import InvalidReview, NotFound, Refusal
from topicstars.events import Rated
from topicstars.intake import MAX_TEXT_CHARACTERS, RawReview, decode_review
from topicstars.ordering import Arrival
from topicstars_services.store.trainer_status import TrainerStatus
from topicstars_services.stream.status import StreamStatus
from topicstars_services.versions.history import VersionEntry, history, read_history
from topicstars_services.web.backend import Edited
from topicstars_services.web.dependencies import TheBackend, TheCorpus, backends_of
from topicstars_services.web.export import csv_chunks
from topicstars_services.web.topics import (
    SubtopicList,
    SubtopicQuery,
    TopicEdit,
    TopicEntry,
    list_subtopics,
    list_topics,
)
from topicstars_services.web.visit import VISIT

MOST_REVIEWS_A_POST: Final = 1000
STALLED_CLIENT_SECONDS: Final = 60

_RAW_REVIEW: Final = RawReview.model_json_schema()
_POSTED_REVIEWS: Final = {
    "required": True,
    "content": {
        "application/json": {
            "schema": {"anyOf": [_RAW_REVIEW, {"type": "array", "items": _RAW_REVIEW}]}
        }
    },
}

router = APIRouter(prefix="/api")


class ItemQuestion(Question):
    id: str = Field(description="The item's id.")


class Trial(BaseModel):
    text: str = Field(max_length=MAX_TEXT_CHARACTERS, description="The review to rate.")


@dataclass(frozen=True, slots=True)
class Receipt:
    accepted: int


@dataclass(frozen=True, slots=True)
class Problem:
    """The answer with any status from 400 up. `fields` says what is wrong with each, by name."""

    detail: str
    fields: dict[str, str] | None = None


@router.get("/overview")
async def overview(corpus: TheCorpus, question: Annotated[Question, Query()]) -> Overview:
    """The top complaints and requests, what changed, each topic's figures, and the best items."""
    return await corpus.ask(profiles.overview, question)


@router.get("/items")
async def items(corpus: TheCorpus, query: Annotated[ItemQuery, Query()]) -> ItemList:
    """Items, ranked by any topic. Those with under three mentions come last, with no stars."""
    return await corpus.ask(list_items, query)


@router.get("/item")
async def item(corpus: TheCorpus, question: Annotated[ItemQuestion, Query()]) -> ItemProfile:
    """What reviewers say of one item, and its stars per topic beside the average of all items."""
    return await corpus.ask(profiles.item_profile, question.id, question)


@router.get("/reviews")
async def reviews(corpus: TheCorpus, query: Annotated[ReviewQuery, Query()]) -> ReviewList:
    """Rated reviews that pass every filter given, newest first."""
    return await corpus.ask(list_reviews, query)


@router.get("/reviews.csv", response_class=StreamingResponse)
async def export(corpus: TheCorpus, wanted: Annotated[ReviewFilter, Query()]) -> StreamingResponse:
    """All the reviews that pass the filters, as CSV: a row a review, and a column a topic."""
    return StreamingResponse(
        csv_chunks(corpus, await corpus.ask(all_matching, wanted)),
        media_type="text/csv",
        headers={"Content-Disposition": 'attachment; filename="reviews.csv"'},
    )


@router.get("/review")
async def review(
    corpus: TheCorpus, review_id: Annotated[str, Query(alias="id", description="The review's id.")]
) -> Rated:
    """One review's latest result, under today's topic names, merges and hiding."""
    if not (found := await corpus.read([review_id])):
        raise NotFound(f"The review {review_id!r} is unknown, erased or still waiting to be rated.")
    return found[0]


@router.post(
    "/reviews", status_code=HTTPStatus.ACCEPTED, openapi_extra={"requestBody": _POSTED_REVIEWS}
)
async def publish(backend: TheBackend, request: Request) -> Receipt:
    """Publishes, edits or erases one review or a list of up to 1,000.

    Answers once Kafka has them all. If one is invalid, none is sent. After a 503, send them again.
    A review may name its own `project`, unless the address or the token names another.
    """
    records = await _with_projects(_valid_records(await request.body()), request)
    await backend.publish(records)
    return Receipt(len(records))


@router.post("/try")
async def try_review(backend: TheBackend, trial: Trial) -> Rated:
    """Rates a text with the active model, and stores nothing."""
    return await backend.try_review(trial.text)


@router.get("/topics")
async def topics(corpus: TheCorpus, wanted: Annotated[Filter, Query()]) -> list[TopicEntry]:
    """The active model's topics, with their top words and example passages."""
    return await corpus.ask(list_topics, wanted)


@router.get("/subtopics")
async def subtopics(corpus: TheCorpus, query: Annotated[SubtopicQuery, Query()]) -> SubtopicList:
    """The active model's subtopics, the most frequent first, and merged or hidden ones last."""
    return await corpus.ask(list_subtopics, query)


@router.patch("/topics")
async def edit_topics(backend: TheBackend, edit: TopicEdit) -> Edited:
    """Renames, merges or hides topics and subtopics, by activating a new model version."""
    return await backend.edit_topics(edit)


@router.get("/models")
async def models(backend: TheBackend, corpus: TheCorpus) -> list[VersionEntry]:
    """The latest 50 model versions, newest first, and what changed in each."""
    return history(await backend.registry.versions(), corpus.catalogue.version)


@router.get("/history")
async def model_history(backend: TheBackend) -> list[VersionEntry]:
    """As `/models`, with an entry of origin `restored` for each undo or rollback."""
    return await read_history(backend.registry)


@router.get("/status")
async def status(backend: TheBackend) -> StreamStatus:
    """Workers and lag of each stage, the announced model, and the number of dead letters.

    All projects share the stages and the dead letters, so one project's token sees neither.
    """
    found = await backend.stream_status()
    return StreamStatus([], found.model, None) if VISIT.get().is_confined else found


@router.get("/projects")
async def projects() -> list[str]:
    """The projects that the token opens. Any call takes one as `?project=NAME`."""
    visit = VISIT.get()
    return list(visit.choices or [visit.project])


@router.get("/trainer")
async def trainer(backend: TheBackend) -> TrainerStatus | None:
    """What the trainer is doing or waiting for; null if none has run."""
    return await backend.trainer_status()


@router.get("/live", response_class=EventSourceResponse)
async def live(backend: TheBackend) -> EventSourceResponse:
    """Server-sent events: `rated` for each result or erasure as it is stored.

    A client that falls 1,000 behind gets `missed`, with the number that it lost.
    """

    async def events() -> AsyncIterator[ServerSentEvent]:
        async for news in backend.feed.listen():
            if not news.results:
                yield ServerSentEvent(comment="listening")
            if news.missed:
                yield ServerSentEvent(news.missed, event="missed")
            for event in map(backend.follower.catalogue.present, news.results.values()):
                yield ServerSentEvent(exact_json.dumps(event).decode(), event="rated")

    return EventSourceResponse(events(), send_timeout=STALLED_CLIENT_SECONDS)


async def _with_projects(records: list[dict[str, Any]], request: Request) -> list[dict[str, Any]]:
    visit = VISIT.get()
    for project in {record.get("project") or visit.project for record in records}:
        if visit.named not in (None, project):
            raise Refusal(f"Every review must be of the project {visit.named}. None was sent.")
        try:
            await backends_of(request).of(project)
        except NotFound as error:
            raise Refusal(f"{error} None was sent.") from None
    return [{**record, "project": visit.named} for record in records] if visit.named else records


def _valid_records(body: bytes) -> list[dict[str, Any]]:
    """Checked as the cleaner will check them, so that what is accepted is never dead-lettered."""
    try:
        posted = exact_json.loads(body)
    except orjson.JSONDecodeError as error:
        raise Refusal(f"The body is not JSON: {error}") from None
    records = posted if isinstance(posted, list) else [posted]
    if len(records) > MOST_REVIEWS_A_POST:
        raise Refusal(f"Post at most {MOST_REVIEWS_A_POST:,} reviews at a time.")
    for position, record in enumerate(records, 1):
        try:
            decode_review(exact_json.dumps(record), Arrival())
        except (InvalidReview, orjson.JSONEncodeError) as error:
            raise Refusal(f"Review {position}: {error}. None was sent.") from None
    return records
