"""Runs a worker that is no stage of the stream, and logs how it ended."""

import asyncio
import signal
from collections.abc import Awaitable

import structlog

log = structlog.get_logger()


async def exit_status(work: Awaitable[bool]) -> int:
    """Await the work, which says if it succeeded, until SIGTERM or SIGINT."""
    task = asyncio.ensure_future(work)
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    try:
        succeeded = await task
    except asyncio.CancelledError:
        succeeded = True
    except Exception:
        log.exception("failed")
        return 1
    log.info("stopped")
    return 0 if succeeded else 1
