"""Eq. 1 and 2, worked out once for every word, so that a model needs no vectors afterwards."""

import sys
import zlib
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, Final

import numpy as np
from gensim import downloader
from gensim.models import KeyedVectors
from numpy.typing import NDArray

from topicstars.errors import MissingResource

# The paper does not list its seed words.
POSITIVE_SEEDS: Final = ("good", "great", "excellent", "nice", "wonderful", "perfect", "love")
NEGATIVE_SEEDS: Final = ("bad", "poor", "terrible", "awful", "horrible", "nasty", "hate")

GOOGLE_NEWS: Final = "word2vec-google-news-300"
# A file lists its commonest words first. All 3 million of Google's would take 3.6 GB.
_WORDS_READ: Final = 200_000
_TEXT_SUFFIXES: Final = frozenset({".txt", ".vec"})


def load_vectors(path: Path | None) -> Any:
    """Raises MissingResource."""
    path = path or _download()
    try:
        return KeyedVectors.load_word2vec_format(
            str(path),
            binary=_TEXT_SUFFIXES.isdisjoint(path.suffixes),
            limit=_WORDS_READ,
            unicode_errors="replace",
        )
    except (OSError, ValueError, EOFError, zlib.error) as error:
        raise MissingResource(
            f"{path} cannot be read as word2vec vectors ({type(error).__name__}); "
            "a file in the text format must be named .txt or .vec"
        ) from None


def word_scores(vectors: Any, positive: Sequence[str], negative: Sequence[str]) -> dict[str, float]:
    """Eq. 1 for each lower-case word. Raises MissingResource if a seed word has no vector."""
    if missing := [seed for seed in (*positive, *negative) if seed not in vectors]:
        raise MissingResource(
            f"the word vectors lack the seed word {missing[0]!r}: choose others with "
            "--positive-seeds and --negative-seeds"
        )
    words = [word for word in vectors.index_to_key if word.isalpha() and word.islower()]
    table = vectors[words]
    positive_seed, negative_seed = map(vectors.get_mean_vector, (positive, negative))
    scores = similarity(table, positive_seed) - similarity(table, negative_seed)
    return dict(zip(words, scores.tolist(), strict=True))


def similarity(table: NDArray[np.float32], seed: NDArray[np.float32]) -> NDArray[np.float32]:
    """Eq. 2, the cosine, of each row with `seed`."""
    lengths = np.linalg.norm(table, axis=1) * np.linalg.norm(seed)
    cosines: NDArray[np.float32] = table @ seed / np.where(lengths > 0, lengths, 1)
    return cosines


def _download() -> Path:
    try:
        with redirect_stdout(sys.stderr):
            return Path(downloader.load(GOOGLE_NEWS, return_path=True))
    except (OSError, ValueError):
        raise MissingResource(
            "the paper's method needs word vectors, and gensim could not download them: run "
            f"`python -m gensim.downloader --download {GOOGLE_NEWS}` (1.7 GB) when online, or name "
            "a word2vec file with --vectors or TOPICSTARS_VECTORS"
        ) from None
