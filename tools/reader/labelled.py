"""The labelled sentences, by domain. data/README.md gives the formats."""

import gzip
from dataclasses import dataclass, field
from pathlib import Path

import orjson

from tools.reader import texts

OURS = Path(__file__).parent / "data"
ANY_STARS = (1, 2, 3, 4, 5)
STARS_OF_POLARITY = {"positive": (4, 5), "negative": (1, 2), "neutral": (3,), None: ANY_STARS}
HELD_OUT = {
    *(
        "public/en-smart-speakers",
        "public/en-theme-park",
        "public/en-law-firm",
        "public/en-fashion",
    ),
    *("written/de-doctors", "written/ru-taxi-apps", "written/es-shoes", "written/ja-inns"),
    *("written/zh-mobile-games", "written/nl-e-bikes", "written/fr-mobile-operators"),
    *("written/ko-cosmetics", "written/tr-resorts", "written/pt-smartphones"),
}


@dataclass
class Line:
    """A text and its labels. Stars are the values that a label allows; overall 0 judges nothing."""

    text: str
    stars: dict[str, tuple[int, ...]]
    overall: tuple[int, ...] = (0, *ANY_STARS)
    request: bool | None = None
    unknown: frozenset[str] = frozenset()
    translations: dict[str, str] = field(default_factory=dict)


@dataclass
class Domain:
    """Lines that share a set of topics, each an id and its seeds."""

    name: str
    topics: dict[str, list[str]]
    lines: list[Line]
    source: str = ""


def load(data: Path) -> list[Domain]:
    """Read every domain. A research sentence that the project has labelled anew appears once."""
    research = [_research(path) for path in sorted(data.glob("labelled/research/*.json.gz"))]
    originals = {
        texts.fingerprint(text): Line(texts.squeeze(text), {})
        for source in ("albany", "netflix", "youtube", "hotels", "restaurants")
        for review in texts.reviews(data, source)
        for text in (review, *texts.sentences(review))
    }
    originals |= {texts.fingerprint(line.text): line for each in research for line in each.lines}
    relabelled = [read_starred(path) for path in sorted(OURS.glob("labels/*.txt"))]
    done = {line.text for domain in relabelled for line in domain.lines}
    for domain in relabelled:
        for line in domain.lines:
            line.text, line.translations = (
                originals[line.text].text,
                originals[line.text].translations,
            )
    for domain in research:
        domain.lines = [line for line in domain.lines if texts.fingerprint(line.text) not in done]
    starred = [*sorted(OURS.glob("written/*.txt")), *sorted(data.glob("labelled/public/*.txt"))]
    return [each for each in (*map(read_starred, starred), *relabelled, *research) if each.lines]


def read(path: Path) -> Domain:
    """Read one file of either format."""
    return read_starred(path) if path.suffix == ".txt" else _research(path)


def read_starred(path: Path) -> Domain:
    """Read a file of lines with stars."""
    head, body = path.read_text(encoding="utf-8").split("\n---\n", 1)
    domain = Domain(f"{path.parent.name}/{path.stem}", {}, [])
    for row in head.splitlines():
        key, _, value = row.partition(": ")
        if key.startswith("topic "):
            domain.topics[key.removeprefix("topic ")] = value.split(", ")
        elif key == "# source":
            domain.source = value
    for row in filter(None, body.splitlines()):
        labels, _, text = row.partition(" | ")
        overall, *marks = labels.split()
        stars = {mark[:-2]: (int(mark[-1]),) for mark in marks if mark[:-2] in domain.topics}
        domain.lines.append(Line(text, stars, (int(overall),), "+request" in marks))
    return domain


def _research(path: Path) -> Domain:
    content = orjson.loads(gzip.decompress(path.read_bytes()))
    domain = Domain(f"research/{path.name.removesuffix('.json.gz')}", content["topics"] or {}, [])
    for sentence in content["sentences"]:
        opinions, translations = sentence["opinions"], sentence.get("texts", {})
        # In MAMS, neutral may mean either middling or merely named.
        unknown = {t for t, side in opinions.items() if side == "neutral" and "mams" in path.name}
        stars = {t: STARS_OF_POLARITY[side] for t, side in opinions.items() if t not in unknown}
        line = Line(sentence.get("text") or translations["en"], stars, unknown=frozenset(unknown))
        line.translations = {code: text for code, text in translations.items() if code != "en"}
        if len(sides := set(stars.values())) == 1 and ANY_STARS not in sides:
            line.overall = (*sides.pop(), 3)
        domain.lines.append(line)
    return domain
