"""Publishes one review. Any Kafka client can do the same."""

import asyncio
import json
import os

from aiokafka import AIOKafkaProducer

KAFKA = os.getenv("TOPICSTARS_KAFKA", "127.0.0.1:9092")


async def main() -> None:
    review = {"review_id": "r1", "text": "Great location but a filthy bathroom."}
    async with AIOKafkaProducer(bootstrap_servers=KAFKA, acks="all") as producer:
        await producer.send_and_wait("reviews.raw", json.dumps(review).encode())


asyncio.run(main())
