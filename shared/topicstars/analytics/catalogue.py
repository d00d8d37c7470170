"""The active model's topics. Stored ratings are read through them, so an edit shows at once."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Final, Self

from topicstars.errors import NotFound
from topicstars.events import Kind, Rated, RatedPassage, Rating, ReadPassage, TopicOpinion
from topicstars.method import Verdict
from topicstars.model import Model
from topicstars.subtopic import Subtopic, as_shown
from topicstars.topic import Topic, reported_ids

COMPLAINT_STARS: Final = 2
PRAISE_STARS: Final = 4
_COLOURS: Final = 12

Rate = Callable[[Sequence[ReadPassage]], Verdict]


@dataclass(frozen=True, slots=True)
class Subject:
    """What a figure is about: a topic, a subtopic or, with no id, the review as a whole.

    Only a subtopic has a `kind`, and perhaps the `topic` that it lies under.
    """

    id: str | None
    name: str
    colour: int | None = None
    kind: Kind | None = None
    topic: str | None = None


OVERALL: Final = Subject(None, "Overall")


def sentiment_on(passage: RatedPassage, topic: str | None) -> float:
    """What a passage says of a topic or, with None, as a whole. 0 if it does not judge it."""
    if topic is None:
        return passage["sentiment"]
    return next((o["sentiment"] for o in passage["opinions"] if o["topic"] == topic), 0.0)


def whole_stars(score: float | None) -> int:
    return 0 if score is None else max(1, int(score + 0.5))


class Catalogue:
    """`yardsticks` maps each version to a name that it shares with those that rate alike.

    `rate` is the model's own way from passages to stars, by which merged topics are rated. With
    `has_scores` false, as in the paper's method, only a rating's whole stars are on the scale.
    """

    def __init__(
        self,
        version: str | None = None,
        topics: Sequence[Topic] = (),
        yardsticks: Mapping[str, str] | None = None,
        subtopics: Sequence[Subtopic] = (),
        *,
        rate: Rate | None = None,
        has_scores: bool = True,
    ) -> None:
        self.version = version
        self.topics = topics
        self.subtopics = subtopics
        self.has_scores = has_scores
        self._yardsticks = yardsticks or {}
        self._rate = rate
        self._topics_as = reported_ids(topics)
        self._subtopics_as = reported_ids(subtopics)
        self._subtopics_shown = as_shown(subtopics, self._topics_as)
        self.reported_as = self._topics_as | self._subtopics_as
        self.subjects = {
            topic.id: Subject(topic.id, topic.name, position % _COLOURS)
            for position, topic in enumerate(topics)
            if self._topics_as.get(topic.id) == topic.id
        }
        colours = {topic: subject.colour for topic, subject in self.subjects.items()}
        self.subtopic_subjects = {
            key: Subject(key, s["name"], colours.get(s["topic"] or ""), s["kind"], s["topic"])
            for key, s in self._subtopics_shown.items()
            if self._subtopics_as.get(key) == key
        }

    @classmethod
    def of(cls, model: Model) -> Self:
        """For events that this very model rated, so that none is left to merge."""
        has_scores = model.method != "paper"
        return cls(model.version, model.topics, None, model.subtopics, has_scores=has_scores)

    @property
    def names(self) -> dict[str, str]:
        return {topic: subject.name for topic, subject in self.subjects.items()}

    def subject(self, topic: str | None) -> Subject:
        if topic is None:
            return OVERALL
        if topic not in self._topics_as:
            raise NotFound(f"The active model shows no topic {topic!r}.", field="topic")
        return self.subjects[self._topics_as[topic]]

    def subtopic(self, subtopic: str) -> Subject:
        if subtopic not in self._subtopics_as:
            raise NotFound(f"The active model shows no subtopic {subtopic!r}.", field="subtopic")
        return self.subtopic_subjects[self._subtopics_as[subtopic]]

    def members(self, theme: str) -> list[str]:
        """The topics or subtopics that are reported as this one, itself among them."""
        return [member for member, reported in self.reported_as.items() if reported == theme]

    def yardstick(self, version: str) -> str:
        return self._yardsticks.get(version, version)

    def present(self, event: Rated) -> Rated:
        """The event under today's names, merges and hiding."""
        themes: defaultdict[str, list[Rating]] = defaultdict(list)
        for rating in event["ratings"]:
            if rating["topic"] in self._topics_as:
                themes[self._topics_as[rating["topic"]]].append(rating)
        subtopics = _reported([each["id"] for each in event["subtopics"]], self._subtopics_as)
        shown: Rated = {
            **event,
            "subtopics": [self._subtopics_shown[subtopic] for subtopic in subtopics],
            "passages": list(map(self._shown, event["passages"])),
        }
        shown["ratings"] = [self._merged(theme, parts, shown) for theme, parts in themes.items()]
        return shown

    def _shown(self, passage: RatedPassage) -> RatedPassage:
        """Of merged topics the first speaks for all, as it does when the reader merges them."""
        opinions: dict[str, TopicOpinion] = {}
        for opinion in passage["opinions"]:
            if theme := self._topics_as.get(opinion["topic"]):
                opinions.setdefault(theme, {**opinion, "topic": theme})
        return {
            **passage,
            "topics": _reported(passage["topics"], self._topics_as),
            "opinions": list(opinions.values()),
            "subtopics": _reported(passage["subtopics"], self._subtopics_as),
        }

    def _merged(self, theme: str, parts: Sequence[Rating], event: Rated) -> Rating:
        """Rate a theme as rating the review again would, unless a person has corrected it."""
        rating: Rating = {**parts[0], "topic": theme, "name": self.subjects[theme].name}
        if len(parts) == 1:
            return rating
        if self._rate and not event["corrected"]:
            read: list[ReadPassage] = [
                {**passage, "sentence": 0, "words": "", "unsure": False}
                for passage in event["passages"]
            ]
            for found in self._rate(read).topics:
                if found.topic == theme:
                    rating["stars"], rating["score"] = found.stars, found.score
                    rating["mentions"], rating["mixed"] = found.mentions, found.mixed
                    return rating
        stars, score = [part["stars"] for part in parts], fmean(part["score"] for part in parts)
        disagree = min(stars) <= COMPLAINT_STARS and max(stars) >= PRAISE_STARS
        rating["stars"], rating["score"] = whole_stars(score), score
        rating["mentions"] = sum(part["mentions"] for part in parts)
        rating["mixed"] = disagree or any(part["mixed"] for part in parts)
        return rating


def _reported(ids: Sequence[str], reported_as: Mapping[str, str]) -> list[str]:
    return list(dict.fromkeys(reported_as[each] for each in ids if each in reported_as))
