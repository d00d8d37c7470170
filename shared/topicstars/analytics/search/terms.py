"""Turns text into terms: a number for each word, whatever its case and accents.

A term's bits are a digest of the word's stem, the stemmer's number, and a digest of the word.
So all the words of one stem are one range of numbers.
"""

import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from hashlib import blake2b
from itertools import accumulate, pairwise
from typing import Any, Final

import regex
import Stemmer
from icu4py.breakers import WordBreaker
from icu4py.locale import Locale

from topicstars.text.markup import PlainText, Span

# Changes whenever the same text would give other terms.
TERMS: Final = f"terms 2, Snowball {Stemmer.version()}"

_STEM_BITS: Final = 37
_STEMMER_BITS: Final = 5
_WORD_BITS: Final = 22
ANY_ENDING: Final = (1 << _WORD_BITS) - 1

# A word in Latin letters is stemmed in its review's language, or else as English.
_LATIN_STEMMERS: Final = "en ca cs da de es et fi fr hu id it lt nl no pl pt ro sr sv tr".split()  # noqa: SIM905
_RELATIVES: Final = {"hr": "sr", "ms": "id", "sk": "cs"}
_OTHER_SCRIPT: Final = regex.compile(
    r"(?P<ru>\p{Cyrillic})|(?P<ar>\p{Arabic})|(?P<el>\p{Greek})|(?P<hi>\p{Devanagari})|\P{Latin}"
)

# Chinese, Japanese and Korean go by characters, so that a word is found inside a longer one.
_CHARACTER: Final = r"[[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{Hangul}]&&[\p{L}\p{Nl}]]"
_UNSPACED: Final = r"[[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&[\p{L}\p{M}]]"
_LETTER: Final = rf"[[\p{{L}}\p{{N}}]--{_CHARACTER}--{_UNSPACED}]"
# The bounds keep normalising, which is quadratic in a run of marks, quick.
_WORD: Final = regex.compile(
    rf"{_LETTER}[{_LETTER}\p{{M}}\u200c\u200d]{{0,99}}"
    rf"|{_CHARACTER}[\p{{M}}\uff9e\uff9f\u1160-\u11ff]{{0,8}}"
    rf"|(?P<unspaced>{_UNSPACED}{{1,500}})"
    # Punctuation between characters is a word too, or they would join across it.
    rf"|(?<={_CHARACTER})\p{{P}}+(?={_CHARACTER})",
    regex.VERSION1,
)
_PAUSE: Final = regex.compile(r"\p{P}+")
# Accents, Hebrew and Arabic vowels, joiners and variation selectors. "й" is a letter of its own.
_OPTIONAL: Final = regex.compile(
    r"(?<!и)[\u0300-\u036f]|[\u0591-\u05c7\u0640\u064b-\u065f\u0670\u200c\u200d\p{VS}]"
)
_PLAIN_LETTERS: Final = str.maketrans(
    dict(zip("ıđłøىةیک", "idloيهيك", strict=True)) | {"æ": "ae", "œ": "oe"}
)
# Snowball takes it off only some words.
_ARABIC_ARTICLE: Final = regex.compile(r"^[وف]?(?:[بك]?ال|لل)(?=...)")
_DIGIT: Final = regex.compile(r"\d")
_ANY_LANGUAGE: Final = Locale("und")
_LONGEST_REMEMBERED: Final = 40


def readable(text: str) -> PlainText:
    """Take out the markup. Links stay, since people look for an address."""
    return PlainText(text, keep_links=True)


def word_spans(plain: str) -> Iterator[Span]:
    for word in _WORD.finditer(plain):
        if word["unspaced"]:
            lengths = map(len, WordBreaker(word[0], _ANY_LANGUAGE))
            yield from pairwise(accumulate(lengths, initial=word.start()))
        else:
            yield word.span()


def words_in(plain: str) -> list[str]:
    return [plain[start:end] for start, end in word_spans(plain)]


def stemmer_of(language: str | None) -> int:
    code = _RELATIVES.get(language or "", language)
    return _LATIN_STEMMERS.index(code) if code in _LATIN_STEMMERS else 0


def packed_terms(text: str, stemmer: int) -> bytes:
    """Give a review's terms in order, each as eight bytes with the lowest first."""
    return b"".join(
        [
            (_packed if len(chunk) > _LONGEST_REMEMBERED else _remembered)(chunk, stemmer)
            for chunk in readable(text).text.split()
        ]
    )


@lru_cache(maxsize=30_000)
def term_of(word: str, stemmer: int) -> int:
    word, language = _folded(word), _LATIN_STEMMERS[stemmer]
    if script := _OTHER_SCRIPT.match(word):
        stemmer, language = 0, script.lastgroup
    stem = _stemmer(language).stemWord(_ARABIC_ARTICLE.sub("", word)) if language else word
    family = _digest(stem, _STEM_BITS) << _STEMMER_BITS | stemmer
    return family << _WORD_BITS | _digest(word, _WORD_BITS)


def stem_of(term: int) -> int:
    return term >> (_STEMMER_BITS + _WORD_BITS)


def _packed(chunk: str, stemmer: int) -> bytes:
    return b"".join([term_of(word, stemmer).to_bytes(8, "little") for word in words_in(chunk)])


_remembered: Final = lru_cache(maxsize=50_000)(_packed)


def _folded(word: str) -> str:
    if _PAUSE.match(word):
        return ","
    bare = _OPTIONAL.sub("", unicodedata.normalize("NFKD", word).casefold())
    bare = _DIGIT.sub(lambda digit: str(unicodedata.digit(digit[0], digit[0])), bare)
    return unicodedata.normalize("NFC", bare.translate(_PLAIN_LETTERS))


@cache
def _stemmer(language: str) -> Any:
    # With no cache of its own it keeps no state between calls, so threads can share it.
    return Stemmer.Stemmer(language, maxCacheSize=0)


def _digest(text: str, bits: int) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) >> (64 - bits)
