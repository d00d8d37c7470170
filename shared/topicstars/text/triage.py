"""Knows the texts that hold no review: placeholders and automated notices."""

import re
from typing import Final

from topicstars.text.sentences import EMOJI, EMOTICON

_CONTENT: Final = re.compile(rf"[^\W\d_]|[{EMOJI}]|{EMOTICON}|\d ?/ ?(?:5|10)\b")
_PUNCTUATION: Final = " \n.,!?-–—_*/()[]<>\"'#。！…"
_NO_ANSWER: Final = (
    r"n\W?a|none|null|nil|nan|nothing|x+|undefined|not (?:applicable|available|provided)|blank"
    r"|no (?:comments?|review|text|answer|negative|positive)|nothing to (?:say|add)"
    r"|k\.? ?a|keine?(?: angaben?| kommentar)?|nichts|nada|ningun[oa]|no aplica|sin comentarios?"
    r"|rien|aucune?|néant|sans (?:objet|commentaires?)|pas de commentaires?|niente|nulla|nessuno"
    r"|nessun commento|nenhuma?|sem comentários?|não se aplica|n\.?v\.?t|geen(?: commentaar)?|niets"
    r"|brak(?: komentarza)?|nic|nie dotyczy|нет|ничего|без комментариев|yok|yorum yok|tidak ada"
    r"|không có|无|無|没有|暂无|(?:特に)?(?:なし|無し|ありません)|없음|없어요|없습니다"
    r"|لا يوجد|لا شيء|لا تعليق|कुछ नहीं"
)
_PLACEHOLDER: Final = re.compile(_NO_ANSWER, re.IGNORECASE)
_EMPTY_ITEM: Final = re.compile(
    rf"(?:(?:honestly|absolutely|really|there (?:is|are|was|were)),? )?(?:{_NO_ANSWER}|no|not any"
    r"|no (?:cons|pros|negatives|complaints|issues)|(?:i )?can(?:['’]?t|not) think of any(?:thing)?"
    r"|не (?:обнаружено|выявлено|наш[её]л|нашла)|нету|r\.?a\.?s|rien à signaler)"
    r"(?:,? (?:really|at all|so far|yet|whatsoever|in particular|to (?:report|mention|dislike)"
    r"|(?:that )?i can think of|comes to mind))*",
    re.IGNORECASE,
)
_LONGEST_PLACEHOLDER: Final = 50
_AUTOMATED: Final = re.compile(
    r"this is an automat(?:ed|ic) (?:post|message|review|reply|response)"
    r"|this (?:review|message|post) was (?:automatically|auto)[ -]generated"
    r"|there are no comments available for this review|didn['’]t (?:write a review|leave a comment)"
    r", and has left just a rating|dies ist eine? automatische|esta es una publicación automática"
    r"|ceci est un message automatique|此用户没有填写评[价论]|此用户未填写评价|系统默认好评"
)
_LONGEST_NOTICE: Final = 300


def has_content(words: str) -> bool:
    """Whether there is a word, an emoji or a score such as "9/10"."""
    return _CONTENT.search(words) is not None


def is_placeholder(text: str) -> bool:
    return _is_only(_PLACEHOLDER, text)


def is_empty_item(words: str) -> bool:
    """Whether an item under a heading only says that there are none."""
    return _is_only(_EMPTY_ITEM, words)


def is_automated(text: str) -> bool:
    if len(text) > _LONGEST_NOTICE:
        return False
    text = text.lower()
    hinted = (
        "auto" in text or "comment" in text or "rating" in text or "用户" in text or "默认" in text
    )
    return hinted and _AUTOMATED.search(text) is not None


def _is_only(pattern: re.Pattern[str], text: str) -> bool:
    text = text.strip(_PUNCTUATION)
    return len(text) <= _LONGEST_PLACEHOLDER and pattern.fullmatch(text) is not None
