"""Empties a project's outboxes. Each outlet gets every event, at its own pace."""

from typing import Final

import orjson
import structlog

from topicstars.analytics.alerts.wording import QUOTED_REVIEWS
from topicstars_services.alerting.message import message_of
from topicstars_services.alerting.settings import AlerterSettings
from topicstars_services.alerting.webhook import Undelivered, post
from topicstars_services.kafka.clients import Message, deliver, open_producer
from topicstars_services.monitoring import metrics
from topicstars_services.settings import KafkaSettings
from topicstars_services.store.alerts import AlertStore
from topicstars_services.store.connection import Database
from topicstars_services.store.document import read_rated
from topicstars_services.store.reviews import ReviewStore

_LONGEST_WAIT_SECONDS: Final = 300

log = structlog.get_logger()


async def send_to_kafka(database: Database, kafka: KafkaSettings) -> None:
    """Raises KafkaUnavailable."""
    store, topic = AlertStore(database), kafka.topics.alerts
    if not (due := await store.due("kafka")):
        return
    async with open_producer(kafka, topic) as producer:
        for alert in (pending.alert for pending in due):
            message = Message(topic, orjson.dumps(alert), alert["alert_id"].encode())
            await deliver(producer, [message])
            await store.delivered("kafka", alert)


async def send_to_webhook(database: Database, settings: AlerterSettings) -> None:
    """Try each event that is due. Quotes are read anew each time, so none outlives an erasure."""
    store = AlertStore(database)
    for pending in await store.due("webhook"):
        alert = pending.alert
        review_ids = alert["review_ids"][:QUOTED_REVIEWS]
        documents = await ReviewStore(database).read(review_ids)
        reviews = [event for each in documents if (event := read_rated(each, database.project))]
        delivery_id = f"{alert['alert_id']}-{alert['state']}"
        try:
            await post(settings, delivery_id, message_of(alert, reviews))
        except Undelivered as error:
            wait = min(max(2**pending.tries, error.wait), _LONGEST_WAIT_SECONDS)
            log.warning("the webhook failed", delivery=delivery_id, reason=str(error), wait=wait)
            metrics.WEBHOOK_POSTS.labels("failed").inc()
            await store.postpone("webhook", pending, str(error), wait)
        else:
            metrics.WEBHOOK_POSTS.labels("delivered").inc()
            await store.delivered("webhook", alert)
