"""Records what a model version gives, so that a test can hold every release to it.

python -m tools.golden
"""

from dataclasses import replace
from pathlib import Path
from typing import Any, Final

import click
import orjson

from topicstars import Model, rate, train
from topicstars.files.read.reader import open_reviews
from topicstars.files.read.source import SAMPLE, Source

GOLDEN: Final = Path(__file__).parents[1] / "tests" / "library" / "golden.json"

_TOPICS: Final = {
    "location": ["location", "walk", "station"],
    "cleanliness": ["clean", "dirty", "smell"],
    "host": ["host", "staff", "reply"],
    "room": ["room", "bed", "-parking"],
}
_ODD_TEXTS: Final = (
    "Great location\xa0but\xa0a filthy bathroom.",
    "I wouldn&#39;t recommend this host",
    "Pros:\n- location\n- host\nCons:\n- dirty sheets",
    "Location: 5 | Cleanliness: 1",
    "Lovely host.<br/>The bed\nwas broken. Read more",
    "(Translated by Google) Very dirty (Original) Muy sucio",
    "The room? Tiny.",
    "Всё плохо",
    "位置很好，但是房间很脏。",
    "Not applicable",
    "We arrived on Friday.",
)
# Processors round the networks' arithmetic differently, by much less than this.
_MARGIN: Final = 0.06
TOLERANCE: Final = 0.12


def golden_model() -> Model:
    """Make a model whose version depends on nothing that a processor works out."""
    return train([], _TOPICS)


def result(text: str, model: Model) -> dict[str, Any]:
    """Give the parts of a text's event that the model decides, and what the networks were given."""
    [event] = rate([text], model)
    words = [passage["words"] for passage in model.engine.clean(text).passages]
    passages = [
        [p["start"], p["end"], sorted(p["topics"]), p["sentiment"]] for p in event["passages"]
    ]
    scores = sorted([rating["topic"], rating["score"]] for rating in event["ratings"])
    return {
        "text": text,
        "result": [event["status"], event["language"], event["overall"], scores, passages, words],
    }


@click.command()
def main() -> None:
    model = golden_model()
    if GOLDEN.exists() and orjson.loads(GOLDEN.read_bytes())["version"] == model.version:
        raise click.ClickException("this version is recorded: change READER or CLEANING first")
    with open_reviews(Source(SAMPLE)) as sample:
        texts = [*_ODD_TEXTS, *(review["text"] for review in list(sample.reviews())[:80])]
    shifted = [
        replace(
            model,
            data={
                **model.data,
                **{key: model.data[key] + by for key in ("judged_from", "unsure_from")},
            },
        )
        for by in (-_MARGIN, _MARGIN)
    ]
    # A text that lies on a threshold could fall either way on another processor.
    cases = [
        case
        for text in texts
        if all((case := result(text, model)) == result(text, other) for other in shifted)
    ]
    lines = b",\n".join(map(orjson.dumps, cases))
    GOLDEN.write_bytes(b'{"version":"%b","cases":[\n%b\n]}\n' % (model.version.encode(), lines))
    click.echo(f"recorded {len(cases)} of {len(texts)} texts")


if __name__ == "__main__":
    main()
