"""Rates a stream of reviews on every core, in order, with only a few batches in memory."""

import os
import signal
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import Final

import joblib
from threadpoolctl import threadpool_limits

from topicstars import stages
from topicstars.errors import TopicstarsError
from topicstars.events import Rated, Review
from topicstars.model import Model

_BATCH_REVIEWS: Final = 2_000
# A stopped run waits for the batches under way, which the large network may read whole.
_BATCH_CHARACTERS: Final = {"fast": 400_000, "balanced": 100_000, "full": 30_000}
_BATCHES_A_PROCESS: Final = 2
# Fewer reviews than these are rated in less time than another process takes to start.
_REVIEWS_A_PROCESS: Final = {"fast": 2_000, "balanced": 500, "full": 100}

_model: Model


def processes_for(review_count: int, model: Model) -> int:
    cores: int = joblib.cpu_count()
    fewest = _REVIEWS_A_PROCESS[model.settings.get("effort", "fast")]
    return max(1, min(cores, review_count // fewest))


def rate_batches(
    reviews: Iterable[Review], model: Model, processes: int
) -> Generator[list[Rated], None, None]:
    if processes == 1:
        with threadpool_limits(1):
            yield from (stages.run_all(batch, model) for batch in _batches(reviews, model))
        return
    # A fork would copy the memory and the locks that training has left behind.
    pool = ProcessPoolExecutor(processes, get_context("spawn"), _start, (model.to_bytes(),))
    pending: deque[Future[list[Rated]]] = deque()
    try:
        for batch in _batches(reviews, model):
            pending.append(pool.submit(_rate, batch))
            if len(pending) > _BATCHES_A_PROCESS * processes:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    except BrokenProcessPool:
        raise TopicstarsError(
            "a rating process was killed, perhaps for want of memory: try fewer --jobs"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _batches(reviews: Iterable[Review], model: Model) -> Iterator[list[Review]]:
    most = _BATCH_CHARACTERS[model.settings.get("effort", "fast")]
    batch: list[Review] = []
    characters = 0
    for review in reviews:
        batch.append(review)
        characters += len(review["text"])
        if len(batch) == _BATCH_REVIEWS or characters >= most:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _start(model: bytes) -> None:
    global _model
    # Ctrl-C reaches the whole process group, and it is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, daemon=True).start()
    threadpool_limits(1)
    _model = Model.from_bytes(model)


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _rate(batch: list[Review]) -> list[Rated]:
    return stages.run_all(batch, _model)
