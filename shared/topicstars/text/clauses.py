"""Cuts a sentence where its opinion may change: at contrasts, and between complete clauses."""

import re
from typing import Final

from topicstars.paper.vocabulary import (
    ADJECTIVE,
    ADVERB,
    FINITE_VERB,
    LINKING_WORD,
    NOUN,
    OTHER,
    PARTICIPLE,
    SUBJECT_PRONOUN,
    word_classes,
)
from topicstars.paper.words import plain_words
from topicstars.text.memo import WordMemo

_JOINT: Final = re.compile(
    r"[,; ](?:(?<=[,;])(?!\d)\s{0,3}|(?=[abehtwy&–—-]))"
    r"(?:(?:(?P<contrast>but|although|however|whereas|except(?: for| that)?|even though|yet(?= the)"
    r"|though(?= (?:the|it|there|a|i|we|some) ))\b,?"
    r"|(?P<joiner>and\b|&|[–—-]{1,2}(?= ))) ?|(?<=[,;])|(?<=[,;]\s))",
    re.IGNORECASE,
)
# "Nothing but praise" and "not only clean but quiet" hold no contrast.
_NO_CONTRAST: Final = re.compile(r"(?:nothing|anything|not help|no choice)$|not only")
_CONDITION: Final = re.compile(r"(?:if|when|unless|as|since|because|after|once|for) ")
_CONCESSION: Final = re.compile(r"(?:although|though|even though|while|whilst|despite) ")
_ALTERNATIVE: Final = re.compile(r"\bn?or\b")

_CLAUSE: Final = re.compile(f"[{NOUN}{SUBJECT_PRONOUN}].*{FINITE_VERB}.")
_OPENS_CLAUSE: Final = re.compile(
    f"[^{FINITE_VERB}{LINKING_WORD}]{{0,4}}[{NOUN}{SUBJECT_PRONOUN}].{{0,5}}{FINITE_VERB}."
)
_DESCRIBED_THING: Final = re.compile(
    f"[^{FINITE_VERB}{LINKING_WORD}]{{0,3}}"
    f"(?:[{ADJECTIVE}{PARTICIPLE}]{NOUN}|{NOUN}[^{LINKING_WORD}]?{ADJECTIVE})"
)
_LISTED_THING: Final = re.compile(f"{ADVERB}?{ADJECTIVE}{{1,3}}{NOUN}{{1,3}}")
_CHUNK: Final = re.compile(r"\S+")
_ARTICLE: Final = "d"
_ARTICLES: Final = frozenset({"the", "a", "an", "my", "our", "their"})
_ASIDE: Final = re.compile(r"(?:a )?(?:shame|pity|too bad|sadly|unfortunately) ")
_LONGEST_CLAUSE: Final = 400
_PIECE: Final = re.compile(rf".{{1,{_LONGEST_CLAUSE}}}\S*", re.DOTALL)

# Start, end and plain words.
Clause = tuple[int, int, str]


def split_clauses(text: str, start: int, end: int) -> list[Clause]:
    """The clauses of the sentence `text[start:end]`, without the words that join them."""
    clauses: list[Clause] = []
    following = _JOINT.search(text, start, end)
    words = plain_words(text[start : following.start() if following else end])
    while joint := following:
        following = _JOINT.search(text, joint.end(), end)
        more = plain_words(text[joint.end() : following.start() if following else end])
        if _separates(joint, words, more):
            clauses += _cut_run_on(text, start, joint.start(), words)
            start, words = joint.end(), more
        else:
            words = " ".join(filter(None, (words, plain_words(joint[0]), more)))
    return clauses + _cut_run_on(text, start, end, words)


def _cut_run_on(text: str, start: int, end: int, words: str) -> list[Clause]:
    """Text with no punctuation is cut at spaces: if it goes on for pages, or is a bare list."""
    if end - start > 2 * _LONGEST_CLAUSE:
        spans = [piece.span() for piece in _PIECE.finditer(text, start, end)]
    elif not (spans := _listed_things(text, start, end, words)):
        return [(start, end, words)]
    return [(first, last, plain_words(text[first:last])) for first, last in spans]


def _listed_things(text: str, start: int, end: int, words: str) -> list[tuple[int, int]]:
    """The three of "great view tiny room rude staff"."""
    first, _, rest = words.partition(" ")
    if _word_class(first) not in (ADJECTIVE, ADVERB) or rest.count(" ") < 2:
        return []
    if _LISTED_THING.sub("", shape := _shape(words.rstrip(" !"))):
        return []
    if len(chunks := list(_CHUNK.finditer(text, start, end))) != len(shape):
        return []
    things = _LISTED_THING.finditer(shape)
    return [(chunks[thing.start()].start(), chunks[thing.end() - 1].end()) for thing in things]


def _separates(joint: re.Match[str], left: str, right: str) -> bool:
    if not left or len(left) > _LONGEST_CLAUSE:
        return True
    if not right:
        return False
    if joint["contrast"]:
        return not _NO_CONTRAST.search(left)
    if joint[0][0] == ";" or _ASIDE.match(right):
        return True
    after = _shape(right)
    comma = joint[0][0] == "," or joint["joiner"] not in ("and", "&")
    if _OPENS_CLAUSE.match(after):
        if _CONCESSION.match(left):
            return comma or bool(_CLAUSE.search(_shape(left)))
        return not _CONDITION.match(left) and _is_complete(_shape(left))
    if not _DESCRIBED_THING.match(after) or _ALTERNATIVE.search(right):
        return False
    before = _shape(left)
    # After a verb, "and" mostly adds an object: "I expected a view and fresh towels".
    return (
        _is_complete(before)
        and before[-1] != ADJECTIVE * (FINITE_VERB not in before)
        and (comma or FINITE_VERB not in before)
    )


def _is_complete(shape: str) -> bool:
    return bool(_CLAUSE.search(shape) or _DESCRIBED_THING.match(shape))


def _shape(words: str) -> str:
    """A word class a word. After an article, "tap" or "stay" is no verb."""
    return "".join(map(_word_class, words.split())).replace(_ARTICLE + FINITE_VERB, _ARTICLE + NOUN)


def _find_class(word: str) -> str:
    if word in _ARTICLES:
        return _ARTICLE
    return word_classes().get(word) or (NOUN if word.isalpha() else OTHER)


_word_class: Final = WordMemo(_find_class).__getitem__
