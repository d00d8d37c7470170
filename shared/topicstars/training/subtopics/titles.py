"""Tells a ticket's title ("no hot water") from a vague phrase ("please fix") or a fragment."""

from pathlib import Path
from typing import Final

import numpy as np
from scipy.special import softmax

from topicstars.events import Kind
from topicstars.reading.gist import unit
from topicstars.reading.matching import KINDS
from topicstars.reading.networks import shipped
from topicstars.reading.pieces import Floats
from topicstars.reading.reader import Reader
from topicstars.training.classifier import logits_of
from topicstars.training.subtopics.phrases import Phrases

CLASSIFIER: Final = Path(__file__).with_name("titles.safetensors")
CLASSES: Final = ("title", "subject", "vague", "fragment")


def features(texts: list[str], edges: Floats, kind: Kind) -> Floats:
    """Describe phrases by their meaning, by how they start and end, and by their tone."""
    networks = shipped()
    pieces = networks.pieces.bare(texts)
    gists = networks.gists.of(pieces)
    chances = Reader(networks, [["quality"]]).skim(texts)
    complaint, praise = chances.overall[:, 1:3].sum(axis=1), chances.overall[:, 4:].sum(axis=1)
    fitting = (complaint, praise, chances.request)[KINDS.index(kind)]
    sizes = np.linalg.norm(gists, axis=1), list(map(len, pieces)), [t.count(" ") for t in texts]
    ends = [networks.pieces.levels(np.array([ids[end] for ids in pieces])) for end in (0, -1)]
    columns = [
        *(4 * unit(gists), 4 * unit(chances.vector), *(2 * unit(end) for end in ends)),
        *(2 * edges, np.log(edges) / 2, np.log1p(sizes).T - (5, 1, 1)),
        *(2 * fitting, np.log(fitting + 0.01) / 2, 2 * chances.overall[:, 0], chances.request),
        np.tile(np.array(KINDS) == kind, (len(texts), 1)),
    ]
    return np.column_stack(columns).astype(np.float32)


def classify(phrases: Phrases, kind: Kind) -> Floats:
    """Give each phrase's chance of being in each of CLASSES."""
    logits = logits_of(CLASSIFIER, features(phrases.texts, phrases.edges, kind))
    chances: Floats = softmax(logits, axis=1)
    return chances
