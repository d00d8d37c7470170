"""Decides who may ask at all, before a request's body is read."""

import base64
import secrets
from http import HTTPStatus
from typing import Final

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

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


class Guard:
    def __init__(self, app: ASGIApp, token: str | None, backends: Backends) -> None:
        self._backends = backends
        self._app = app
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_protected(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_PROTECTIONS)
            await send(message)

        refusal = self._refusal(scope["method"], Headers(scope=scope))
        named, scope["query_string"] = take_project(scope["query_string"])
        if len(named) > 1:
            refusal = refusal or _refuse(HTTPStatus.UNPROCESSABLE_ENTITY, "Name one project.")
        VISIT.set(Visit(min(named, default=None), tuple(self._backends.names)))
        await (refusal or self._app)(scope, receive, send_protected)

    def _refusal(self, method: str, headers: Headers) -> Response | None:
        if _is_from_another_site(method, headers):
            return _refuse(HTTPStatus.FORBIDDEN, "Requests from other sites are refused.")
        if self._token:
            if secrets.compare_digest(_credential(headers), self._token.encode()):
                return None
            refusal = _refuse(
                HTTPStatus.UNAUTHORIZED,
                "Give TOPICSTARS_WEB_TOKEN as a bearer token, or as the password of any user.",
            )
            refusal.headers["WWW-Authenticate"] = 'Basic realm="topicstars", charset="UTF-8"'
            return refusal
        # Another site can point a name of its own at 127.0.0.1, and so become this origin.
        if not is_loopback(_host_name(headers.get("host", ""))):
            return _refuse(
                HTTPStatus.FORBIDDEN,
                "Use 127.0.0.1 or localhost. Any other name needs TOPICSTARS_WEB_TOKEN.",
            )
        return None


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


def _refuse(status: HTTPStatus, detail: str) -> Response:
    return JSONResponse({"detail": detail}, status)
