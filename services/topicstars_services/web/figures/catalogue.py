"""The active model's topics. Stored ratings are read through them, so an edit shows at once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Final

from topicstars.events import Rated, RatedPassage, Rating, TopicOpinion
from topicstars.topic import Topic, reported_ids
from topicstars_services.web.errors import NotFound
from topicstars_services.web.figures.table import whole_stars

COMPLAINT_STARS: Final = 2
PRAISE_STARS: Final = 4
_COLOURS: Final = 12


@dataclass(frozen=True, slots=True)
class Subject:
    """What a figure is about: a topic or, with no id, the review as a whole."""

    id: str | None
    name: str
    colour: int | None = None


OVERALL: Final = Subject(None, "Overall")


def sentiment_on(passage: RatedPassage, topic: str | None) -> float:
    """What a passage says of a topic or, with None, as a whole. 0 if it does not judge it."""
    if topic is None:
        return passage["sentiment"]
    return next((o["sentiment"] for o in passage["opinions"] if o["topic"] == topic), 0.0)


class Catalogue:
    """`yardsticks` maps each version to a name that it shares with those that rate alike."""

    def __init__(
        self,
        version: str | None = None,
        topics: Sequence[Topic] = (),
        yardsticks: Mapping[str, str] | None = None,
    ) -> None:
        self.version = version
        self.topics = topics
        self._yardsticks = yardsticks or {}
        self._reported_as = reported_ids(topics)
        self.subjects = {
            topic.id: Subject(topic.id, topic.name, position % _COLOURS)
            for position, topic in enumerate(topics)
            if self._reported_as.get(topic.id) == topic.id
        }

    @property
    def names(self) -> dict[str, str]:
        return {topic: subject.name for topic, subject in self.subjects.items()}

    def subject(self, topic: str | None) -> Subject:
        if topic is None:
            return OVERALL
        if topic not in self._reported_as:
            raise NotFound(f"The active model shows no topic {topic!r}.", field="topic")
        return self.subjects[self._reported_as[topic]]

    def members(self, theme: str) -> list[str]:
        return [topic for topic, reported in self._reported_as.items() if reported == theme]

    def yardstick(self, version: str) -> str:
        return self._yardsticks.get(version, version)

    def present(self, event: Rated) -> Rated:
        """The event under today's names, merges and hiding."""
        shown = self._reported_as
        themes: defaultdict[str, list[Rating]] = defaultdict(list)
        for rating in event["ratings"]:
            if rating["topic"] in shown:
                themes[shown[rating["topic"]]].append(rating)
        return {
            **event,
            "ratings": [self._merged(theme, parts) for theme, parts in themes.items()],
            "passages": list(map(self._shown, event["passages"])),
        }

    def _shown(self, passage: RatedPassage) -> RatedPassage:
        """Of merged topics the first speaks for all, as it does when the reader merges them."""
        shown = self._reported_as
        opinions: dict[str, TopicOpinion] = {}
        for opinion in passage["opinions"]:
            if theme := shown.get(opinion["topic"]):
                opinions.setdefault(theme, {**opinion, "topic": theme})
        topics = dict.fromkeys(shown[topic] for topic in passage["topics"] if topic in shown)
        return {**passage, "topics": list(topics), "opinions": list(opinions.values())}

    def _merged(self, theme: str, parts: Sequence[Rating]) -> Rating:
        name = self.subjects[theme].name
        if len(parts) == 1:
            return {**parts[0], "topic": theme, "name": name}
        stars = [part["stars"] for part in parts]
        disagree = min(stars) <= COMPLAINT_STARS and max(stars) >= PRAISE_STARS
        return {
            "topic": theme,
            "name": name,
            "stars": whole_stars(fmean(stars)),
            "score": fmean(part["score"] for part in parts),
            "mentions": sum(part["mentions"] for part in parts),
            "mixed": disagree or any(part["mixed"] for part in parts),
        }
