"""The active model's topics and subtopics with example passages, and users' edits to them."""

from dataclasses import dataclass

from pydantic import BaseModel, ConfigDict, Field

from topicstars.analytics.corpus import View
from topicstars.analytics.figures.profiles import Opinion, opinions
from topicstars.analytics.figures.quotes import Quote, Said, typical
from topicstars.analytics.figures.selection import Selection
from topicstars.analytics.filters import Filter
from topicstars.analytics.forms import Paged
from topicstars.events import Kind
from topicstars.subtopic import Subtopic
from topicstars.topic import MAX_NAME_CHARACTERS, Topic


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


def list_topics(view: View, wanted: Filter) -> list[TopicEntry]:
    found = opinions(Selection(view, wanted), view.catalogue.subjects.values())
    return [TopicEntry(topic, found.get(topic.id)) for topic in view.catalogue.topics]


class SubtopicQuery(Paged, Filter):
    name: str = Field("", max_length=MAX_NAME_CHARACTERS, description="Words of its name.")
    kind: Kind | None = None
    topic: str | None = Field(None, description="The id of the topic that it lies under.")


@dataclass(frozen=True, slots=True)
class SubtopicEntry:
    """A merged or hidden subtopic has no count of `reviews` of its own."""

    subtopic: Subtopic
    reviews: int | None
    quotes: list[Quote]


@dataclass(frozen=True, slots=True)
class SubtopicList:
    total: int
    subtopics: list[SubtopicEntry]


def list_subtopics(view: View, query: SubtopicQuery) -> SubtopicList:
    catalogue, selection = view.catalogue, Selection(view, query)
    words, under = query.name.casefold().split(), catalogue.subject(query.topic).id
    found = [
        each
        for each in catalogue.subtopics
        if query.kind in (None, each.kind)
        and under in (None, catalogue.reported_as.get(each.topic or ""))
        and all(word in each.name.casefold() for word in words)
    ]
    subjects = catalogue.subtopic_subjects
    counts = {subtopic: selection.totals[subtopic].reviews for subtopic in subjects}
    found.sort(key=lambda each: (-counts.get(each.id, -1), each.name.casefold()))
    listed = found[query.start : query.stop]
    said = [Said(subjects[each.id], 0) for each in listed if counts.get(each.id)]
    quotes = {key.subject.id: best for key, best in typical(selection, said, 1).items()}
    entries = [SubtopicEntry(each, counts.get(each.id), quotes.get(each.id, [])) for each in listed]
    return SubtopicList(len(found), entries)
