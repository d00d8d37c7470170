"""The benchmark's yardstick: a plain Faust agent that passes each message on untouched.

It has the same event loop as our workers, and the producer settings that make Faust fastest.
"""

import sys
from tempfile import TemporaryDirectory
from typing import Any

import faust
import uvloop

from topicstars_services.settings import KafkaSettings


async def serve(stage: str, scratch: str) -> None:
    kafka = KafkaSettings()
    app = faust.App(
        kafka.group(stage),
        broker=f"kafka://{kafka.kafka}",
        datadir=scratch,
        key_serializer="raw",
        value_serializer="raw",
        broker_max_poll_records=500,
        producer_linger=0.005,
        producer_max_batch_size=256_000,
        topic_allow_declare=False,
        topic_disable_leader=True,
        web_enabled=False,
    )
    [source] = kafka.topics.read_by[stage]
    target = app.topic(kafka.topics[kafka.topics.index(source) + 1])

    async def pass_on(stream: Any) -> None:
        async for key, value in stream.items():
            await target.send(key=key, value=value)

    app.agent(app.topic(source))(pass_on)
    await app.start()
    await app.wait()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        uvloop.run(serve(sys.argv[-1], folder))
