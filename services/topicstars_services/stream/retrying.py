"""Waiting out a server or a file that may yet be mended."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, ExitStack
from typing import Final, TypeVar

import structlog

_RETRY_SECONDS: Final = 1

_Result = TypeVar("_Result")

log = structlog.get_logger()


async def keep_trying(
    action: Callable[[], Awaitable[_Result]],
    errors: type[Exception],
    task: str,
    pause: AbstractContextManager[None] | None = None,
    **details: str,
) -> _Result:
    """Repeats the action for as long as it raises `errors`, logging that it cannot do `task`.

    `pause` is entered at the first failure, and left at the end.
    """
    with ExitStack() as paused:
        while True:
            try:
                return await action()
            except errors:
                log.exception(f"cannot {task}; trying again", **details)
            if pause:
                paused.enter_context(pause)
                pause = None
            await asyncio.sleep(_RETRY_SECONDS)
