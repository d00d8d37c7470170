"""The dashboard's pages: the API's answers, put through templates."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import Annotated, Final

import orjson
from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse
from sse_starlette import EventSourceResponse, ServerSentEvent

from topicstars.events import Rated
from topicstars_services.web import api
from topicstars_services.web.dependencies import TheBackend, TheCorpus
from topicstars_services.web.figures.catalogue import Catalogue
from topicstars_services.web.figures.profiles import PeriodChoice
from topicstars_services.web.figures.ranking import ItemQuery
from topicstars_services.web.mistakes import FormPage, page_mistakes
from topicstars_services.web.rendering import Links, templates
from topicstars_services.web.search import ReviewQuery

_TEMPLATES: Final = templates(Links())
_TEMPLATES.globals["mistakes"] = page_mistakes
_LIVE_CARDS: Final = 5
_LIVE_PAUSE_SECONDS: Final = 1

router = APIRouter(include_in_schema=False, route_class=FormPage)


def compile_templates() -> None:
    """Otherwise each page's first visitor waits for it."""
    for name in _TEMPLATES.list_templates():
        _TEMPLATES.get_template(name)


def page(name: str, **context: object) -> HTMLResponse:
    return HTMLResponse(_TEMPLATES.get_template(f"pages/{name}.html").render(context))


@router.get("/")
async def overview(
    backend: TheBackend, corpus: TheCorpus, choice: Annotated[PeriodChoice, Query()]
) -> HTMLResponse:
    figures = await api.overview(corpus, choice)
    if figures.coverage.reviews and figures.model_version:
        return page("overview", overview=figures)
    return page("empty", overview=figures, trainer=await api.trainer(backend))


@router.get("/items")
async def items(corpus: TheCorpus, query: Annotated[ItemQuery, Query()]) -> HTMLResponse:
    found = await api.items(corpus, query)
    return page("items", found=found, query=query, catalogue=corpus.catalogue)


@router.get("/item")
async def item(corpus: TheCorpus, choice: Annotated[api.ItemChoice, Query()]) -> HTMLResponse:
    return page("item", profile=await api.item(corpus, choice))


@router.get("/reviews")
async def reviews(
    backend: TheBackend, corpus: TheCorpus, query: Annotated[ReviewQuery, Query()]
) -> HTMLResponse:
    found = await api.reviews(backend, corpus, query)
    return page("reviews", found=found, query=query, catalogue=corpus.catalogue)


@router.get("/review")
async def review(corpus: TheCorpus, review_id: Annotated[str, Query(alias="id")]) -> HTMLResponse:
    return page("review", review=await api.review(corpus, review_id), catalogue=corpus.catalogue)


@router.get("/topics")
async def topics(backend: TheBackend, corpus: TheCorpus) -> HTMLResponse:
    entries, versions = await api.topics(corpus), await api.models(backend, corpus)
    names = {topic.id: topic.name for topic in corpus.catalogue.topics}
    return page("topics", entries=entries, versions=versions, names=names)


@router.get("/live")
async def live() -> HTMLResponse:
    return page("live")


@router.get("/live/status")
async def live_status(backend: TheBackend) -> HTMLResponse:
    return page("live-status", status=await api.status(backend))


@router.post("/live/try")
async def live_trial(backend: TheBackend, trial: api.Trial) -> HTMLResponse:
    rated = await api.try_review(backend, trial)
    return _cards([rated], backend.mirror.catalogue, linked=False)


@router.get("/live/cards")
async def live_cards(backend: TheBackend) -> EventSourceResponse:
    """A few cards a second, as nobody reads more. Each message also lists cards to take down."""

    async def messages() -> AsyncIterator[ServerSentEvent]:
        async for events, missed in backend.mirror.feed.listen():
            shown = [event for event in events if event["status"] != "deleted"]
            cards = _cards(shown[::-1][:_LIVE_CARDS], backend.mirror.catalogue, linked=True)
            message = {
                "arrived": len(shown) + missed,
                "changed": [event["review_id"] for event in events],
                "missed": missed > 0,
                "cards": bytes(cards.body).decode(),
            }
            yield ServerSentEvent(orjson.dumps(message).decode())
            await asyncio.sleep(_LIVE_PAUSE_SECONDS)

    return EventSourceResponse(messages(), send_timeout=api.STALLED_CLIENT_SECONDS)


@router.get("/docs")
async def docs(request: Request) -> HTMLResponse:
    return page("docs", schema=request.app.openapi())


def _cards(events: Sequence[Rated], catalogue: Catalogue, *, linked: bool) -> HTMLResponse:
    presented = map(catalogue.present, events)
    return page("live-cards", reviews=presented, catalogue=catalogue, linked=linked)
