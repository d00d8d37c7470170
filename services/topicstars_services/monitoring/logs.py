"""Logs: one JSON object a line on standard error, with no review text."""

import logging
import sys
import traceback
from typing import Final

import structlog
from aiokafka.errors import KafkaError
from structlog.typing import EventDict, Processor, WrappedLogger

from topicstars.errors import TopicstarsError

# Any other exception's message might quote a review.
_SAFE_TO_QUOTE: Final = (TopicstarsError, KafkaError, OSError)
_QUIET_SECONDS: Final = 10


def configure_logs(worker: str, level: str) -> None:
    shared: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        lambda _logger, _name, event: {"worker": worker, **event},
        _describe_exception,
    ]
    structlog.configure(
        [*shared, structlog.processors.JSONRenderer()],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
    )
    handler = logging.StreamHandler()
    handler.addFilter(_Repeats())
    handler.addFilter(_describe_arguments)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            structlog.processors.JSONRenderer(),
            foreign_pre_chain=[structlog.stdlib.add_logger_name, *shared],
        )
    )
    # Below warnings, the Kafka and MongoDB clients log whole messages.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)


def describe_error(error: BaseException) -> str:
    """The error's message if it cannot quote a review, or else its type and place."""
    if isinstance(error, _SAFE_TO_QUOTE):
        return str(error) or type(error).__name__
    places = [f" in {f.name}, line {f.lineno}" for f in traceback.extract_tb(error.__traceback__)]
    return type(error).__name__ + "".join(places[-1:])


class _Repeats(logging.Filter):
    """With the broker down, aiokafka would log each of a hundred retries a second."""

    def __init__(self) -> None:
        super().__init__()
        self._quiet_until: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        place = record.pathname, record.lineno
        if record.created < self._quiet_until.get(place, 0):
            return False
        if record.name.startswith("aiokafka"):
            self._quiet_until[place] = record.created + _QUIET_SECONDS
        return True


def _describe_arguments(record: logging.LogRecord) -> bool:
    if isinstance(record.args, tuple):
        record.args = tuple(
            describe_error(arg) if isinstance(arg, BaseException) else arg for arg in record.args
        )
    return True


def _describe_exception(_logger: WrappedLogger, _name: str, event: EventDict) -> EventDict:
    info = event.pop("exc_info", None)
    error = sys.exception() if info is True else info[1] if isinstance(info, tuple) else info
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, BaseException):
        event["error"] = describe_error(error)
        event["traceback"] = [
            f"{frame.filename}:{frame.lineno} {frame.name}"
            for frame in traceback.extract_tb(error.__traceback__)
        ]
    return event
