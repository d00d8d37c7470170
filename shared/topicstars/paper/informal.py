"""Slang, abbreviations, contractions and emoji, with the plain words that they stand for."""

import re
from bisect import bisect
from typing import Final


def _table(entries: str) -> dict[str, str]:
    pairs = (entry.split("=") for entry in entries.replace("\n", ";").split(";") if entry.strip())
    return {form: meaning.strip() for forms, meaning in pairs for form in forms.split()}


_SLANG: Final = _table("""
    gr8 grt = great; luv lv = love; luvd = loved; gud gd = good; fab = fabulous; fav fave = favorite
    thx thnx tnx thanx thnks = thanks; pls plz = please; u = you; ur = your; r = are; n = and
    b4 = before; bc cuz coz bcoz bcz = because; tho = though; thru = through; nite = night
    w/ = with; w/o = without; n/a = none; a/c aircon = air conditioning; wi-fi = wifi
    v = very; rly = really; def defo = definitely; prob = probably; ppl = people; abt = about
    bf = boyfriend; gf = girlfriend; bfast brekkie brekky = breakfast; apt = apartment
    min mins = minutes; hr hrs = hours; sec secs = seconds; yr yrs = years; wk wks = weeks
    approx = about; esp = especially; info = information; pic pics = pictures; msg = message
    okay okey = ok; okish okayish meh so-so = mediocre; avg = average; sux = sucks
    awsm osm = awesome; delish = delicious; a+ a++ a+++ = excellent; wtf = awful; ugh = yuck
    imo imho = i think; tbh = honestly; idk = i do not know; btw = by the way; asap = quickly
    gonna = going to; wanna = want to; gotta = got to; kinda = kind of; sorta = sort of
    alot = a lot; dunno = do not know; omg = wow; & = and; vfm = value for money
    check-in check-ins = checkin; check-out = checkout; e-mail = email
""")

_NEGATED: Final = {
    stem + ending: f"{verb} not"
    for stem, verb in _table("""
        is ai = is; are = are; was = was; were = were; do = do; does = does; did = did
        has = has; have = have; had = had; could = could; would = would; should = should
        ca = can; wo = will; must = must; need = need
    """).items()
    for ending in ("n't", "nt")
}

_CONTRACTED: Final = _table("""
    cannot = can not; im = i am; ive = i have; theyre = they are; youre = you are; let's = let us
    it's = it is; that's thats = that is; there's theres = there is; what's whats = what is
    he's = he is; she's = she is; here's = here is; who's = who is; everything's = everything is
""")

_FACES: Final = {
    face: meaning
    for faces, meaning in {
        "😍🥰😘🤩❤♥💕💖💗💓💞💙💚💛💜🧡🤍💯🏆🥇🙌👏😻🎉🥳😋🤤🔥✨🌟": "wonderful",
        "👍👌😀😃😄😁😊☺🙂😎😇🤗😌✅✔": "good",
        "😐😑😕🫤🤷": "mediocre",
        "👎🙁☹😞😔😟😢😒🙄😣😖😩😫😓😬🤦💔❌": "bad",
        "😡😠🤬😤🤮🤢💩🖕👿": "awful",
    }.items()
    for face in faces
} | dict.fromkeys((":)", ":-)", ":d", ":-d", "=)", "<3"), "good")

PLAIN_WORDS: Final = _SLANG | _NEGATED | _CONTRACTED | _FACES | {":(": "bad", ":-(": "bad"}

CLITICS: Final = {"s": "", "re": " are", "ve": " have", "ll": " will", "d": " would", "m": " am"}

_MARK: Final = re.compile(r"(\d\d?(?:\.\d)?)/(5|10)")
_VERDICTS: Final = ("terrible", "bad", "mediocre", "good", "excellent")
_LOWEST_SHARES: Final = (0.25, 0.5, 0.7, 0.9)


def plain_mark(chunk: str) -> str | None:
    """The word for a mark such as "9/10"."""
    if not (match := _MARK.fullmatch(chunk)):
        return None
    return _VERDICTS[bisect(_LOWEST_SHARES, float(match[1]) / int(match[2]))]
