"""Requests that cannot be answered. The message says why."""

from topicstars.errors import NotFound, Refusal, Unavailable

__all__ = ["NotFound", "Refusal", "Unavailable"]
