"""The one filter of every page, API call and report, and its condition in SQL."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import Annotated, Final

from pydantic import Field, ValidationInfo, field_validator

from topicstars.analytics.catalogue import Catalogue
from topicstars.analytics.entries import digest
from topicstars.analytics.forms import Form
from topicstars.analytics.schema import PARTS
from topicstars.analytics.snapshot import Snapshot, among
from topicstars.analytics.tags import having
from topicstars.errors import Refusal

METADATA: Final = "metadata."
WHOLE_OWN_STARS: Final = f"greatest(1, (own + {PARTS // 2}) // {PARTS})"
_MOST_FIELDS: Final = 20

Stars = Annotated[int, Field(ge=1, le=5)]


class Filter(Form):
    dotted = ("metadata", "without")

    since: date | None = Field(None, description="The first day, in UTC.")
    until: date | None = Field(None, description="The last day, in UTC.")
    item: str | None = Field(None, description="An item's id.")
    language: str | None = Field(None, description="A language's code, such as `en`.")
    reviewer_stars: list[Stars] = Field(
        [], description="The reviewer's own stars, scaled to 5 and rounded. Repeat it for several."
    )
    metadata: dict[str, str] = Field(
        {},
        max_length=_MOST_FIELDS,
        description="Written `metadata.FIELD=VALUE`, with dots in the name of a nested field.",
    )
    without: dict[str, str] = Field(
        {},
        max_length=_MOST_FIELDS,
        description="Leaves a segment out: `without.item=ID`, `without.metadata.FIELD=VALUE`.",
    )
    rated_like: str | None = Field(
        None, description="Only reviews rated by this model version, or by one that rates alike."
    )

    @field_validator("until")
    @classmethod
    def _is_in_order(cls, until: date | None, info: ValidationInfo) -> date | None:
        if until and until < (info.data.get("since") or until):
            raise ValueError("The last day comes before the first.")
        return until

    def only(self) -> "Filter":
        """The filter alone, of a query that has more fields."""
        return Filter.model_validate(self.parameters(Filter))

    def but(self, changes: Mapping[str, object]) -> "Filter":
        """Another filter, with some parameters set or, by None, unset."""
        changed = {**self.parameters(Filter), **changes}
        return Filter.model_validate({k: v for k, v in changed.items() if v is not None})


def condition(wanted: Filter, snapshot: Snapshot, catalogue: Catalogue) -> str:
    """Write the filter as SQL on `reviews`, `mentions` or `facts`. Raises Refusal."""
    parts = [on_days(wanted, snapshot, catalogue), *on_segments(wanted, snapshot)]
    return " AND ".join(parts)


def on_days(wanted: Filter, snapshot: Snapshot, catalogue: Catalogue) -> str:
    """The part of the condition that `by_day` can answer too."""
    parts = ["true"]
    if wanted.since:
        parts.append(f"day >= DATE '{wanted.since}'")
    if wanted.until:
        parts.append(f"day <= DATE '{wanted.until}'")
    if wanted.rated_like:
        yardstick = catalogue.yardstick(wanted.rated_like)
        alike = [c for c, v in snapshot.versions.items() if catalogue.yardstick(v) == yardstick]
        parts.append(among("version", alike))
    return " AND ".join(parts)


def on_segments(wanted: Filter, snapshot: Snapshot) -> Iterator[str]:
    for name, value in (("item", wanted.item), ("language", wanted.language)):
        if value:
            yield _in_segment(snapshot, name, value, name)
    if wanted.reviewer_stars:
        yield _with_own_stars(wanted.reviewer_stars)
    for field, value in wanted.metadata.items():
        yield _in_segment(snapshot, METADATA + field, value, METADATA + field)
    for name, value in wanted.without.items():
        yield f"NOT ({_in_segment(snapshot, name, value, f'without.{name}')})"


def check_segment(snapshot: Snapshot, name: str, parameter: str) -> None:
    """Refuse a name by which no reviews can be told apart."""
    if name.startswith(METADATA):
        field = name.removeprefix(METADATA)
        if not snapshot.rows(f"SELECT 1 FROM metadata WHERE field = {digest(field)} LIMIT 1"):
            raise Refusal(f"No review has the metadata field {field!r}.", field=parameter)
    elif name not in ("item", "language", "reviewer_stars"):
        raise Refusal("Use item, language, reviewer_stars or metadata.FIELD.", field=parameter)


def _in_segment(snapshot: Snapshot, name: str, value: str, parameter: str) -> str:
    check_segment(snapshot, name, parameter)
    if name == "item":
        return among("item", snapshot.codes("item", [value]).values())
    if name == "language":
        return among("language", snapshot.codes("language", [value.lower()]).values())
    if name == "reviewer_stars":
        if value not in list("12345"):
            raise Refusal("Stars are a whole number from 1 to 5.", field=parameter)
        return _with_own_stars([int(value)])
    return having(snapshot, digest(name.removeprefix(METADATA)), digest(value))


def _with_own_stars(stars: Iterable[int]) -> str:
    return f"(own IS NOT NULL AND {among(WHOLE_OWN_STARS, stars)})"
