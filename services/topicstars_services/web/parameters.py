"""Refuses query parameters that a route does not have, since ignoring one would mislead."""

from collections.abc import Iterator

from fastapi import Request
from fastapi.dependencies.models import Dependant
from pydantic import BaseModel

from topicstars.errors import Refusal


async def refuse_unknown(request: Request) -> None:
    """A route that takes its parameters as one `Form` leaves this to the form."""
    known = dict(_parameters(request.scope["route"].dependant))
    if any(isinstance(kind, type) and issubclass(kind, BaseModel) for kind in known.values()):
        return
    for name in request.query_params:
        if name not in known:
            raise Refusal(f"There is no parameter {name!r}.", field=name)


def _parameters(dependant: Dependant) -> Iterator[tuple[str, object]]:
    for field in dependant.query_params:
        yield field.alias, field.field_info.annotation
    for dependency in dependant.dependencies:
        yield from _parameters(dependency)
