"""Every metric of ours. prometheus_client adds `process_*`, for CPU and memory."""

from typing import Final

from prometheus_client import Counter, Gauge, Histogram

_STAGE: Final = ["stage"]

READY: Final = Gauge("topicstars_ready", "1 while the readiness check passes.", _STAGE)
WAITING: Final = Gauge("topicstars_waiting", "1 while paused for a model or MongoDB.", _STAGE)
REVIEWS: Final = Counter("topicstars_reviews_total", "Reviews handled, repeats included.", _STAGE)
DEAD_LETTERS: Final = Counter("topicstars_dead_letters_total", "Dead letters sent.", _STAGE)
PASSED_OVER: Final = Counter(
    "topicstars_passed_over_total", "Reviews left for the trainer, for want of their model."
)
BATCH_SECONDS: Final = Histogram(
    "topicstars_batch_seconds", "Time from taking a batch to acknowledging it.", _STAGE
)
LAG: Final = Gauge(
    "topicstars_lag_messages", "Uncommitted messages in this worker's partitions.", _STAGE
)
COMMIT_STALL: Final = Gauge(
    "topicstars_commit_stall_seconds",
    "The longest that one of those partitions has lagged with no commit, pauses aside.",
    _STAGE,
)
MODEL: Final = Gauge(
    "topicstars_model_info",
    "1 for the active version, once loaded.",
    [*_STAGE, "project", "version"],
)
MODEL_ACTIVATED: Final = Gauge(
    "topicstars_model_activated_timestamp_seconds",
    "When that version was activated.",
    [*_STAGE, "project"],
)
TRAININGS: Final = Counter(
    "topicstars_trainings_total",
    "Training runs, by outcome: activated, stored, refused or failed.",
    ["outcome"],
)
ALERTS: Final = Counter(
    "topicstars_alerts_total", "Alerts' events, by state: firing or resolved.", ["state"]
)
WEBHOOK_POSTS: Final = Counter(
    "topicstars_webhook_posts_total", "Tries at the webhook: delivered or failed.", ["outcome"]
)
