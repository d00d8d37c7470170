"""The complaints, praise and requests of the data folder, by source, as training gathers them."""

import random
from pathlib import Path

from tools.reader import labelled, texts
from topicstars import stages, train
from topicstars.events import Kind
from topicstars.intake import parse_review
from topicstars.ordering import Arrival
from topicstars.training.subtopics.remarks import Remarks, gather

_MOST_REVIEWS = {"hotels": 2_500, "restaurants": 5_000, "albany": 27_355}
_LABELLED = {
    "apps": ("android-apps", "neobank-apps", "social-app", "pc-games", "smart-speakers"),
    "products": ("oposum", "dmaste", "memd-laptops", "memd-clothing", "public/en-electronics"),
    "translated-laptops": ("parallel-laptop",),
    "translated-restaurants": ("parallel-restaurant",),
}
_LANGUAGES = ("de", "es", "fr", "ja", "ru", "zh")
SOURCES = (*texts.TABLES, "hotels", "restaurants", "beauty", *_LABELLED)


def remarks_of(data: Path, source: str) -> dict[Kind, Remarks]:
    reviews = [
        parse_review({"review_id": n, "text": text}, Arrival(offset=n))
        for n, text in enumerate(_texts(data, source))
    ]
    cleaned = [event for event in stages.clean(reviews) if not event["status"]]
    return gather(cleaned, train([], {"quality": ["quality"]}))


def _texts(data: Path, source: str) -> list[str]:
    if source not in _LABELLED:
        every = texts.reviews(data, source)
        return random.Random(0).sample(every, min(len(every), _MOST_REVIEWS.get(source, 6_000)))
    paths = sorted(data.glob("labelled/[pr]*/*"))
    return [
        text
        for path in paths
        if any(name in str(path.relative_to(data)) for name in _LABELLED[source])
        for line in labelled.read(path).lines
        for text in (line.text, *filter(None, map(line.translations.get, _LANGUAGES)))
    ]
