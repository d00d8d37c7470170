"""What a column's name says: the standard names of each role, and the meanings of its words."""

import re
import unicodedata
from functools import lru_cache
from typing import Final

from topicstars.files.read.vocabulary import VOCABULARY


def _of_review(words: str) -> list[str]:
    return [prefix + word for prefix in ("review", "reviews", "") for word in words.split()]


def _plain(words: str) -> list[str]:
    return words.split()


# Within a role, the best name comes first. Made ids rest on this order, so it must not change.
NAMES: Final = {
    "text": _of_review("text body content comments comment")
    + _plain("review reviews customerreview feedback verbatim message"),
    "title": _of_review("summary headline heading title"),
    "id": _of_review("id") + _plain("commentid feedbackid _id"),
    "item": _plain(
        "itemid listingid productid asin parentasin businessid hotelid propertyid placeid "
        "locationid appid packagename sku item listing product productname producttitle hotel "
        "hotelname property propertyname restaurant restaurantname business businessname "
        "placename company companyname app appname"
    ),
    "date": _plain("createdat unixreviewtime reviewcreatedutc reviewsubmitdateandtime")
    + _of_review("date datetime time timestamp")
    + _plain(
        "at created createtime creationdate datecreated publishedat publisheddate publishedatdate "
        "datepublished published postedat dateposted submittedat reviewedat dateofreview "
        "dateofexperience dateofstay"
    ),
    "stars": _of_review("stars starrating rating ratingvalue score")
    + _plain("overall overallrating reviewerscore ratings star"),
    # The other fields of `reviews.raw` go by their own names only.
    "stars_max": ["starsmax"],
    "updated_at": ["updatedat"],
    "deleted": ["deleted"],
    "metadata": ["metadata"],
}

_STANDARD: Final = frozenset[str]().union(*NAMES.values())
HALVES: Final = frozenset({"liked", "disliked"})
_LONGEST_NAME: Final = 300
_CAMEL_CASE: Final = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ACCENTS: Final = re.compile(r"[\u0300-\u036f]")
# A wish is not praise, and nor is the Spanish "con" a complaint.
_IDIOMS: Final = re.compile(r"(?:would|\bd)(?: you)? like|\b(?:pro|con) (?=\w)")
_WORDS_OF_A_QUESTION: Final = 5


@lru_cache(maxsize=10_000)
def fold(name: str) -> str:
    """One spelling for "Review Text", "review_text" and "reviewText"."""
    plain = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold())) or name
    # A database's own "_id" often stands beside the review's "id".
    return f"_{plain}" if name.startswith("_") else plain


@lru_cache(maxsize=10_000)
def meanings(name: str) -> frozenset[str]:
    """The keys of VOCABULARY that the name's words fall under, and "unknown" for any other word."""
    words = _IDIOMS.sub("", " ".join(_words(_CAMEL_CASE.sub(" ", name[:_LONGEST_NAME])))).split()
    return frozenset(meaning for word in words for meaning in _meanings_of(word)) - {"filler"}


def means(name: str, meaning: str, *others: str) -> bool:
    """The name has `meaning`, and nothing beyond `others`: "Titre de l'avis" means a title."""
    return meaning in meanings(name) and meanings(name) <= {meaning, *others}


def is_question(name: str) -> bool:
    name = name[:_LONGEST_NAME]
    return "?" in name or "？" in name or len(name.split()) >= _WORDS_OF_A_QUESTION


def names_text(name: str) -> bool:
    return (
        fold(name) in NAMES["text"]
        or means(name, "text", "review", "person")
        or means(name, "review", "person")
        or any(means(name, half, "review", "text") for half in HALVES)
    )


def names_a_column(name: str) -> bool:
    """True of "Nom du produit", and false of what reviewers write, such as "Good hotel"."""
    found = meanings(name)
    is_label = bool(found) and found.isdisjoint({"unknown", "not", *HALVES})
    return is_label or fold(name) in _STANDARD or names_text(name)


def _words(text: str) -> list[str]:
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    words = re.split(r"[\s!-@[-`{-¿’、。]+", unicodedata.normalize("NFC", bare))
    return [word for word in words if len(word) > word.isascii()]


_MEANINGS: Final = {word: key for key, words in VOCABULARY.items() for word in _words(words)}
_ANY_WORD: Final = "|".join(sorted(_MEANINGS, key=len, reverse=True))
_ENDING: Final = r"(?<=\w{5})(?:[aeiuаеиуыя]|ов)$"
_PART: Final = re.compile(f"({_ANY_WORD})(?:s?(?={_ANY_WORD}|$)|{_ENDING}|(?<![a-zа-я]))|.")


@lru_cache(maxsize=10_000)
def _meanings_of(word: str) -> set[str]:
    """Splits endings and compounds, such as "Bewertungstext", "reviewid" and "商品名"."""
    found = {_MEANINGS.get(part, "unknown") for part in _PART.findall(word)}
    # In a script with spaces, a known word inside an unknown one is there by chance.
    return {"unknown"} if "unknown" in found and word < "\u0e00" else found
