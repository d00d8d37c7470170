"""Which project a request is about, and what its sender may do."""

from contextvars import ContextVar
from dataclasses import dataclass
from urllib.parse import unquote_plus

from topicstars.events import DEFAULT_PROJECT


@dataclass(frozen=True, slots=True)
class Visit:
    """`named` is the project in the address or the token, and `choices` are the picker's."""

    named: str | None = None
    choices: tuple[str, ...] = ()
    is_confined: bool = False
    may_write: bool = True

    @property
    def project(self) -> str:
        return self.named or DEFAULT_PROJECT

    @property
    def in_address(self) -> str | None:
        return None if self.project == DEFAULT_PROJECT else self.project

    @property
    def option(self) -> str:
        """What follows a command that a page suggests."""
        return f" --project {self.project}" if self.in_address else ""


# Set for each request by the guard. A report has no request.
VISIT: ContextVar[Visit] = ContextVar("visit", default=Visit())  # noqa: B039


def take_project(query: bytes) -> tuple[set[str], bytes]:
    """The projects that a query string names, and the rest of it, which is all that routes see."""
    named, rest = set(), []
    for pair in query.split(b"&"):
        name, _, value = map(unquote_plus, pair.decode("latin-1").partition("="))
        if name == "project":
            named.add(value)
        else:
            rest.append(pair)
    return named - {""}, b"&".join(rest)
