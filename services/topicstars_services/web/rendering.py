"""The templates that the dashboard and the report share, and the formats they use."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import date, datetime
from types import MappingProxyType
from typing import Any, Final
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from topicstars import exact_json
from topicstars.analytics.alerts.wording import figures_of, title_of
from topicstars.analytics.figures.impact import MIN_FOR_IMPACT
from topicstars.analytics.figures.periods import spelt
from topicstars.analytics.figures.profiles import by_impact
from topicstars.analytics.figures.statistics import MIN_FOR_STARS, MIN_FOR_TREND
from topicstars.analytics.filters import Filter
from topicstars.analytics.listing import complaints_in, mentions_in
from topicstars.seeds import unwanted_seeds
from topicstars_services.web.charts import chart, sparkline
from topicstars_services.web.highlights import stretches, with_line_breaks
from topicstars_services.web.visit import VISIT

# The filter of the page that is being rendered, as parameters.
_KEPT: Final[ContextVar[Mapping[str, Any]]] = ContextVar("kept", default=MappingProxyType({}))


class Links:
    """Where a template's links lead. For None, it shows plain text."""

    def item(self, item_id: str) -> str | None:
        return self.listing("/item", id=item_id, item=None, **{"without.item": None})

    def review(self, review_id: str) -> str | None:
        return address("/review", id=review_id)

    def listing(self, path: str, /, **query: object) -> str | None:
        """Link to another page, under this page's filter."""
        return address(path, **{**_KEPT.get(), **query})

    def reviews(self, parameters: dict[str, Any], label: str | None = None) -> str | None:
        """Link to just these reviews. A report holds some of those that have a `label`."""
        return address("/reviews", **parameters)


@contextmanager
def keeping(wanted: Filter) -> Iterator[None]:
    token = _KEPT.set(wanted.parameters(Filter))
    try:
        yield
    finally:
        _KEPT.reset(token)


def templates(links: Links) -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        links=links,
        address=address,
        visit=VISIT.get,
        kept=_KEPT.get,
        complaints_in=complaints_in,
        mentions_in=mentions_in,
        by_impact=by_impact,
        chart=chart,
        sparkline=sparkline,
        MIN_FOR_IMPACT=MIN_FOR_IMPACT,
        stretches=stretches,
        MIN_FOR_STARS=MIN_FOR_STARS,
        MIN_FOR_TREND=MIN_FOR_TREND,
    )
    environment.filters.update(
        number="{:,}".format,
        decimal="{:.1f}".format,
        counted=_counted,
        percent=_percent,
        rate=_rate,
        signed=_signed,
        day=_day,
        alert_title=title_of,
        alert_figures=figures_of,
        as_json=lambda value: exact_json.dumps(value).decode(),
        minute=_minute,
        unwanted_seeds=unwanted_seeds,
        with_line_breaks=with_line_breaks,
    )
    return environment


def address(path: str, /, **query: object) -> str:
    """Ids go in the query, as a browser would resolve a path with one such as ".."."""
    query = {"project": VISIT.get().in_address, **query}
    given = {name: value for name, value in query.items() if value is not None}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.995 <= share < 1 else f"{share:.0%}"


def _rate(per_100: float) -> str:
    return f"{per_100:.2f}" if 0 < per_100 < 0.095 else f"{per_100:.1f}"


def _signed(value: float, digits: int = 1) -> str:
    return f"{value:{'+' if round(value, digits) else ''}z.{digits}f}".replace("-", "−")


def _day(moment: date | str) -> str:
    return spelt(date.fromisoformat(str(moment)[:10]))


def _minute(moment: datetime) -> str:
    return f"{_day(moment)}, {moment:%H:%M} UTC"
