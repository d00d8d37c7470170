"""Decodes entities and removes tags, links and invisible characters, remembering the offsets."""

import html
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from html.entities import html5
from typing import Final

Span = tuple[int, int]

# Joiners stay, since emoji and Indic scripts are spelled with them.
_INVISIBLE: Final = (
    r"\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e"
    r"\u2060-\u2069\ud800-\udfff\ufeff\ufffc\ufffd"
)
_LINE_ENDS: Final = r"\r\v\f\x85\u2028\u2029"
_SPACES: Final = r"\t\xa0\u1680\u2000-\u200a\u202f\u205f\u3000"
_ENTITY: Final = re.compile(
    r"&(?:amp;){0,8}(?:(#\d{1,7}(?!\d)|#[xX][\da-fA-F]{1,6}|nbsp|quot);?|([A-Za-z]\w{1,31};))"
)
_ATTRIBUTES: Final = r"(?:\s[^<>=]{0,40}=[^<>]{0,1000})?\s?/?>"
_BLOCK: Final = r"p|div|li|ul|ol|h\d|tr|hr|table|blockquote|section|html|body"
_INLINE: Final = (
    r"[abius]|em|strong|span|font|img|small|big|su[bp]|mark|code|pre|center|tbody|thead"
)
# One set of characters comes first, so that the search skips everything else quickly.
_MARKUP: Final = re.compile(
    rf"[<\\{_LINE_ENDS}{_SPACES}{_INVISIBLE}](?i:"
    rf"(?P<line>(?:(?<=\r)\n?<|(?<=<))/?br{_ATTRIBUTES}(?:\r?\n)?"
    rf"|(?<=\r)\n|(?<=[{_LINE_ENDS}])|(?<=\\)(?-i:(?:r\\)?n))"
    rf"|(?<=<)(?:(?P<bullet>(?:/li>\s{{0,20}}<)?li{_ATTRIBUTES})"
    rf"|(?P<block>/?(?:{_BLOCK}){_ATTRIBUTES})|/?(?:{_INLINE}){_ATTRIBUTES}"
    r"|!--[^<>]{0,1000}-->|(?:script|style)\b[^<]*</(?:script|style)>)"
    rf"|(?P<space>(?<=[{_SPACES}])|(?<=<)/?t[dh]{_ATTRIBUTES})|(?<=[{_INVISIBLE}]))"
)
_REPLACEMENTS: Final[dict[str | None, str]] = {
    "line": "\n",
    "bullet": "\n• ",
    "block": "\n",
    "space": " ",
}
_URL: Final = r"(?:https?://|\bwww\.)\w(?:[!#-;=?-~]*[\w/=#])?"
_LINK: Final = re.compile(
    # The brackets of a Markdown link go with its address.
    r"\[(?=[^\[\]\n]{1,200}\]\(http)|\]\(https?://[^\s()\]]*\)"
    rf"| ?(?:{_URL}|(?<![\w.+-])[\w.+-]{{1,64}}@[\w-]{{1,64}}\.[\w.]{{0,64}}\w)",
    re.IGNORECASE | re.ASCII,
)


class PlainText:
    """A text without its markup, whose only white space is spaces and line feeds."""

    def __init__(self, original: str, *, keep_links: bool = False) -> None:
        self.text = original
        # For each rewriting, the latest first: where its replacements are, and where they were.
        self._moves: list[tuple[list[int], list[int], list[Span]]] = []
        if "&" in original:
            self._rewrite(_ENTITY, _decode)
        if _MARKUP.search(self.text):
            self._rewrite(_MARKUP, lambda match: _REPLACEMENTS.get(match.lastgroup, ""))
        if not keep_links and ("@" in self.text or "://" in self.text or "ww." in self.text):
            self._rewrite(_LINK, lambda _: "")

    def original_span(self, start: int, end: int) -> Span:
        """Where `text[start:end]` came from."""
        for starts, ends, origins in self._moves:
            if (i := bisect_right(starts, start) - 1) >= 0:
                start = origins[i][0] if start < ends[i] else origins[i][1] + start - ends[i]
            if (i := bisect_left(starts, end) - 1) >= 0:
                end = origins[i][1] + max(end - ends[i], 0)
        return start, end

    def _rewrite(self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> None:
        starts: list[int] = []
        ends: list[int] = []
        origins: list[Span] = []

        def record(match: re.Match[str]) -> str:
            new = replace(match)
            if len(new) != len(match[0]):
                starts.append(match.start() + (ends[-1] - origins[-1][1] if ends else 0))
                ends.append(starts[-1] + len(new))
                origins.append(match.span())
            return new

        self.text = pattern.sub(record, self.text)
        if starts:
            self._moves.insert(0, (starts, ends, origins))


def _decode(entity: re.Match[str]) -> str:
    if entity[1]:
        return html.unescape(f"&{entity[1]};")
    return html5.get(entity[2]) or f"&{entity[2]}"
