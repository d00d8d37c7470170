"""The Live page, and the parts of it that its script fetches."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from typing import Final

import orjson
from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from sse_starlette import EventSourceResponse, ServerSentEvent

from topicstars.events import Rated
from topicstars_services.web import api
from topicstars_services.web.backend import Backend
from topicstars_services.web.dependencies import TheBackend
from topicstars_services.web.feed import MOST_FRESH
from topicstars_services.web.mistakes import FormPage
from topicstars_services.web.pages import page

_PAUSE_SECONDS: Final = 1

router = APIRouter(prefix="/live", include_in_schema=False, route_class=FormPage)


@router.get("")
async def live() -> HTMLResponse:
    return page("live", most_cards=MOST_FRESH)


@router.get("/status")
async def status(backend: TheBackend) -> HTMLResponse:
    return page("live-status", status=await api.status(backend))


@router.get("/trainer")
async def trainer(backend: TheBackend) -> HTMLResponse:
    return page("live-trainer", trainer=await api.trainer(backend))


@router.post("/try")
async def trial(backend: TheBackend, trial: api.Trial) -> HTMLResponse:
    return _cards(backend, [await api.try_review(backend, trial)], linked=False)


@router.get("/cards")
async def cards(backend: TheBackend) -> EventSourceResponse:
    """Send the newest cards once a second, with the ids of those to take down, or null for all."""

    async def messages() -> AsyncIterator[ServerSentEvent]:
        async for news in backend.feed.listen():
            newest_first = _cards(backend, reversed(news.fresh.values()), linked=True)
            message = {
                "arrived": news.arrived,
                "withdrawn": news.withdrawn,
                "cards": bytes(newest_first.body).decode(),
            }
            yield ServerSentEvent(orjson.dumps(message, default=list).decode())
            await asyncio.sleep(_PAUSE_SECONDS)

    return EventSourceResponse(messages(), send_timeout=api.STALLED_CLIENT_SECONDS)


def _cards(backend: Backend, events: Iterable[Rated], *, linked: bool) -> HTMLResponse:
    catalogue = backend.follower.catalogue
    presented = map(catalogue.present, events)
    return page("live-cards", reviews=presented, catalogue=catalogue, linked=linked)
