"""Prints each review's stars, and drops repeats and outdated results."""

import asyncio
import json
import os

from aiokafka import AIOKafkaConsumer

KAFKA = os.getenv("TOPICSTARS_KAFKA", "127.0.0.1:9092")


async def main() -> None:
    highest: dict[
        tuple[str, str], str
    ] = {}  # In a real subscriber, a column beside the stored ratings.
    consumer = AIOKafkaConsumer(
        "reviews.rated", bootstrap_servers=KAFKA, auto_offset_reset="earliest"
    )
    async with consumer:
        async for message in consumer:
            event = json.loads(message.value)
            review = event["project"], event["review_id"]
            if event["sequence"] > highest.get(review, ""):
                highest[review] = event["sequence"]
                stars = {rating["topic"]: rating["stars"] for rating in event["ratings"]}
                print(event["review_id"], event["status"], stars, flush=True)


asyncio.run(main())
