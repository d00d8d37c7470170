"""Where reviews are read from, and what the user has said about the file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Final, Literal

from topicstars.errors import TopicstarsError

Format = Literal["csv", "json", "xlsx", "parquet", "text"]
DateOrder = Literal["day-first", "month-first"]

STANDARD_INPUT: Final = Path("-")
SAMPLE: Final = Path(__file__).parents[1] / "sample.csv"


class UnreadableFile(TopicstarsError):
    """The file is malformed, or can be read in more than one way."""


@dataclass(frozen=True, slots=True)
class Source:
    path: Path
    format: Format | None = None
    encoding: str | None = None
    sheet: str | None = None
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The user's choice of columns by role. An empty choice switches the role off."""
    keep: tuple[str, ...] = ()
    origin: str | None = None
    """The site or app that the reviews come from, which goes into every review's id."""
    date_order: DateOrder | None = None
    stars_max: int | None = None

    @property
    def name(self) -> str:
        return "standard input" if self.path == STANDARD_INPUT else self.path.name
