"""Runs the web service until it is stopped."""

import asyncio
import signal
import socket
import time
from contextlib import suppress
from functools import partial
from typing import Final

import structlog
import uvicorn
import uvloop

from topicstars_services.environment import Environment
from topicstars_services.monitoring.health import Health, start_monitoring
from topicstars_services.settings import InvalidSettings
from topicstars_services.store.connection import connect
from topicstars_services.web.app import create_app
from topicstars_services.web.backends import Backends
from topicstars_services.web.guard import Guard
from topicstars_services.web.settings import WebSettings

_SHUTDOWN_SECONDS: Final = 12
_STALL_SECONDS: Final = 120

log = structlog.get_logger()


def serve(web: WebSettings, environment: Environment) -> None:
    with _listen(web) as listener:
        uvloop.run(
            _serve(listener, web, environment, start_monitoring("web", environment.monitoring))
        )


def _listen(web: WebSettings) -> socket.socket:
    family = socket.AF_INET6 if ":" in web.web_host else socket.AF_INET
    try:
        return socket.create_server((web.web_host, web.web_port), family=family)
    except OSError as error:
        raise InvalidSettings(
            f"cannot listen at {web.url}: {error.strerror}. "
            "Change TOPICSTARS_WEB_PORT or TOPICSTARS_WEB_HOST"
        ) from None


async def _serve(
    listener: socket.socket, web: WebSettings, environment: Environment, health: Health
) -> None:
    async with connect(environment.mongo) as database:
        backends = Backends(database, environment.kafka, environment.stage.model_cache)
        token = web.web_token.get_secret_value() if web.web_token else None
        config = uvicorn.Config(
            Guard(create_app(backends), token, database, backends),
            lifespan="off",
            ws="none",
            log_config=None,
            # Addresses hold the words that users search for.
            access_log=False,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            callback_notify=partial(_stay_alive, health),
        )
        server = uvicorn.Server(config)
        # uvicorn raises the signal again once it has stopped, which would skip our own closing.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, server.handle_exit)
        following = asyncio.create_task(backends.follow(health))
        # If a follower fails, the service ends with its error rather than show stale figures.
        following.add_done_callback(lambda _: setattr(server, "should_exit", True))
        log.info("serving the dashboard", url=web.url)
        await server.serve([listener])
        following.cancel()
        with suppress(asyncio.CancelledError):
            await following


async def _stay_alive(health: Health) -> None:
    health.alive_until = time.monotonic() + _STALL_SECONDS
