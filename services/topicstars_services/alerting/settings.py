"""The alerter's settings."""

from pydantic import Field, HttpUrl, Secret, SecretStr

from topicstars.analytics.alerts.event import Sensitivity
from topicstars_services.settings import Settings


class AlerterSettings(Settings):
    alert_sensitivity: Sensitivity = Field(
        "normal", description="`low`, `normal` or `high`: higher gives earlier and more alerts."
    )
    alert_settle_seconds: float = Field(
        10, ge=0, description="Alerts wait this long after an import or a re-rating of old reviews."
    )
    webhook_url: Secret[HttpUrl] | None = Field(
        None, description="Where to post alerts, such as a Slack incoming webhook."
    )
    webhook_secret: SecretStr | None = Field(None, description="The key that signs each post.")
    webhook_timeout_seconds: float = Field(
        10, gt=0, description="How long one try at a post may take."
    )
