"""The active model's topics with example passages, and users' edits to them."""

from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field

from topicstars.topic import Topic
from topicstars_services.web.figures.corpus import Corpus
from topicstars_services.web.figures.profiles import Opinion, opinion


class TopicEdit(BaseModel):
    """All of it becomes one new model version. An id may be a topic's or a subtopic's."""

    model_config = ConfigDict(extra="forbid")

    rename: dict[str, str] = Field({}, description="A new name for each topic id.")
    merge: dict[str, str | None] = Field(
        {}, description="For each topic id, the topic that absorbs it, or null to undo that."
    )
    hide: list[str] = Field([], description="Ids of topics to leave out of ratings and figures.")
    show: list[str] = Field([], description="Ids of hidden topics to bring back.")
    based_on: str | None = Field(
        None,
        description="The model version that you read. Then only what differs from it is applied, "
        "and the answer is 409 if someone has changed the same thing since.",
    )


@dataclass(frozen=True, slots=True)
class TopicEntry:
    """A merged or hidden topic has no `opinion` of its own."""

    topic: Topic
    opinion: Opinion | None


async def list_topics(corpus: Corpus) -> list[TopicEntry]:
    opinions = {
        mentions.subject.id: await opinion(corpus, mentions) for mentions in corpus.topic_mentions()
    }
    return [TopicEntry(topic, opinions.get(topic.id)) for topic in corpus.catalogue.topics]
