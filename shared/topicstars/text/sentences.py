"""Finds sentence boundaries, including those where the space or the full stop is missing."""

import re
from typing import Final

from topicstars.paper.vocabulary import word_classes

Span = tuple[int, int]

_BOUNDARY: Final = re.compile(
    r"[.!?…。！？\n\r•|A-Z]"
    r"(?:(?:(?<=[a-z]{2}[A-Z])|(?<=[a-z]\)[A-Z])|(?<=N/A[A-Z]))(?P<glued>)"
    r"|(?<![A-Z])[.!?…]*[\"'”’)\]]*)"
)
_WORD_BEFORE: Final = re.compile(r"[A-Za-z]*$")
_WORD_AFTER: Final = re.compile(r"[A-Z]?[a-z]{0,20}")
_LONGEST_WORD: Final = 20
_ABBREVIATIONS: Final = frozenset(
    {"mr", "mrs", "ms", "dr", "st", "mt", "ft", "sq", "vs", "approx", "incl", "esp", "rs", "eg"}
)
# These end a sentence only before a capital.
_TRAILING_ABBREVIATIONS: Final = frozenset(
    {"etc", "min", "mins", "hr", "hrs", "ave", "rd", "blvd", "apt", "inc", "oz", "lb", "lbs", "m"}
)
_DOMAINS: Final = frozenset({"com", "net", "org", "co", "io"})
_SHORTEST_GLUED_CAPITALISED: Final = 5


def sentence_spans(text: str) -> list[Span]:
    """Spans that together cover `text`, which has no markup."""
    spans = []
    start = 0
    for match in _BOUNDARY.finditer(text):
        at = match.start()
        if match["glued"] is not None:
            end = at if _is_glued(text, at) else start
        else:
            end = match.end() if match[0] != "." or _is_full_stop(text, at) else start
        if end > start:
            spans.append((start, end))
            start = end
    return [*spans, (start, len(text))] if start < len(text) else spans


def _words_around(text: str, before: int, after: int) -> tuple[str, str]:
    left = _WORD_BEFORE.search(text, max(before - _LONGEST_WORD, 0), before)
    right = _WORD_AFTER.match(text, after)
    return left[0] if left else "", right[0] if right else ""


def _is_full_stop(text: str, at: int) -> bool:
    following = text[at + 1 : at + 3]
    if following[:1].isdigit():
        return text[at - 1 : at].isalpha()
    last = text[max(at - 7, 0) : at].rpartition(" ")[2].rpartition(".")[2].lower()
    if last in _ABBREVIATIONS:
        return False
    if last in _TRAILING_ABBREVIATIONS:
        return following.strip()[:1].isupper()
    if len(last) == 1 and last.isalpha():
        return False
    return not following[:1].islower() or _words_around(text, at, at + 1)[1] not in _DOMAINS


def _is_glued(text: str, at: int) -> bool:
    """True for "helpGood", and false for "MacBook" and "eBay"."""
    left, right = _words_around(text, at, at)
    known = word_classes()
    if text.endswith((")", "N/A"), 0, at):
        return right.lower() in known
    return (
        left.lower() in known
        and right.lower() in known
        and (left + right).lower() not in known
        and (left.islower() or len(left) >= _SHORTEST_GLUED_CAPITALISED or right == "The")
    )
