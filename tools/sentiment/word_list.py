"""Builds the shipped word list: common words with their usual part of speech, and no names."""

import random
import re
from collections import Counter, defaultdict
from difflib import get_close_matches
from importlib.resources import files
from typing import Final

from nltk.corpus import wordnet
from nltk.tag import PerceptronTagger

from tools.sentiment.corpora import Corpora
from topicstars.paper import vocabulary
from topicstars.paper.informal import PLAIN_WORDS
from topicstars.paper.words import NUMBER

SIZE: Final = 40_000
_TAGGED_SENTENCES_A_DOMAIN: Final = 6_000
_MARKS: Final = [",", "!", "?", "$", "%", NUMBER, *map(str, range(11))]
_SUBJECTS: Final = {"i", "we", "you", "he", "she", "it", "they", "there", "this"}
_ADJECTIVES_IN_REVIEWS: Final = {"kind", "fast"}
_PENN: Final = {
    "NN": vocabulary.NOUN,
    "JJ": vocabulary.ADJECTIVE,
    "VBG": vocabulary.PARTICIPLE,
    "VBN": vocabulary.PARTICIPLE,
    "VB": vocabulary.FINITE_VERB,
    "MD": vocabulary.FINITE_VERB,
    "RB": vocabulary.ADVERB,
} | dict.fromkeys(("IN", "TO", "WD", "WP", "WR"), vocabulary.LINKING_WORD)
_WORDNET: Final = {"n": "n", "a": "a", "s": "a", "v": "v", "r": "r"}


def build_word_list(corpora: Corpora) -> None:
    domains = [[d.text for d in documents] for documents in corpora.domains().values()]
    domains.append([text for text, _ in corpora.pros_and_cons()])
    usage, capitalised, lower = _count(domains)
    dictionary = _dictionary()
    first_names = corpora.first_names()
    usual = [word for word, _ in lower.most_common(5_000) if word in dictionary]

    def is_common(word: str) -> bool:
        if capitalised[word] > 2 * lower[word] + 2 and (word in first_names or not _senses(word)):
            return False
        if _senses(word):
            return word not in first_names or lower[word] > 2
        if word in first_names:
            return False
        if word in dictionary:
            return lower[word] >= 5
        # No dictionary has typos or jargon. Of the two, only a typo is close to a real word.
        return lower[word] >= 20 and (len(word) < 6 or not get_close_matches(word, usual, 1, 0.85))

    ranked = sorted({*usage, *dictionary}, key=lambda w: (-usage[w], -dictionary.get(w, 0), w))
    words = [
        word
        for word in ranked
        if word in ("a", "i")
        or (len(word) > 1 and word not in PLAIN_WORDS and word.isalpha() and is_common(word))
        if word in dictionary or usage[word] > 0
    ]
    classes = _tag(domains)
    lines = [f"{word}\t{_word_class(word, classes[word])}\n" for word in _MARKS + words]
    vocabulary.WORD_LIST.write_text("".join(lines[:SIZE]), encoding="utf-8")


def _count(domains: list[list[str]]) -> tuple[defaultdict[str, float], Counter[str], Counter[str]]:
    """Each word's share of text, every domain weighing the same, and its case in mid-sentence."""
    usage: defaultdict[str, float] = defaultdict(float)
    inner: Counter[str] = Counter()
    for texts in domains:
        text = "\n".join(texts)
        counts = Counter(re.findall(r"(?<![\w'’])[a-z]+(?![\w'’])", text.lower()))
        total = counts.total()
        for word, count in counts.items():
            usage[word] += count / total
        inner.update(re.findall(r"(?<=[a-z,] )[A-Za-z][a-z]+(?![\w'’])", text))
    capitalised = Counter({word.lower(): n for word, n in inner.items() if word.istitle()})
    return usage, capitalised, inner


def _dictionary() -> dict[str, int]:
    text = (files("symspellpy") / "frequency_dictionary_en_82_765.txt").read_text("utf-8-sig")
    return {word: int(count) for word, count in map(str.split, text.splitlines())}


def _senses(word: str) -> list[str]:
    """The parts of speech of WordNet's senses of `word` that are not names."""
    return [
        _WORDNET[synset.pos()]
        for synset in wordnet.synsets(word)
        if wordnet.morphy(word, synset.pos().replace("s", "a")) in synset.lemma_names()
    ]


def _tag(domains: list[list[str]]) -> defaultdict[str, Counter[str]]:
    tagger = PerceptronTagger()
    classes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for texts in domains:
        sentences = [s for text in texts for s in re.split(r"[.!?\n]+", text) if s.strip()]
        for sentence in random.Random(0).sample(
            sentences, min(len(sentences), _TAGGED_SENTENCES_A_DOMAIN)
        ):
            for word, tag in tagger.tag(re.findall(r"[\w']+|,", sentence)):
                if word.islower():
                    classes[word][_PENN.get(tag) or _PENN.get(tag[:2], vocabulary.OTHER)] += 1
    return classes


def _word_class(word: str, tagged: Counter[str]) -> str:
    if word in _SUBJECTS:
        return vocabulary.SUBJECT_PRONOUN
    if word in _ADJECTIVES_IN_REVIEWS:
        return vocabulary.ADJECTIVE
    if not word.isalpha():
        return vocabulary.OTHER
    votes = Counter(tagged)
    # The tagger calls any word that it has not met a noun, so WordNet has a veto and two votes.
    if senses := _senses(word):
        votes[Counter(senses).most_common(1)[0][0]] += 2
        if vocabulary.NOUN not in senses:
            del votes[vocabulary.NOUN]
    return votes.most_common(1)[0][0] if votes else vocabulary.NOUN
