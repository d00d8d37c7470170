"""Finds sentences with ICU, also those typed in lower case, glued together or running on.

ICU is shown a copy of the text, of the same length, with the marks that a careful writer would use.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Final

from icu4py.breakers import SentenceBreaker
from icu4py.locale import Locale

from topicstars.text.markup import Span

LONGEST: Final = 300
_LONGEST_IDEOGRAPHIC: Final = 100
EMOJI: Final = "\u2600-\u27bf\u2b50\u2b55\U0001f000-\U0001faff"
EMOTICON: Final = r"(?:[:;=]-?(?:\)+|\(+|[DP]\b)|<3\b)"
IDEOGRAPH: Final = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")
_STOPS: Final = ".!?…。！？｡؟۔।॥"


def _stop_after(words: str) -> str:
    """A pattern that holds behind the full stop of any of the words."""
    by_length = groupby(sorted(words.split(), key=len), len)
    return "|".join(rf"(?<=\b(?i:{'|'.join(alike)})\.)" for _, alike in by_length)


_ANY_LANGUAGE: Final = Locale("und")
# ICU's own abbreviations ("@ss=standard") lack "Dr.", hold "On." and load anew for each text.
_NEVER_LAST: Final = _stop_after(
    """mr mrs ms dr dra prof sr sra mme mt vs approx appx incl inkl excl esp eg ie rs rp bzw ca evtl
    ggf nr sog zzgl bijv np ul tzw sig ул им напр"""
)
_SOMETIMES_LAST: Final = _stop_after(
    """etc ecc usw enz itd itp vb vd dll min mins hr hrs sec std ave rd blvd apt dept inc ltd oz lb
    lbs ft sq max avg jan feb aug sept oct nov dec aprox env godz руб мин тыс шт др кв"""
)
_OPENER: Final = (
    r"(?:Th(?:e|is|ey|ere)|We|It|I|My|Our|You|She|He|Very|Great|Good|Nice|Not|No|Would|Will|But"
    r"|Also|Everything|Nothing|Overall|Pros|Cons)\b"
)
_ENDS_NOTHING: Final = (
    rf"(?:{_NEVER_LAST}|(?<=\b[Nn]o\.)(?= ?\d)|(?! *[A-ZÀ-ÞİА-Я]|[.)])(?:{_SOMETIMES_LAST})"
    rf"|(?:(?<=(?<![\w'’/])[A-Za-zА-я]\.)|(?<=\b[Ss]t\.))(?! {_OPENER})"  # an initial
    r"|(?<=\b[iaIA]m \d\.)|(?<=\b(?:de[rmn]|das|die|[vz][ou]m) \d\.)"  # a German ordinal
    r"|(?=(?:com?|net|org|io|edu|gov|de|fr|ru|nl|uk|br|js|pdf|exe|jpg)\b))"
)
# Each pattern opens with its mark, so that the search skips everything else quickly.
_FALSE_STOP: Final = re.compile(rf"\.{_ENDS_NOTHING}")
# ICU would read on after these full stops, as no space and capital follow.
_CARELESS_STOP: Final = re.compile(
    r"\.(?! [A-Z]|$|[.\"”’')])(?<![.…]\.)(?<! \d\.)(?<! \d\d\.)(?!(?<![^\W\d]\.)\d)"
)
# An emoji closes its sentence as a bracket does, and a sentence goes on after "(really!)".
_ENDING: Final = re.compile(
    rf"[.!?。！？](?:(?P<aside>[!?]{{0,9}}+[\"”’)」』]++(?= ?[a-zа-яと]))"
    rf"|(?: {{0,3}}(?:[{EMOJI}»][\ufe0f\u200d]*|{EMOTICON}))+)"
)
# ICU would give a dash or an opening bracket to the sentence before it.
_OPENING: Final = re.compile(r"[-–—(](?:(?<=[.!?].)|(?<=[.!?] .)|(?<=[.!?]\) .)|(?<=[.!?]  .))")
# Starting ICU costs more than reading a sentence, so it is spared those whose only mark is plain.
_SEAM: Final = re.compile(
    rf"[{_STOPS}|｜•A-ZА-Я](?:(?<=[A-ZА-Я])"
    r"(?:(?<=[a-zа-я]{2}.)|(?<=[a-z]\).)|(?<=N/A.))(?P<glued>)"  # "helpGood"
    r"|(?P<bar>(?<=[|｜•]))|(?<![A-ZА-Я])(?:(?P<plain>[.!]*+ *+$"
    rf"|(?:(?<!\.)|(?<=[a-z]{{7}}\.)(?= )|(?!{_ENDS_NOTHING}))"  # no abbreviation
    r"(?:[.!]*+ ++(?=[A-Z])|(?:(?<=!)|(?<=[a-z]{2}\.)) *+(?=[A-Za-z])))"
    r"|(?P<mark>[.!]*)))"
)
_LAST_WORD: Final = re.compile(r"\w*$")
_LONGEST_WORD: Final = 20
_BRAND_START: Final = re.compile(r"air|mac|you|trip|whats|pay|door|play|power|face|tik|one|fit")
_NEXT_WORD: Final = re.compile(rf"(?P<opener>{_OPENER})|\w[a-zа-яё]{{2}}")
# Where to cut a long sentence, best first. Each match runs to the last such place.
_CUTS: Final = [
    re.compile(rf".*{place}", re.DOTALL)
    for place in (
        r"(?:[;；]|\.\.\.|[,，、](?= ?(?:but |aber |pero |mais |ma |mas |maar |ale |но |但|不过)))",
        r"(?:,(?!\d)|[，、،]| [-–—] )",
        r" (?=(?:but|and|so|because|although|however) )",
        r"\s",
    )
]


def sentence_spans(text: str, start: int, end: int) -> list[Span]:
    """The sentences of `text[start:end]`, which is one line. They may have spaces around them."""
    spans: list[Span] = []
    marked = False
    for seam in _SEAM.finditer(text, start, end):
        kind = seam.lastgroup
        if kind == "mark":
            marked = True
        elif kind != "glued" or _is_glued(text, seam.start()):
            stop = seam.end() if kind == "plain" else seam.start()
            spans += _marked_spans(text[start:stop], start) if marked else [(start, stop)]
            start, marked = stop + (kind == "bar"), False
    if start < end:
        spans += _marked_spans(text[start:end], start) if marked else [(start, end)]
    return spans


def short_parts(text: str, start: int, end: int, words: str) -> list[tuple[int, int, str]]:
    """The sentence `words`, found at `text[start:end]`, in parts that the reader can take whole."""
    longest = LONGEST
    if (
        len(words) > _LONGEST_IDEOGRAPHIC
        and not words.isascii()
        and 3 * len(IDEOGRAPH.findall(words)) > len(words)
    ):
        longest = _LONGEST_IDEOGRAPHIC
    if len(words) <= longest:
        return [(start, end, words)]
    parts = (trimmed(text, *span) for span in _cut(text, start, end, longest))
    return [part for part in parts if part[2]]


def trimmed(text: str, start: int, end: int) -> tuple[int, int, str]:
    """A span without the white space around it, and its words with single spaces between."""
    stretch = text[start:end]
    words = stretch.strip()
    start += stretch.find(words)
    return (
        start,
        start + len(words),
        " ".join(words.split()) if "  " in words or "\n" in words else words,
    )


def _cut(text: str, start: int, end: int, longest: int) -> Iterator[Span]:
    while end - start > longest:
        first, last = start + longest // 4, min(start + longest, end - longest // 5)
        found = (match.end() for cut in _CUTS if (match := cut.match(text, first, last)))
        stop = next(found, last)
        yield start, stop
        start = stop
    yield start, end


def _marked_spans(stretch: str, start: int) -> Iterator[Span]:
    shown = _CARELESS_STOP.sub("!", _FALSE_STOP.sub("_", stretch)).replace("…", ".")
    shown = _ENDING.sub(lambda end: ("_" if end["aside"] else "!").ljust(len(end[0]), ")"), shown)
    shown = _OPENING.sub("_", shown)
    # ICU's offsets count UTF-16 units, so the lengths of its sentences are added up instead.
    for sentence in SentenceBreaker(shown, _ANY_LANGUAGE):
        yield start, (start := start + len(sentence))


def _is_glued(text: str, at: int) -> bool:
    """True for "helpGood", and false for "MacBook", "iPhone" and "airPods"."""
    left = _LAST_WORD.findall(text, max(at - _LONGEST_WORD, 0), at)[0]
    right = _NEXT_WORD.match(text, at)
    if right and right["opener"]:
        return left.islower() or len(left) not in (2, 3, 4)
    return bool(right and len(left) > 2 and left.islower() and not _BRAND_START.fullmatch(left))
