"""Has two public sentiment models label passages of review text."""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import Final

import orjson
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from tools.sentiment.corpora import Corpora
from topicstars.text.passages import split_passages

TEACHERS: Final = {
    "stars": (
        "nlptown/bert-base-multilingual-uncased-sentiment",
        "8f6f4e3a8f70be4b65d3a4a8762b6d781cda240d",
    ),
    "polarity": (
        "distilbert/distilbert-base-uncased-finetuned-sst-2-english",
        "714eb0fa89d2f80546fda750413ed43d93601a13",
    ),
}
_PASSAGES: Final = {
    "products": 16_000,
    "hotels": 15_000,
    "restaurants": 6_000,
    "rentals": 3_000,
    "groceries": 3_000,
    "beauty": 2_000,
}
_LONGEST: Final = 150
_CHUNK: Final = 2_000
_BATCH: Final = 48


def label_passages(corpora: Corpora, labels: Path) -> None:
    """Append to `labels` the passages that it lacks, so that a stopped run can go on."""
    labels.touch()
    done = {orjson.loads(line)["text"] for line in labels.read_bytes().splitlines()}
    wanted = [passage for passage in _choose(corpora) if passage["text"] not in done]
    teachers = {name: _Teacher(*source) for name, source in TEACHERS.items()}
    for first in range(0, len(wanted), _CHUNK):
        chunk = wanted[first : first + _CHUNK]
        answers = {name: ask([p["text"] for p in chunk]) for name, ask in teachers.items()}
        with labels.open("ab") as out:
            for row, passage in enumerate(chunk):
                labelled = passage | {name: answer[row] for name, answer in answers.items()}
                out.write(orjson.dumps(labelled, option=orjson.OPT_APPEND_NEWLINE))


def _choose(corpora: Corpora) -> list[dict]:
    chance = random.Random(0)
    chosen = []
    for domain, documents in corpora.domains().items():
        found: dict[str, dict] = {}
        for text, stars in chance.sample(documents, len(documents)):
            pieces = [text[p["start"] : p["end"]] for p in split_passages(text)]
            for piece in chance.sample(pieces, min(len(pieces), 3)):
                if len(piece) <= _LONGEST:
                    found[piece.lower()] = {"text": piece, "domain": domain, "review_stars": stars}
            if len(found) >= _PASSAGES[domain]:
                break
        chosen += found.values()
    return chance.sample(chosen, len(chosen))


class _Teacher:
    def __init__(self, name: str, revision: str) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
        model = AutoModelForSequenceClassification.from_pretrained(name, revision=revision).eval()
        # Eight-bit weights label twice as fast on a CPU.
        quantisation = {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
        self._model = torch.ao.quantization.quantize_dynamic(model, quantisation)

    def __call__(self, texts: list[str]) -> list[list[float]]:
        lengths = [len(ids) for ids in self._tokenizer(texts)["input_ids"]]
        order = sorted(range(len(texts)), key=lengths.__getitem__)
        answers = dict(zip(order, self._answer([texts[row] for row in order]), strict=True))
        return [answers[row] for row in range(len(texts))]

    def _answer(self, texts: list[str]) -> Iterator[list[float]]:
        for first in range(0, len(texts), _BATCH):
            batch = self._tokenizer(
                texts[first : first + _BATCH], padding=True, return_tensors="pt"
            )
            with torch.inference_mode():
                yield from self._model(**batch).logits.softmax(-1).tolist()
