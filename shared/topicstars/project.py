"""Projects' names. A review is its project and its `review_id`."""

import re
from typing import Final, Literal

from topicstars.errors import TopicstarsError
from topicstars.events import DEFAULT_PROJECT

# A name becomes part of collections' and files' names, on systems that may ignore case.
NAME_PATTERN: Final = r"[a-z0-9][a-z0-9_-]{0,62}"
NAME_RULE: Final = "up to 63 small letters a to z, digits, - and _, starting with a letter or digit"

State = Literal["live", "deleting", "deleted"]


class InvalidProject(TopicstarsError):
    pass


class UnknownProject(InvalidProject):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"there is no project {name!r}: `topicstars projects create {name}` makes it"
        )


def is_name(name: object) -> bool:
    return isinstance(name, str) and re.fullmatch(NAME_PATTERN, name) is not None


def checked_name(name: str) -> str:
    """Raises InvalidProject."""
    if not is_name(name):
        raise InvalidProject(f"a project's name has {NAME_RULE}")
    return name


def label_of(name: str, generation: int) -> str:
    """Tells a project from an earlier, deleted one of the same name."""
    return name if name == DEFAULT_PROJECT else f"{name}.{generation}"


def from_label(label: str) -> tuple[str, int]:
    name, _, generation = label.partition(".")
    return name, int(generation) if generation.isdecimal() else 0


def is_deleted(label: str, generation: int, state: State) -> bool:
    """Whether `label` is gone, given the latest generation of its name and that one's state."""
    return from_label(label)[1] < generation + (state != "live")
