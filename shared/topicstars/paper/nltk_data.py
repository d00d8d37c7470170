"""The parts of NLTK that need its data files, each loaded once."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from nltk.corpus import stopwords
from nltk.tag.perceptron import PerceptronTagger
from nltk.tokenize.punkt import PunktTokenizer

from topicstars.errors import MissingResource


@cache
def sentence_splitter() -> Any:
    with _explained():
        return PunktTokenizer("english")


@cache
def tagger() -> Any:
    with _explained():
        return PerceptronTagger()


@cache
def stop_words() -> frozenset[str]:
    with _explained():
        return frozenset(stopwords.words("english"))


def require() -> None:
    """Raises MissingResource now, so that missing data is never blamed on a review."""
    sentence_splitter()
    tagger()
    stop_words()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except LookupError:
        raise MissingResource(
            "the paper's method needs NLTK's data: run `python -m nltk.downloader punkt_tab "
            "averaged_perceptron_tagger_eng stopwords`, or set NLTK_DATA to a folder that has them"
        ) from None
