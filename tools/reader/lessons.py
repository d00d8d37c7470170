"""Batches for the small network: sentences of one length, each with topics of its own."""

import random
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from tools.reader.batches import Labels, Words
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
    """A translation or a misspelling is taught what the large network made of its original."""

    def __init__(self, work: Path, plan: Plan, words: Words, open_only: bool) -> None:
        self._words = words
        folder = work / "lessons"
        shards = sorted(folder.glob("states-*"))
        starts = [int(path.name.removeprefix("states-")) for path in shards]
        lessons = [lesson for start in starts for lesson in plan.lessons[start : start + SHARD]]
        self._states = torch.cat([torch.load(path) for path in shards])
        originals = [words.pieces.of(lesson.line.text) for lesson in lessons]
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
        by_length, rng = defaultdict(list), random.Random(0)
        for n, (lesson, ids) in enumerate(zip(lessons, originals, strict=True)):
            if lesson.starred:
                for column, topic in enumerate(list(plan.topics[lesson.domain])[:MOST_TOPICS]):
                    stars[n, column] = lesson.line.stars.get(topic, (0,))[0]
            if not open_only or any(mark in lesson.source for mark in OPEN_LICENCES):
                by_length[len(ids) - 2] += [(n, True, *ids[1:-1])] * (2 if lesson.starred else 1)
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
