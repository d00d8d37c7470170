"""How review sites and their exporters name columns. Within a role, the best name comes first."""

import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Final


def _of_review(words: str) -> list[str]:
    return [prefix + word for prefix in ("review", "reviews", "") for word in words.split()]


def _plain(words: str) -> list[str]:
    return words.split()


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

# Some sites ask for praise and complaints apart. Both are then the text.
TEXT_HALVES: Final = _plain("positivereview negativereview liked disliked pros cons")

_ALL_NAMES: Final = frozenset(TEXT_HALVES).union(*NAMES.values())


@lru_cache(maxsize=10_000)
def fold(name: str) -> str:
    """One spelling for "Review Text", "review_text" and "reviewText"."""
    plain = "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold())) or name
    # A database's own "_id" often stands beside the review's "id".
    return f"_{plain}" if name.startswith("_") else plain


def text_names(chosen: Mapping[str, tuple[str, ...]]) -> set[str]:
    return set(map(fold, chosen.get("text") or [*NAMES["text"], *TEXT_HALVES]))


def known_names(chosen: Mapping[str, tuple[str, ...]]) -> frozenset[str]:
    return _ALL_NAMES.union(fold(name) for names in chosen.values() for name in names)
