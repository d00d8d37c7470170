"""A worker's health, and the small server of `/healthz`, `/readyz` and `/metrics`."""

import errno
import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from http.server import ThreadingHTTPServer
from threading import Thread
from typing import Any, Final

import structlog
from prometheus_client import MetricsHandler

from topicstars_services.monitoring import metrics
from topicstars_services.monitoring.logs import configure_logs
from topicstars_services.settings import InvalidSettings, MonitoringSettings

_PORTS_TO_TRY: Final = 200

log = structlog.get_logger()


@dataclass
class Health:
    """`alive_until` is on the monotonic clock, so a worker that hangs fails by itself."""

    ready: bool = False
    alive_until: float = math.inf
    waiting_for: str | None = None
    _wait_is_expected: bool = False

    @property
    def alive(self) -> bool:
        return time.monotonic() < self.alive_until

    @property
    def serving(self) -> bool:
        return self.ready and (self.waiting_for is None or self._wait_is_expected)

    @contextmanager
    def waiting(self, what: str, *, expected: bool = False) -> Iterator[None]:
        """Marks a pause that a restart would not end, so that it does not count as a stall.

        It fails the readiness check, unless it is `expected` of a sound deployment.
        """
        (log.info if expected else log.warning)("paused", waiting_for=what)
        self.waiting_for, self._wait_is_expected = what, expected
        try:
            yield
        finally:
            self.waiting_for = None
        log.info("resumed", waited_for=what)


def start_monitoring(worker: str, settings: MonitoringSettings) -> Health:
    """Sets up this process's logs, and serves its metrics and checks until it ends."""
    health = Health()
    configure_logs(worker, settings.log_level)
    metrics.READY.labels(worker).set_function(lambda: health.serving)
    metrics.WAITING.labels(worker).set_function(lambda: health.waiting_for is not None)
    server = _bind(settings, health)
    Thread(target=server.serve_forever, daemon=True).start()
    log.info("serving metrics", host=settings.metrics_host, port=server.server_port)
    return health


class _Handler(MetricsHandler):
    def __init__(self, health: Health, *args: Any) -> None:
        self._checks = {"/healthz": health.alive, "/readyz": health.serving}
        super().__init__(*args)

    def do_GET(self) -> None:
        if self.path not in self._checks:
            super().do_GET()
            return
        status = HTTPStatus.OK if self._checks[self.path] else HTTPStatus.SERVICE_UNAVAILABLE
        self.send_response(status)
        self.end_headers()
        self.wfile.write(f"{status.phrase}\n".encode())


def _bind(settings: MonitoringSettings, health: Health) -> ThreadingHTTPServer:
    ports = range(settings.metrics_port, settings.metrics_port + _PORTS_TO_TRY)
    for port in ports:
        try:
            return ThreadingHTTPServer((settings.metrics_host, port), partial(_Handler, health))
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise InvalidSettings(f"TOPICSTARS_METRICS_HOST or _PORT: {error}") from None
    raise InvalidSettings(f"TOPICSTARS_METRICS_PORT: ports {ports[0]} to {ports[-1]} are in use")
