"""An alert as a message that Slack accepts, in which others' words can neither mention nor link."""

import html
import re
from collections.abc import Sequence
from typing import Final

import orjson

from topicstars.analytics.alerts.event import Alert
from topicstars.analytics.alerts.wording import figures_of, quotes_of, title_of
from topicstars.events import DEFAULT_PROJECT, Rated

_MOST_RELATED: Final = 3
# Where a chat would see a mention, a channel, an address or a Markdown link, even in plain text.
_JOINTS: Final = re.compile(r"(?<=[@#:\]])(?=\S)(?!\d+\b)|(?<=[.。])(?=[^\W\d])|(?<=:)(?=//)")
_ZERO_WIDTH_SPACE: Final = "\u200b"


def message_of(alert: Alert, reviews: Sequence[Rated]) -> bytes:
    """Write the body of a post. `text` is for people, and `alert` for programs."""
    is_firing = alert["state"] == "firing"
    heading = f"{'Rising' if is_firing else 'Resolved'}: {title_of(alert['about'])}"
    places = [f"item {alert['item_id']}"] if alert["item_id"] else []
    places += [f"project {alert['project']}"] if alert["project"] != DEFAULT_PROJECT else []
    until = f" to {alert['resolved_at'][:10]}" if alert["resolved_at"] else ""
    lines = [
        heading + (f" ({', '.join(places)})" if places else ""),
        f"{'Since' if is_firing else 'From'} {alert['since'][:10]}{until}: {figures_of(alert)}.",
    ]
    if alert["related"]:
        lines.append("With it: " + "; ".join(map(title_of, alert["related"][:_MOST_RELATED])))
    if is_firing:
        lines += [f"“{quote.text}”" for quote in quotes_of(alert, reviews)]
    text = "\n".join(map(_inert, lines))
    plain = dict.fromkeys(("mrkdwn", "link_names", "unfurl_links", "unfurl_media"), False)
    return orjson.dumps({"text": text, **plain, "alert": alert})


def _inert(line: str) -> str:
    return html.escape(_JOINTS.sub(_ZERO_WIDTH_SPACE, " ".join(line.split())), quote=False)
