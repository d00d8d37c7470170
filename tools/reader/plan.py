"""The text that the small network learns from."""

import pickle
import random
from dataclasses import dataclass
from pathlib import Path

from tools.reader import labelled, texts
from tools.reader.labelled import Domain, Line

# For each unlabelled source: the most sentences to take, and words in the names of domains like it.
SOURCES = {
    "netflix": (20_000, ("netflix", "app", "streaming")),
    "youtube": (4_000, ("youtube", "app")),
    "beauty": (6_000, ("beauty", "skincare", "perfume")),
    "groceries": (9_000, ("grocer",)),
    "restaurants": (30_000, ("restaurant", "diners", "bistros")),
    "albany": (20_000, ("albany", "flats", "rentals")),
    "hotels": (60_000, ("hotel",)),
}


@dataclass
class Lesson:
    """A line, the domain whose topics suit it, and whether its labels are for those topics."""

    line: Line
    domain: int
    source: str
    starred: bool = False


@dataclass
class Plan:
    """The lessons, most useful first, and the topics of each domain."""

    lessons: list[Lesson]
    topics: list[dict[str, list[str]]]


def open_plan(data: Path, work: Path) -> Plan:
    """Read the plan, or make it. It is stored, since the lessons' files follow its order."""
    if not (path := work / "plan.pickle").exists():
        path.write_bytes(pickle.dumps(_plan(data)))
    return pickle.loads(path.read_bytes())


def _plan(data: Path) -> Plan:
    rng = random.Random(0)
    loaded = labelled.load(data)
    every = [domain for domain in loaded if domain.name not in labelled.HELD_OUT]
    domains = [domain for domain in every if domain.topics]
    first, rest = [], []
    for domain in every:
        starred = not domain.name.startswith("research/")
        suited = (
            [domains.index(domain)]
            if domain.topics
            else _like(domains, ("public/", "product", "dmaste"))
        )
        for line in domain.lines:
            lesson = Lesson(line, rng.choice(suited), f"{domain.name} {domain.source}", starred)
            (first if starred or line.translations else rest).append(lesson)
    held = {line.text for domain in loaded for line in domain.lines}
    for source, (most, names) in SOURCES.items():
        found = {
            s
            for review in texts.reviews(data, source)
            for s in texts.sentences(review)
            if 3 < len(s) < 300
        }
        chosen = rng.sample(sorted(found - held), min(most, len(found - held)))
        suited = _like(domains, names)
        rest += [Lesson(Line(text, {}), rng.choice(suited), source) for text in chosen]
    rng.shuffle(first)
    # The commonest sources come last, where a short run drops them.
    rest.sort(key=lambda lesson: rng.random() * max(30_000, SOURCES.get(lesson.source, (0,))[0]))
    return Plan(first + rest, [domain.topics for domain in domains])


def _like(domains: list[Domain], names: tuple[str, ...]) -> list[int]:
    return [n for n, domain in enumerate(domains) if any(name in domain.name for name in names)]
