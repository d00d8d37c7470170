"""Requests that cannot be answered. The message says why."""

from topicstars.errors import TopicstarsError


class Refusal(TopicstarsError):
    pass


class NotFound(TopicstarsError):
    pass


class Unavailable(TopicstarsError):
    """Asking again later may work."""
