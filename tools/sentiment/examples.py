"""Turns each source of supervision into examples for the sentiment network."""

import math
import random
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Final, NamedTuple

import orjson
import yaml

from tools.sentiment.corpora import Corpora
from topicstars.default.sentiment import MILDEST
from topicstars.paper.words import normalise
from topicstars.text.passages import split_passages

_NEGATION: Final = {"not", "no", "never", "nothing", "without", "too", "only", "should"}
_PLAIN_STATEMENT: Final = re.compile(r"((?:\w+ ){1,3}(?:is|was|are|were)) ((?:very )?(\w+))")
_FILLS_A_PHRASE: Final = 30
_FILLS_A_FRAME: Final = 3
_USES_OF_A_STATEMENT: Final = 8


class Example(NamedTuple):
    """Targets run from 0 to 1, and are NaN where the source does not say."""

    words: str
    positive: float = math.nan
    strong: float = math.nan
    opinion: float = math.nan
    review_stars: int = 0


def from_teachers(labels: Path, lexicon: dict[str, int]) -> Iterator[Example]:
    for label in map(orjson.loads, labels.read_bytes().splitlines()):
        if words := normalise(label["text"]):
            example = _weigh_teachers(words, label, lexicon)
            yield example
            yield from _negated(example, lexicon)


def from_review_stars(corpora: Corpora) -> Iterator[Example]:
    for documents in corpora.domains().values():
        for text, stars in documents:
            if stars:
                for passage in split_passages(text):
                    yield Example(passage["words"], review_stars=round(stars))


def from_pros_and_cons(corpora: Corpora, lexicon: dict[str, int]) -> Iterator[Example]:
    seen = set()
    for text, is_pro in corpora.pros_and_cons():
        # "None so far" in the cons box is praise, and a "but" changes sides.
        if re.search(r"\b(none|nothing|but|n/a|any|yet|so far|think of|cons?)\b", text.lower()):
            continue
        for item in re.split(r"[,;.] ", text):
            words = normalise(item)
            # A bare "battery life" judges only through the box that it was typed into.
            telling = len(words) > 3 or any(w in lexicon or w in _NEGATION for w in words)
            if telling and (key := (" ".join(words), is_pro)) not in seen:
                seen.add(key)
                yield Example(key[0], positive=0.97 if is_pro else 0.03, opinion=0.95)


def from_lexicon(lexicon: dict[str, int], known: set[str]) -> Iterator[Example]:
    for word in sorted(lexicon.keys() & known):
        yield Example(word, positive=0.5 + 0.42 * lexicon[word], opinion=0.85)


def made_up(seed: int) -> Iterator[Example]:
    phrases = _read_yaml("phrases.yaml")
    slots = {name: _entries(entries) for name, entries in phrases["slots"].items()}
    chance = random.Random(seed)

    def fill(pattern: str) -> str:
        return " ".join(
            normalise(re.sub(r"{(\w+)}", lambda m: chance.choice(slots[m[1]]), pattern))
        )

    for frame in phrases["frames"]:
        for strength, grade in enumerate(frame["grades"], start=-2):
            if grade is not None:
                slots["adj"] = _entries(phrases["adjectives"][strength])
                for pattern in _entries(frame["text"]) * _FILLS_A_PHRASE:
                    yield _graded(fill(pattern), grade)
    for grade, patterns in phrases["graded"].items():
        for pattern in _entries(patterns):
            for _ in range(_FILLS_A_PHRASE if "{" in pattern else _FILLS_A_FRAME):
                yield _graded(fill(pattern), grade)
    slots["adj"] = _entries(phrases["adjectives"][-1]) + _entries(phrases["adjectives"][-2])
    for pattern in _entries(phrases["facts"]) * 2 * _FILLS_A_PHRASE:
        yield _fact(fill(pattern))


def from_statements() -> Iterator[Example]:
    for grades in _read_yaml("statements.yaml").values():
        for grade, statements in grades.items():
            for statement in _entries(statements) * _USES_OF_A_STATEMENT:
                words = " ".join(normalise(statement))
                yield _fact(words) if grade == "fact" else _graded(words, grade)


def _read_yaml(name: str) -> dict:
    return yaml.safe_load(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in text.split("|")]


def _fact(words: str) -> Example:
    return Example(words, positive=0.5, strong=0.0, opinion=0.0)


def _graded(words: str, grade: float) -> Example:
    size = abs(grade) / 2
    strong = max(size - MILDEST, 0) / (1 - MILDEST)
    return Example(words, 0.5 + math.copysign(min(size / MILDEST, 0.98), grade) / 2, strong, 1.0)


def _weigh_teachers(words: list[str], label: dict, lexicon: dict[str, int]) -> Example:
    one, two, three, four, five = label["stars"]
    by_stars = math.log((four + five + 0.3 * three) / (one + two + 0.7 * three))
    by_polarity = math.log((label["polarity"][1] + 1e-3) / (label["polarity"][0] + 1e-3))
    by_review = (label["review_stars"] or 3) - 3
    evidence = 0.7 * by_stars + 0.25 * by_polarity + 0.3 * by_review
    strong = five / (four + five + three) if evidence > 0 else one / (one + two + three)
    # Neither teacher has a neutral class. A fact shows as doubt, in words that carry no sentiment.
    loaded = any(word in lexicon or word in _NEGATION for word in words)
    opinion = (
        1.6 * abs(0.7 * by_stars + 0.12 * by_polarity)
        + 2.5 * loaded
        + 5 * max(three - 0.3, 0)
        - 2.8
    )
    return Example(" ".join(words), _sigmoid(evidence), min(1.25 * strong, 1), _sigmoid(opinion))


def _negated(example: Example, lexicon: dict[str, int]) -> Iterator[Example]:
    """Reviews seldom negate, so plain statements that the teachers are sure of get a "not"."""
    match = _PLAIN_STATEMENT.fullmatch(example.words)
    if match and lexicon.get(match[3], 0) * (example.positive - 0.5) > 0.4:
        yield _graded(f"{match[1]} not {match[2]}", -1.2 if example.positive > 0.5 else 0.6)


def _sigmoid(value: float) -> float:
    return 1 / (1 + math.exp(-value))
