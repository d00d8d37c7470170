"""The templates that the dashboard and the report share, and the formats they use."""

from datetime import date, datetime
from urllib.parse import urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined

from topicstars import exact_json
from topicstars.seeds import unwanted_seeds
from topicstars_services.web.charts import chart
from topicstars_services.web.figures.statistics import MIN_FOR_STARS, MIN_FOR_TREND
from topicstars_services.web.highlights import stretches, with_line_breaks
from topicstars_services.web.visit import VISIT


class Links:
    """Where a template's links lead. For None, it shows plain text."""

    def item(self, item_id: str) -> str | None:
        return address("/item", id=item_id)

    def review(self, review_id: str) -> str | None:
        return address("/review", id=review_id)

    def listing(self, path: str, **query: object) -> str | None:
        return address(path, **query)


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
        chart=chart,
        stretches=stretches,
        MIN_FOR_STARS=MIN_FOR_STARS,
        MIN_FOR_TREND=MIN_FOR_TREND,
    )
    environment.filters.update(
        number="{:,}".format,
        decimal="{:.1f}".format,
        counted=_counted,
        percent=_percent,
        signed=_signed,
        day=_day,
        as_json=lambda value: exact_json.dumps(value).decode(),
        minute=_minute,
        unwanted_seeds=unwanted_seeds,
        with_line_breaks=with_line_breaks,
    )
    return environment


def address(path: str, **query: object) -> str:
    """Ids go in the query, as a browser would resolve a path with one such as ".."."""
    query = {"project": VISIT.get().in_address, **query}
    given = {name: value for name, value in query.items() if value is not None}
    return f"{path}?{urlencode(given, doseq=True)}" if given else path


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.995 <= share < 1 else f"{share:.0%}"


def _signed(value: float) -> str:
    return f"{value:+z.1f}".replace("-", "−")


def _day(moment: date | str) -> str:
    day = date.fromisoformat(str(moment)[:10])
    return f"{day.day} {day:%b %Y}"


def _minute(moment: datetime) -> str:
    return f"{_day(moment)}, {moment:%H:%M} UTC"
