"""Errors whose message tells a user what to change.

TopicstarsError
├── InvalidReview      one record is malformed, mistyped or over a limit
├── InvalidTopics      a topics file, rename or merge makes no sense
│   └── EditConflict   someone else changed the same thing first
├── InvalidCorrection  a correction, or a sheet of them, makes no sense
├── InvalidModel       a model file is damaged, or comes from a later release
├── Refusal            a question about the figures makes no sense
├── NotFound           it names what does not exist
├── Unavailable        it cannot be answered just now
├── MissingResource    word vectors or NLTK's data are not at hand
└── TooFewReviews      there is not enough text to discover topics
"""


class TopicstarsError(Exception):
    """`field` names the parameter at fault, so that a form can show the message beside it."""

    def __init__(self, message: str = "", *, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class InvalidReview(TopicstarsError):
    """The message never quotes the review, so it is safe to log."""


class InvalidTopics(TopicstarsError):
    pass


class InvalidCorrection(TopicstarsError):
    pass


class EditConflict(InvalidTopics):
    pass


class InvalidModel(TopicstarsError):
    pass


class MissingResource(TopicstarsError):
    pass


class TooFewReviews(TopicstarsError):
    pass


class Refusal(TopicstarsError):
    pass


class NotFound(TopicstarsError):
    pass


class Unavailable(TopicstarsError):
    """Asking again later may work."""
