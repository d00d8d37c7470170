"""The real servers that `topicstars up` runs, on free ports."""

from contextlib import contextmanager

from topicstars_services.local.servers import Kafka, Mongo, free_port

# Lets tests notice a killed worker sooner than a broker allows by default.
_IMPATIENT = {"group.min.session.timeout.ms": "1000"}


@contextmanager
def running(server):
    server.start()
    try:
        yield server
    finally:
        server.stop(grace=0)


def running_kafka(folder, *, listeners=None, properties=None):
    properties = _IMPATIENT | (properties or {})
    return running(Kafka(folder, free_port(), listeners=listeners, properties=properties))


def running_mongo(folder):
    return running(Mongo(folder, free_port()))
