"""Logs: one JSON object a line on standard error, with no review text."""

import logging
import sys
import traceback
from typing import Final

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

from topicstars.errors import TopicstarsError

# Any other exception's message might quote a review.
_SAFE_TO_QUOTE: Final = (TopicstarsError, OSError)


def configure_logs(worker: str, level: str) -> None:
    shared: list[Processor] = [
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


def _describe_exception(_logger: WrappedLogger, _name: str, event: EventDict) -> EventDict:
    info = event.pop("exc_info", None)
    error = sys.exception() if info is True else info[1] if isinstance(info, tuple) else info
    if isinstance(error, BaseException):
        event["error"] = describe_error(error)
        event["traceback"] = [
            f"{frame.filename}:{frame.lineno} {frame.name}"
            for frame in traceback.extract_tb(error.__traceback__)
        ]
    return event
