"""The dashboard, its JSON API, and the report that needs no server."""


def run() -> None:
    # Imported late, so that the report loads neither MongoDB's client nor Kafka's.
    from topicstars_services.web.server import serve

    serve()
