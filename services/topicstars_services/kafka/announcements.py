"""The `models` topic, which tells every worker of the projects and their active versions."""

from typing import Annotated, Literal

from aiokafka import AIOKafkaProducer
from pydantic import AwareDatetime, BaseModel, Field

from topicstars.events import DEFAULT_PROJECT
from topicstars.ordering import Arrival
from topicstars.project import NAME_PATTERN, State, label_of
from topicstars_services.kafka.clients import Message, deliver
from topicstars_services.kafka.keys import kept_key
from topicstars_services.settings import TopicNames

# Both name files in each worker's cache.
Version = Annotated[str, Field(pattern=r"^[0-9a-f]+$")]
_Name = Annotated[str, Field(pattern=f"^{NAME_PATTERN}$")]


class Announcement(BaseModel, frozen=True):
    """The highest `activation` wins, so announcing again, or out of order, does no harm.

    Only the default project's have format 1, as earlier releases take any such for their own.
    """

    format: Literal[1, 2] = 1
    project: _Name = DEFAULT_PROJECT
    generation: int = 0
    version: Version
    activation: int
    activated_at: AwareDatetime

    @property
    def label(self) -> str:
        return label_of(self.project, self.generation)

    @property
    def key(self) -> bytes:
        # Under one key, compaction would keep a stale announcement that came late.
        return kept_key(self.label, str(self.activation))


class Cutoff(BaseModel, frozen=True):
    """Where `reviews.raw` ended when a project was deleted. What came before was that project's."""

    offsets: tuple[int, ...]
    # Offsets begin again on a new cluster, so they count only for what came before this time.
    time_ms: int

    def covers(self, arrival: Arrival) -> bool:
        # The stand-in for a withheld text has no arrival, and the erasure itself follows it.
        return arrival == Arrival() or (
            arrival.time_ms <= self.time_ms
            and arrival.partition < len(self.offsets)
            and arrival.offset < self.offsets[arrival.partition]
        )


class ProjectNews(BaseModel, frozen=True):
    """That a project was made or deleted. The highest `number` wins, and of equals the later."""

    format: Literal[2] = 2
    project: _Name
    number: int
    generation: int
    state: State
    cutoff: Cutoff | None

    @property
    def key(self) -> bytes:
        return f"project/{self.project}/{self.number}".encode()


async def announce(
    producer: AIOKafkaProducer, topics: TopicNames, *news: Announcement | ProjectNews
) -> None:
    await deliver(
        producer, [Message(topics.models, n.model_dump_json().encode(), n.key) for n in news]
    )
