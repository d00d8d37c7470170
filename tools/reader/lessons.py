"""Batches for the small network: sentences of one length, each with topics of its own."""

import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from tools.reader.batches import Labels, Words
from tools.reader.labelled import Line
from tools.reader.plan import Lesson, Plan
from tools.reader.teach import SHARD, WORDINGS

PIECES_A_BATCH = 1_200
MOST_TOPICS = 16
SEED_PIECES = 12
STRANGE_TOPICS = 0.1
OPEN_LICENCES = (
    "written/",
    "MIT",
    "Apache",
    "CC BY",
    "mams",
    "oposum",
    "dmaste",
    "albany",
    "youtube",
)


@dataclass
class Batch:
    """Sentences, the teacher's view of their originals, and topics."""

    ids: Tensor
    match: Tensor
    topics: Tensor
    taught_states: Tensor
    taught_match: Tensor
    taught_real: Tensor
    same_text: Tensor
    labels: Labels


class Lessons:
    """A translation, a misspelling or a run-on is taught from the states of its originals."""

    def __init__(self, work: Path, plan: Plan, words: Words, open_only: bool) -> None:
        self._words = words
        folder = work / "lessons"
        shards = sorted(folder.glob("states-*"))
        starts = [int(path.name.removeprefix("states-")) for path in shards]
        lessons = [lesson for start in starts for lesson in plan.lessons[start : start + SHARD]]
        originals = [words.pieces.of(lesson.line.text) for lesson in lessons]
        states = list(
            torch.cat([torch.load(path) for path in shards]).split(list(map(len, originals)))
        )
        taught, rng = len(lessons), random.Random(0)
        for first, second in _pairs(lessons, rng):
            lessons.append(_run_together(lessons[first], lessons[second], rng))
            originals.append(originals[first][:-1] + originals[second][1:])
            states.append(torch.cat([states[first][:-1], states[second][1:]]))
        self._states = torch.cat(states)
        self._ids = torch.tensor([piece for ids in originals for piece in ids])
        self._lengths = torch.tensor([len(ids) for ids in originals])
        self._starts = self._lengths.cumsum(0) - self._lengths

        worded = torch.load(folder / "topics")
        self._vectors = worded["vectors"]
        self._seeds = torch.tensor([(ids * SEED_PIECES)[:SEED_PIECES] for ids in worded["seeds"]])
        counts = torch.tensor([len(topics) for topics in plan.topics])
        domains = torch.tensor([lesson.domain for lesson in lessons])
        self._first_topic, self._topic_count = (counts.cumsum(0) - counts)[domains], counts[domains]
        self._starred = torch.tensor([lesson.starred for lesson in lessons])
        self._overall = torch.tensor([lesson.line.overall[0] for lesson in lessons])
        stars = np.zeros((len(lessons), MOST_TOPICS), np.int64)
        by_length = defaultdict(list)
        for n, (lesson, ids) in enumerate(zip(lessons, originals, strict=True)):
            if lesson.starred:
                for column, topic in enumerate(list(plan.topics[lesson.domain])[:MOST_TOPICS]):
                    stars[n, column] = lesson.line.stars.get(topic, (0,))[0]
            if not open_only or any(mark in lesson.source for mark in OPEN_LICENCES):
                own = ids[1:-1] if n < taught else words.pieces.bare([lesson.line.text])[0]
                by_length[len(own)] += [(n, n < taught, *own)] * (2 if lesson.starred else 1)
                for variant in words.pieces.bare(_variants(lesson, rng)):
                    by_length[len(variant)].append((n, False, *variant))
        self._stars = torch.from_numpy(stars)
        self._by_length = [torch.tensor(rows) for rows in by_length.values()]
        self._sizes = [min(128, PIECES_A_BATCH // (rows.shape[1] - 2)) for rows in self._by_length]
        self._chances = torch.tensor(
            [len(rows) / size for rows, size in zip(self._by_length, self._sizes, strict=True)]
        )

    def draw(self) -> Batch:
        """Make a random batch."""
        group = int(torch.multinomial(self._chances, 1))
        rows = self._by_length[group][
            torch.randint(len(self._by_length[group]), (self._sizes[group],))
        ]
        lessons, ids = rows[:, 0], rows[:, 2:]
        columns, own = self._columns(lessons)
        strangers = torch.randint(len(self._vectors) // WORDINGS, columns.shape)
        topics = torch.where(own, self._first_topic[lessons, None] + columns, strangers)
        worded = topics * WORDINGS + torch.randint(WORDINGS, topics.shape)

        places = torch.arange(int(self._lengths[lessons].max()))
        real = places < self._lengths[lessons, None]
        taught = self._starts[lessons, None] + places * real
        directions = self._words.directions
        seeds = torch.embedding(directions, self._seeds[worded].flatten(1))
        pieces = torch.embedding(directions, torch.cat([ids, self._ids[taught]], dim=1))
        match = (seeds @ pieces.transpose(1, 2)).unflatten(1, (-1, SEED_PIECES)).amax(2)
        own_match, taught_match = match.split([ids.shape[1], len(places)], dim=2)
        states = torch.embedding(self._states, taught).float()
        labels = self._labels(lessons, columns, own)
        return Batch(
            ids,
            own_match,
            self._vectors[worded],
            states,
            taught_match,
            real,
            rows[:, 1].bool(),
            labels,
        )

    def _columns(self, lessons: Tensor) -> tuple[Tensor, Tensor]:
        """Choose among the topics of each sentence, and say which are to be used as they are."""
        lacking = torch.arange(MOST_TOPICS) >= self._topic_count[lessons, None]
        count = int(torch.randint(1, 14, ()))
        columns = (torch.rand(lacking.shape) + lacking).argsort(1)[:, :count]
        return columns, ~lacking.gather(1, columns) & (torch.rand(columns.shape) > STRANGE_TOPICS)

    def _labels(self, lessons: Tensor, columns: Tensor, own: Tensor) -> Labels:
        starred = self._starred[lessons, None]
        stars = self._stars[lessons].gather(1, columns) * own
        return Labels(
            present=stars > 0,
            known=own & starred,
            stars=(stars[..., None] == torch.arange(1, 6)) | (stars[..., None] == 0),
            overall=(self._overall[lessons, None] == torch.arange(6)) | ~starred,
            request=torch.full((len(lessons),), -1.0),
        )


def _variants(lesson: Lesson, rng: random.Random) -> list[str]:
    text = lesson.line.text
    if lesson.starred and len(text) > 12:
        at = rng.randrange(1, len(text) - 2)
        slip = rng.choice([text[at + 1], text[at] * 2 + text[at + 1], text[at + 1] + text[at]])
        return [text[:at] + slip + text[at + 2 :], *lesson.line.translations.values()]
    return list(lesson.line.translations.values())


def _pairs(lessons: list[Lesson], rng: random.Random) -> list[tuple[int, int]]:
    """Pair short lines of one domain, to teach reading several opinions in one sentence."""
    by_domain = defaultdict(list)
    for n, lesson in enumerate(lessons):
        if lesson.starred and len(lesson.line.text.encode()) < 100:
            by_domain[lesson.domain].append(n)
    return [(n, rng.choice(group)) for group in by_domain.values() for n in group for _ in range(2)]


def _run_together(first: Lesson, second: Lesson, rng: random.Random) -> Lesson:
    def join(one: str, other: str) -> str:
        return one.rstrip(".。!") + rng.choice([", ", ", ", ",", " "]) + other

    ours, theirs = first.line.translations, second.line.translations
    shared = sorted(ours.keys() & theirs.keys())
    translations = {
        code: join(ours[code], theirs[code]) for code in rng.sample(shared, len(shared) // 4)
    }
    line = Line(join(first.line.text, second.line.text), {}, translations=translations)
    return Lesson(line, first.domain, first.source)
