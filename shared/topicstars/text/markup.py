"""Blanks out tags and links, keeping every other character at its offset."""

import re
from typing import Final

_BLOCK_TAG: Final = r"</?(?:br|p|div|li|ul|ol|h\d|tr|td|hr)\b[^<>]{0,300}>"
_INLINE_TAG: Final = r"</?(?:a|b|i|u|em|strong|span|font|img)(?:\s[^<>]{0,500})?/?>"
_LINK: Final = r"(?:https?://|www\.)[^\s<>]*[^\s<>.,!?)]|\b[\w.+-]{1,64}@[\w-]{1,64}\.[\w.]*\w"
_MARKUP: Final = re.compile(
    rf"(?P<block>{_BLOCK_TAG}|&lt;br ?/?&gt;)|{_INLINE_TAG}|{_LINK}|&nbsp;", re.IGNORECASE
)
_HINT: Final = re.compile(r"[<@&]|://|ww\.")


def blank_markup(text: str) -> str:
    text = text.replace("\N{NO-BREAK SPACE}", " ")
    return _MARKUP.sub(_blank, text) if _HINT.search(text) else text


def _blank(match: re.Match[str]) -> str:
    return ("\n" if match["block"] else " ") * len(match[0])
