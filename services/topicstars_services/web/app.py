"""The application: its routes, its limits, and how a failure is shown."""

from http import HTTPStatus
from importlib.metadata import version
from typing import Final

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pymongo.errors import ConnectionFailure
from starlette.exceptions import HTTPException

from topicstars.errors import InvalidModel, TopicstarsError, Unavailable
from topicstars_services.following.follower import MONGO_IS_DOWN
from topicstars_services.kafka.clients import KafkaUnavailable
from topicstars_services.store.corrections import TextChanged
from topicstars_services.web import (
    alerts_page,
    api,
    check_pages,
    corrections,
    live,
    pages,
    topics_page,
)
from topicstars_services.web.backends import Backends
from topicstars_services.web.mistakes import messages_by_field, status_of
from topicstars_services.web.parameters import refuse_unknown

MAX_BODY_BYTES: Final = 4_000_000
_RETRY_SECONDS: Final = "3"


def create_app(backends: Backends) -> FastAPI:
    failures = (TopicstarsError, RequestValidationError, HTTPException, ConnectionFailure)
    app = FastAPI(
        title="topicstars",
        summary="Star ratings per topic for online reviews.",
        version=version("topicstars"),
        # FastAPI's own reference pages load their scripts from a CDN.
        docs_url=None,
        redoc_url=None,
        dependencies=[Depends(refuse_unknown)],
        max_body_size=MAX_BODY_BYTES,
        exception_handlers=dict.fromkeys(failures, _explain),
    )
    app.state.backends = backends
    pages.compile_templates()
    app.include_router(api.router, responses={"default": {"model": api.Problem}})
    app.include_router(corrections.router, responses={"default": {"model": api.Problem}})
    app.include_router(check_pages.router)
    app.include_router(alerts_page.calls, responses={"default": {"model": api.Problem}})
    app.include_router(pages.router)
    app.include_router(alerts_page.router)
    app.include_router(topics_page.router)
    app.include_router(live.router)
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    return app


async def _explain(request: Request, error: Exception) -> Response:
    status, detail = _describe(error)
    fields = messages_by_field(error)
    response: Response
    if request.url.path.startswith(("/api/", "/live/", "/check/")):
        response = JSONResponse({"detail": detail, "fields": fields})
    else:
        response = pages.page("problem", status=status, detail=detail, fields=fields)
    response.status_code = status
    if status == HTTPStatus.SERVICE_UNAVAILABLE:
        response.headers["Retry-After"] = _RETRY_SECONDS
    return response


def _describe(error: Exception) -> tuple[HTTPStatus, str]:
    match error:
        case HTTPException():
            return HTTPStatus(error.status_code), error.detail
        case RequestValidationError():
            name, message = next(iter(messages_by_field(error).items()))
            return status_of(error), f"{name}: {message}"
        case TextChanged():
            return HTTPStatus.CONFLICT, str(error)
        case ConnectionFailure():
            return HTTPStatus.SERVICE_UNAVAILABLE, MONGO_IS_DOWN
        case Unavailable() | KafkaUnavailable() | InvalidModel():
            return HTTPStatus.SERVICE_UNAVAILABLE, str(error)
        case _:
            return status_of(error), str(error)
