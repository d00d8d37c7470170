"""Finds sentences as people type them: in lower case, glued together or running on for pages.

Unicode's rules, which libraries follow, end none before a small letter or without a mark.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Final

from topicstars.text.markup import Span

LONGEST: Final = 300
_LONGEST_IDEOGRAPHIC: Final = 100
EMOJI: Final = "\u2600-\u27bf\u2b50\u2b55\U0001f000-\U0001faff"
EMOTICON: Final = r"(?:[:;=]-?(?:\)+|\(+|[DP]\b)|<3\b)"
IDEOGRAPH: Final = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")

_STOPS: Final = ".!?…。！？｡؟۔।॥"
_ABBREVIATIONS: Final = frozenset(
    """mr mrs ms dr dra prof sr sra mme mt vs approx appx incl inkl excl esp eg ie rs rp bzw ca evtl
    ggf nr sog zzgl bijv np ul tzw sig ул им напр""".split()  # noqa: SIM905
)
_NO_ABBREVIATION: Final = "".join(
    rf"(?<!\b(?i:{'|'.join(words)})\.)"
    for _, words in groupby(sorted({*_ABBREVIATIONS, "st"}, key=len), len)
)
# One set of characters comes first, so that the search skips everything else quickly.
_BOUNDARY: Final = re.compile(
    rf"[{_STOPS}|｜•A-ZА-Я](?:(?<=[A-ZА-Я])"
    r"(?:(?<=[a-zа-я]{2}.)|(?<=[a-z]\).)|(?<=N/A.))(?P<glued>)"
    rf"|(?:(?<=!)!*+|(?<=[a-z]{{2}}\.){_NO_ABBREVIATION})(?P<plain> ++(?=[A-Z])|$)"
    rf"|(?<=[{_STOPS}])(?P<more>[{_STOPS}]*)(?P<closer>(?: ?»(?!\w)|[\"'”’)\]」』）](?![A-Za-z]))*)"
    rf"(?P<emoji>(?: ?(?:[{EMOJI}][\ufe0f\u200d]*|{EMOTICON}))*) *"
    r"|(?P<bar>(?<=[|｜•])))"
)
_LAST_WORD: Final = re.compile(r"\w*$")
_NEXT_WORD: Final = re.compile(r"\w[a-zа-яё]{0,20}")
_LONGEST_WORD: Final = 20
# These also end sentences, so a capital after them decides.
_FINAL_ABBREVIATION: Final = re.compile(
    r"etc|ecc|usw|enz|it[dp]|v[bd]|dll|mins?|hrs?|secs?|std|ave|rd|blvd|apt|appt|dept|inc|ltd|oz"
    r"|lbs?|ft|sq|max|avg|jr|jan|feb|aug|sept?|oct|nov|dec|aprox|env|godz|руб|мин|тыс|шт|др|кв"
)
_OPENER: Final = re.compile(
    r"Th(?:e|is|ey|ere)|We|It|I|My|Our|You|S?[Hh]e|Very|Great|Good|Nice|Not|No|Would|Will|But|Also"
    r"|Everything|Nothing|Overall|Pros|Cons"
)
_BRAND_START: Final = re.compile(r"air|mac|you|trip|whats|pay|door|play|power|face|tik|one|fit")
_ADDRESS_END: Final = re.compile(r"(?:com?|net|org|io|edu|gov|de|fr|ru|nl|uk|br|js|pdf|exe|jpg)\b")
_GERMAN_ORDINAL: Final = re.compile(r"\b(?:[iaIA]m|de[rmn]|vom|zum|beim|das|die) \d\d?$")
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
    spans = []
    for mark in _BOUNDARY.finditer(text, start, end):
        at, after = mark.span()
        kind = mark.lastgroup
        if kind == "plain" or kind == "emoji":
            if kind == "plain" or after == end or _ends_sentence(text, mark):
                spans.append((start, after))
                start = after
        elif kind == "bar" or _is_glued(text, at):
            spans.append((start, at))
            start = after if kind == "bar" else at
    if start < end:
        spans.append((start, end))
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


def _word_before(text: str, at: int) -> str:
    word = text[max(at - _LONGEST_WORD, 0) : at].rpartition(" ")[2]
    if word.isalnum():
        return word
    return match[0] if (match := _LAST_WORD.search(word)) else ""


def _ends_sentence(text: str, mark: re.Match[str]) -> bool:
    at, after = mark.span()
    following = text[after]
    if mark["emoji"]:
        return True
    if mark["closer"]:
        return not (following.islower() or following in ",;、と")
    if text[at] not in ".…":
        return following not in ",;"
    if mark["more"] or text[at] == "…":
        return following.isupper() or mark["more"][-1:] in ("!", "?", "。")
    return following not in ",;:" and _is_full_stop(text, at, following, spaced=after > at + 1)


def _is_full_stop(text: str, at: int, following: str, spaced: bool) -> bool:
    word = _word_before(text, at)
    lower = word.lower()
    if not spaced and (
        (following.isdigit() and not word.isalpha()) or _ADDRESS_END.match(text, at + 1)
    ):
        return False
    if lower in _ABBREVIATIONS:
        return False
    if _FINAL_ABBREVIATION.fullmatch(lower):
        return following.isupper()
    if word.isdigit():
        if text[max(at - len(word) - 1, 0)] in "/:.,$" or len(word) > 2:
            return True
        return not (following.islower() or _GERMAN_ORDINAL.search(text, max(at - 8, 0), at))
    is_initial = (
        len(word) == 1 and word != word.swapcase() and text[at - 2 : at - 1] not in ("'", "’", "/")
    )
    if is_initial or lower == "st":
        next_word = _NEXT_WORD.match(text, at + 1 + spaced)
        return bool(spaced and next_word and _OPENER.fullmatch(next_word[0]))
    return not (lower == "no" and following.isdigit())


def _is_glued(text: str, at: int) -> bool:
    """True for "helpGood", and false for "MacBook", "iPhone" and "airPods"."""
    left = _word_before(text, at)
    right = match[0] if (match := _NEXT_WORD.match(text, at)) else ""
    if _OPENER.fullmatch(right) and not text[at + len(right) : at + len(right) + 1].isupper():
        return left.islower() or len(left) not in (2, 3, 4)
    return len(left) > 2 and len(right) > 2 and left.islower() and not _BRAND_START.fullmatch(left)
