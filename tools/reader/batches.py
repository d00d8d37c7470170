"""Batches of one domain's sentences, with its topics put as differently as users put them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from tools.reader.labelled import ANY_STARS, Domain, Line
from topicstars.reading.pieces import Pieces

SENTENCES = 24
COMMON_LANGUAGES = (
    "es",
    "nl",
    "ru",
    "zh",
    "ja",
    "de",
    "fr",
    "pt",
    "ko",
    "ar",
    "hi",
    "tr",
    "vi",
    "id",
)


@dataclass
class Topic:
    """A topic as one batch words it, and the domain's topics that it covers."""

    words: list[str]
    covers: list[str]


@dataclass
class Labels:
    """What a batch should give. A mask of stars holds the values that the label allows."""

    present: Tensor
    known: Tensor
    stars: Tensor
    overall: Tensor
    request: Tensor


class Words:
    """The word pieces and their table, as tensors."""

    def __init__(self, work: Path) -> None:
        self.pieces = Pieces(work)
        self.table = torch.from_numpy(self.pieces.vectors(torch.arange(len(self.pieces)).numpy()))
        self.directions = torch.nn.functional.normalize(self.table - self.table.mean(0), dim=-1)

    def match(self, padded: Tensor, topics: list[list[str]]) -> Tensor:
        """Give each piece's best cosine with a piece of each topic's words."""
        unique, inverse = padded.unique(return_inverse=True)
        directions = self.directions[unique]
        best = [
            (directions @ self.directions[self.pieces.of_seeds(words)].T).amax(1)
            for words in topics
        ]
        return torch.stack(best, dim=1)[inverse].mT


def padded(sentences: list[list[int]]) -> tuple[Tensor, Tensor]:
    """Pad sentences to one length, and say which pieces are real."""
    ids = pad_sequence([torch.tensor(each) for each in sentences], batch_first=True)
    return ids, torch.arange(ids.shape[1]) < torch.tensor([len(each) for each in sentences])[
        :, None
    ]


def endless(
    domains: list[Domain], rng: random.Random, share: tuple[int, int]
) -> Iterator[tuple[Domain, list[Line]]]:
    """Go through one worker's share of the lines in random batches, again and again."""
    worker, workers = share
    while True:
        batches = []
        for domain in domains:
            lines = domain.lines[worker::workers]
            rng.shuffle(lines)
            count = max(1, round(len(lines) / SENTENCES))
            batches += [(domain, lines[start::count]) for start in range(count) if lines]
        rng.shuffle(batches)
        yield from batches


def translated(line: Line, rng: random.Random) -> Line:
    """Put a parallel sentence in one of its other languages."""
    language = rng.choice([*line.translations, *COMMON_LANGUAGES])
    return replace(line, text=line.translations.get(language) or line.text)


def run_together(lines: list[Line], rng: random.Random) -> list[Line]:
    """Join a few lines in pairs, as in reviews that have no full stops."""
    joined, rest = [], list(lines)
    while rest:
        line = rest.pop()
        if rest and rng.random() < 0.15 and len(line.text) + len(rest[-1].text) < 200:
            line = _joined(line, rest.pop(), rng)
        elif rng.random() < 0.15:
            line = replace(
                line, text=line.text.rstrip(".。") if line.text[-1:] in ".。" else line.text + "."
            )
        joined.append(line)
    return joined


def _joined(first: Line, second: Line, rng: random.Random) -> Line:
    stars = first.stars | second.stars
    stars |= {t: _both(first.stars[t], second.stars[t]) for t in first.stars if t in second.stars}
    text = first.text.rstrip(".。") + rng.choice([", ", ", ", " ", ". "]) + second.text
    request = None if first.request is None else first.request or second.request
    return Line(
        text, stars, _both(first.overall, second.overall), request, first.unknown | second.unknown
    )


def _both(first: tuple[int, ...], second: tuple[int, ...]) -> tuple[int, ...]:
    """Give the stars that two opinions allow together."""
    if (0,) in (first, second):
        return max(first, second, key=any)
    both = {*first, *second}
    return (2, 3, 4) if len(both) < 5 and min(both) < 3 < max(both) else tuple(both)


def worded_topics(domain: Domain, lines: list[Line], rng: random.Random) -> list[Topic]:
    """Choose some of a domain's topics and some of their seeds, now and then merging two."""
    seeds = domain.topics or {term: [] for line in lines for term in line.stars}
    count = rng.choice([1, 2, 3, 4, 5, 5, 6, 6, 7, 7, 8, 8, 9, 10, 11, 12]) if domain.topics else 24
    groups = [[topic] for topic in rng.sample(list(seeds), min(count, len(seeds)))]
    if domain.topics and len(groups) > 3 and rng.random() < 0.15:
        groups[0] += groups.pop()
    return [
        Topic([word for t in group for word in wording(t, seeds[t], rng)], group)
        for group in groups
    ]


def wording(topic: str, seeds: list[str], rng: random.Random) -> list[str]:
    """Choose some of a topic's seeds, mostly after its name."""
    chosen = rng.sample(seeds, min(len(seeds), rng.choice([0, 1, 2, 3, 4, 5, 5, 5, 6, 8])))
    named = not chosen or rng.random() < 0.85
    return [topic.replace("_", " ")] * named + chosen


def labels_of(domain: Domain, lines: list[Line], topics: list[Topic]) -> Labels:
    """Put the lines' labels in tensors."""
    present, known, stars = [], [], []
    for line in lines:
        for topic in topics:
            given = [line.stars[each] for each in topic.covers if each in line.stars]
            allowed = _both(given[0], given[-1]) if given else ANY_STARS
            present.append(bool(given))
            # A domain with no topics labels each sentence's own terms, which teach stars alone.
            known.append(bool(domain.topics) and line.unknown.isdisjoint(topic.covers))
            stars.append([value in allowed for value in ANY_STARS])
    shape = len(lines), len(topics)
    return Labels(
        torch.tensor(present).view(shape),
        torch.tensor(known).view(shape),
        torch.tensor(stars).view(*shape, 5),
        torch.tensor([[value in line.overall for value in range(6)] for line in lines]),
        torch.tensor([-1.0 if line.request is None else float(line.request) for line in lines]),
    )
