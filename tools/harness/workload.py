"""A seeded stream of reviews, edits, erasures and bad records that knows how it should end."""

import random
import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import count
from threading import Event
from typing import Any

import orjson

from tools.harness.clients import Input, publish
from topicstars.corrections import Correction
from topicstars.events import DEFAULT_PROJECT
from topicstars_services.settings import KafkaSettings

_ITEMS = 40
_BAD_SHAPES = (
    b'{"review_id": "bad-%d", "text": "cut sho',
    b'{"review_id": "bad-%d", "text": ["not", "text"]}',
    b'{"text": "no id, number %d"}',
    b"\xff\xfe not UTF-8 %d",
)


class Workload:
    """`latest` has each review's winning edit, or None once it is erased.

    Every project's has the same ids. What came before `began_ms` was an earlier project's.
    """

    def __init__(self, texts: Sequence[str], seed: int = 0, project: str = DEFAULT_PROJECT) -> None:
        self.project, self.began_ms = project, time.time_ns() // 1_000_000
        self._named = {} if project == DEFAULT_PROJECT else {"project": project}
        self.latest: dict[str, dict[str, Any] | None] = {}
        self._erased: list[str] = []
        self.corrections: dict[str, Correction] = {}
        self.to_publish_again: deque[str] = deque()
        self.bad: set[bytes] = set()
        self._texts, self._random, self._serial = texts, random.Random(seed), count()

    def more(self, reviews: int) -> list[Input]:
        """New reviews, and among them a few records of every other kind."""
        inputs: list[Input] = []
        while self.to_publish_again:
            inputs += self._again(self.to_publish_again.popleft())
        for _ in range(reviews):
            inputs.append(self._edit(f"r{len(self.latest)}"))
            earlier, draw = f"r{self._random.randrange(len(self.latest))}", self._random.random()
            if draw < 0.03:
                inputs.append(self._edit(earlier))
            elif draw < 0.04:
                inputs.append(self._erase(earlier))
            elif draw < 0.045 and self._erased:
                inputs.append(self._edit(self._random.choice(self._erased)))
            elif draw < 0.055 and not self._named:
                inputs.append(self._bad_record())
        return inputs

    def dated(self, moment: datetime, text: str | None = None) -> dict[str, Any]:
        """A new review with a date. It outranks any later edit, which would have none."""
        review_id = f"r{len(self.latest)}"
        self.latest[review_id] = review = {
            **self._named,
            "review_id": review_id,
            "item_id": f"item-{self._random.randrange(_ITEMS)}",
            "text": text or self._random.choice(self._texts),
            "created_at": moment.isoformat(),
            "updated_at": "2020-01-01T00:00:00Z",
        }
        return review

    @contextmanager
    def flowing(self, kafka: KafkaSettings, per_second: int = 100) -> Iterator[None]:
        """Publishes before, throughout and after the block."""
        done = Event()

        def flow() -> None:
            while not done.wait(0.2):
                publish(kafka, self.more(per_second // 5))

        publish(kafka, self.more(per_second))
        with ThreadPoolExecutor(1) as pool:
            flowed = pool.submit(flow)
            try:
                yield
            finally:
                done.set()
        flowed.result()
        publish(kafka, self.more(per_second))

    def _edit(self, review_id: str) -> Input:
        # The year is random, so an edit that arrives later is often the older one.
        moment = f"{self._random.randrange(2000, 2020)}-01-01T00:00:00.{next(self._serial):06d}Z"
        edit = {
            **self._named,
            "review_id": review_id,
            "item_id": f"item-{self._random.randrange(_ITEMS)}",
            "text": self._random.choice(self._texts),
            "updated_at": moment,
        }
        current = self.latest.setdefault(review_id, edit)
        if current and current["updated_at"] < moment:
            self.latest[review_id] = edit
        return edit

    def _again(self, review_id: str) -> list[Input]:
        """The same text as a later edit, as a nightly export would send it."""
        if not (edit := self.latest[review_id]):
            return []
        later = datetime.fromisoformat(edit["updated_at"]) + timedelta(seconds=1)
        self.latest[review_id] = again = edit | {"updated_at": f"{later:%FT%T.%fZ}"}
        return [again]

    def _erase(self, review_id: str) -> Input:
        self.latest[review_id] = None
        self._erased.append(review_id)
        if self._random.random() < 0.5:
            key = orjson.dumps({**self._named, "review_id": review_id})
            return key if self._named else review_id.encode(), None
        return {**self._named, "review_id": review_id, "deleted": True}

    def _bad_record(self) -> Input:
        value = self._random.choice(_BAD_SHAPES) % next(self._serial)
        self.bad.add(value)
        return None, value
