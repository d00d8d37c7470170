"""Decides who may ask, and about which project, before a request's body is read."""

import asyncio
import base64
import secrets
from collections.abc import Awaitable
from contextlib import suppress
from http import HTTPStatus
from typing import Final

from pymongo.errors import ConnectionFailure
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from topicstars.project import InvalidProject
from topicstars_services.store.connection import Database
from topicstars_services.store.projects import Projects
from topicstars_services.store.tokens import PREFIX, Token, Tokens
from topicstars_services.web.backends import Backends
from topicstars_services.web.settings import is_loopback
from topicstars_services.web.visit import VISIT, Visit, take_project

_PROTECTIONS: Final = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    # An erased review must not live on in a cache.
    "Cache-Control": "no-store",
}
# Any other request is taken to write, so a new route is closed to readers until it is named here.
_READING_METHODS: Final = ("GET", "HEAD")
_STORING_NOTHING: Final = ("/api/try", "/live/try")
_RECHECK_SECONDS: Final = 2


class _Refused(Exception):
    def __init__(self, status: HTTPStatus, detail: str) -> None:
        self.response = JSONResponse({"detail": detail}, status)
        if status == HTTPStatus.UNAUTHORIZED:
            self.response.headers["WWW-Authenticate"] = 'Basic realm="topicstars", charset="UTF-8"'


class Guard:
    """`token` opens everything. The stored ones may be limited to a project or to reading."""

    def __init__(
        self, app: ASGIApp, token: str | None, database: Database, backends: Backends
    ) -> None:
        self._app = app
        self._token = token
        self._tokens, self._projects, self._backends = (
            Tokens(database),
            Projects(database),
            backends,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_PROTECTIONS)
            await send(message)

        headers = Headers(scope=scope)
        try:
            stored = await self._authenticate(scope["method"], headers)
            VISIT.set(self._visit(scope, stored))
        except _Refused as refused:
            await refused.response(scope, receive, send_protected)
            return
        answer = self._app(scope, receive, send_protected)
        await (self._while_valid(_credential(headers), answer) if stored else answer)

    async def _authenticate(self, method: str, headers: Headers) -> Token | None:
        """Give the stored token that the request shows, or None if nothing limits it."""
        if _is_from_another_site(method, headers):
            raise _Refused(HTTPStatus.FORBIDDEN, "Requests from other sites are refused.")
        credential = _credential(headers)
        if self._token and secrets.compare_digest(credential, self._token.encode()):
            return None
        if looks_stored := credential.startswith(PREFIX.encode()):
            try:
                if stored := await self._find(credential):
                    return stored
            except ConnectionFailure:
                detail = "MongoDB does not answer, so the token cannot be checked."
                raise _Refused(HTTPStatus.SERVICE_UNAVAILABLE, detail) from None
        if self._token or looks_stored:
            raise _Refused(
                HTTPStatus.UNAUTHORIZED,
                "Give TOPICSTARS_WEB_TOKEN, or a token from `topicstars tokens create`, as a "
                "bearer token, or as the password of any user.",
            )
        # Another site can point a name of its own at 127.0.0.1, and so become this origin.
        if not is_loopback(_host_name(headers.get("host", ""))):
            raise _Refused(
                HTTPStatus.FORBIDDEN,
                "Use 127.0.0.1 or localhost. Any other name needs TOPICSTARS_WEB_TOKEN.",
            )
        return None

    def _visit(self, scope: Scope, token: Token | None) -> Visit:
        named, scope["query_string"] = take_project(scope["query_string"])
        only, may_write = token and token["project"], not (token and token["read_only"])
        is_reading = scope["method"] in _READING_METHODS or scope["path"] in _STORING_NOTHING
        if not (may_write or is_reading):
            raise _Refused(HTTPStatus.FORBIDDEN, "This token can only read.")
        if only:
            # The same answer whether the other project exists or not.
            if named - {only}:
                raise _Refused(HTTPStatus.FORBIDDEN, f"This token opens only the project {only}.")
            return Visit(only, is_confined=True, may_write=may_write)
        if len(named) > 1:
            raise _Refused(HTTPStatus.UNPROCESSABLE_ENTITY, "Name one project.")
        return Visit(min(named, default=None), tuple(self._backends.names), may_write=may_write)

    async def _find(self, credential: bytes) -> Token | None:
        token = await self._tokens.find(credential)
        if not token or not token["project"]:
            return token
        with suppress(InvalidProject):
            if (await self._projects.open(token["project"])).label == token["label"]:
                return token
        return None

    async def _while_valid(self, credential: bytes, answer: Awaitable[None]) -> None:
        """Cuts off a live feed or a long download once its token is revoked."""
        answering = asyncio.ensure_future(answer)
        try:
            while not (await asyncio.wait([answering], timeout=_RECHECK_SECONDS))[0]:
                with suppress(ConnectionFailure):
                    if not await self._find(credential):
                        return
            answering.result()
        finally:
            answering.cancel()


def _is_from_another_site(method: str, headers: Headers) -> bool:
    """Following a link here is allowed, as the other site sees nothing of the answer."""
    if site := headers.get("sec-fetch-site"):
        follows_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        return site not in ("same-origin", "none") and not follows_link
    # Browsers send Sec-Fetch-Site only to HTTPS and loopback addresses.
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")


def _host_name(host: str) -> str:
    name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
    return name.lower()


def _credential(headers: Headers) -> bytes:
    scheme, _, value = headers.get("authorization", "").encode("latin-1").partition(b" ")
    if scheme.lower() == b"bearer":
        return value
    try:
        return base64.b64decode(value).partition(b":")[2]
    except ValueError:
        return b""
