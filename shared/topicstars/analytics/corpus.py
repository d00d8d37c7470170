"""The rated reviews as figures see them: numbers in the store, and texts fetched when needed."""

import asyncio
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Concatenate, Final, ParamSpec, TypeVar

import pyarrow as pa

from topicstars.analytics.catalogue import Catalogue, Subject
from topicstars.analytics.filters import Filter, condition
from topicstars.analytics.memory import Age, Memory, is_a_fair_sample, is_exact, is_recent
from topicstars.analytics.schema import State
from topicstars.analytics.snapshot import Snapshot
from topicstars.analytics.store import Store
from topicstars.events import Rated

Fetch = Callable[[Sequence[str]], Iterable[Rated]]
P = ParamSpec("P")
T = TypeVar("T")

# A smaller store is quick enough to remember nothing.
_LARGE_STORE: Final = 200_000


@dataclass(eq=False)
class Corpus:
    """`fetch` gives the latest events of some review ids, and may block."""

    store: Store
    fetch: Fetch
    memory: Memory = field(default_factory=Memory)

    @property
    def catalogue(self) -> Catalogue:
        return self.store.catalogue

    @contextmanager
    def view(self) -> Iterator["View"]:
        writes = self.store.writes
        with self.store.snapshot() as snapshot:
            view = View(self, snapshot, self.catalogue, writes)
            snapshot.recent_rows = view.recent_rows
            yield view

    def answer(
        self, question: Callable[Concatenate["View", P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        with self.view() as view:
            return question(view, *args, **kwargs)

    async def ask(
        self, question: Callable[Concatenate["View", P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Answer in a thread."""
        return await asyncio.to_thread(lambda: self.answer(question, *args, **kwargs))

    async def read(self, review_ids: Sequence[str]) -> list[Rated]:
        """In the order given, less any that are unknown or erased."""
        return await asyncio.to_thread(_read, self.fetch, self.catalogue, review_ids)


@dataclass(frozen=True)
class View:
    """The corpus at one moment, so that the figures of one answer agree with each other."""

    corpus: Corpus
    sql: Snapshot
    catalogue: Catalogue
    writes: int

    def where(self, wanted: Filter) -> str:
        return condition(wanted, self.sql, self.catalogue)

    def codes(self, subject: Subject) -> list[int]:
        """The values of `subject` in `facts` that count as this one."""
        return self._codes.get(subject.id, [])

    def read(self, review_ids: Sequence[str]) -> list[Rated]:
        return _read(self.corpus.fetch, self.catalogue, review_ids)

    def read_numbered(self, reviews: Iterable[int]) -> dict[int, Rated]:
        ids = self.sql.review_ids(set(reviews))
        events = {event["review_id"]: event for event in self.read(list(ids.values()))}
        return {review: events[key] for review, key in ids.items() if key in events}

    def counted(self, query: str, *parameters: Hashable) -> list[Any]:
        """Run a query with a small result, unless no review has changed since it last ran."""
        return self._kept((query, parameters), lambda: self.sql.rows(query, *parameters), is_exact)

    def recent_rows(self, query: str, *parameters: Hashable) -> list[Any]:
        return self.recent((query, parameters), lambda: self.sql.rows(query, *parameters))

    def recent(self, key: Hashable, work: Callable[[], T]) -> T:
        """Work out a sum that may lag by some seconds while a large store is being written."""
        return self._kept(key, work, is_recent)

    def sampled(self, key: Hashable, work: Callable[[], T]) -> T:
        """Work out what needs no exact count, unless a large store has barely changed since."""
        return self._kept(key, work, is_a_fair_sample)

    def _kept(self, key: Hashable, work: Callable[[], T], serves: Callable[[Age], bool]) -> T:
        if not self.is_large:
            return work()
        memory = self.corpus.memory
        return memory.answer((self.catalogue, key), work, serves, self.writes, self.size)

    @property
    def is_large(self) -> bool:
        return self.size >= _LARGE_STORE

    @cached_property
    def themes(self) -> str:
        """Names a table of each `subject` and the id of the `theme` it counts as: '' if overall."""
        pairs = [(code, theme or "") for theme, codes in self._codes.items() for code in codes]
        codes, themes = zip(*pairs, strict=True)
        table = pa.table({"subject": pa.array(codes, pa.int32()), "theme": themes})
        return self.sql.hold("themes", table)

    @cached_property
    def size(self) -> int:
        return self.sql.size()

    @cached_property
    def _codes(self) -> dict[str | None, list[int]]:
        codes: dict[str | None, list[int]] = {None: [State.WITH_TOPIC, State.NO_TOPIC]}
        for code, member in self.sql.subjects.items():
            if theme := self.catalogue.reported_as.get(member):
                codes.setdefault(theme, []).append(code)
        return codes


def _read(fetch: Fetch, catalogue: Catalogue, review_ids: Sequence[str]) -> list[Rated]:
    events = fetch(review_ids) if review_ids else ()
    found = {event["review_id"]: event for event in events if event["status"] != "deleted"}
    return [catalogue.present(found[key]) for key in review_ids if key in found]
