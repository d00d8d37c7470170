"""Mistakes in a request's fields: saying them in plain words, and keeping a page's form."""

from collections.abc import Callable, Coroutine, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, Final
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from starlette.datastructures import QueryParams

from topicstars.errors import EditConflict, NotFound, TopicstarsError

# By the start of pydantic's name for the error.
_ADVICE: Final = {
    "missing": "This is needed.",
    "extra_forbidden": "There is no such field.",
    "string_too_long": "Use at most {max_length:,} characters.",
    "string_too_short": "Use {min_length:,} or more characters.",
    "too_long": "Give at most {max_length:,}.",
    "greater_than_equal": "Give {ge} or more.",
    "less_than_equal": "Give {le} or less.",
    "int_": "Give a whole number.",
    "float_": "Give a number.",
    "bool_": "Give true or false.",
    "date": "Give a date, such as 2025-01-31.",
    "literal_error": "Choose {expected}.",
    "value_error": "{error}",
    "json_invalid": "It is not JSON.",
}


@dataclass(frozen=True)
class Mistakes:
    """What the page being rendered must say of its address. `typed` is what the user sent."""

    typed: QueryParams = field(default_factory=QueryParams)
    messages: dict[str, str] = field(default_factory=dict)
    _placed: set[str] = field(default_factory=set)

    def place(self, name: str) -> str | None:
        """Give a field's message, and note that the page shows it beside that field."""
        self._placed.add(name)
        return self.messages.get(name)

    def unplaced(self) -> dict[str, str]:
        return {name: text for name, text in self.messages.items() if name not in self._placed}


_MISTAKES: Final[ContextVar[Mistakes | None]] = ContextVar("mistakes", default=None)


def page_mistakes() -> Mistakes:
    return _MISTAKES.get() or Mistakes()


def messages_by_field(error: Exception) -> dict[str, str]:
    """Say what is wrong with each field that an error names. A nested one is named `a.b`."""
    if isinstance(error, RequestValidationError):
        return {_field_of(fault): _advice(fault) for fault in error.errors()}
    if isinstance(error, TopicstarsError) and error.field:
        return {error.field: _as_sentence(str(error))}
    return {}


class FormPage(APIRoute):
    """A page that, given mistaken parameters, is made without them and says what they were."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        answer = super().get_route_handler()

        async def answer_despite_mistakes(request: Request) -> Response:
            mistakes = Mistakes(request.query_params)
            token = _MISTAKES.set(mistakes)
            try:
                return await attempt(request, mistakes)
            finally:
                _MISTAKES.reset(token)

        async def attempt(request: Request, mistakes: Mistakes) -> Response:
            try:
                return await answer(request)
            except (RequestValidationError, TopicstarsError) as error:
                found, given = messages_by_field(error), request.query_params
                if request.method != "GET" or not found or not found.keys() <= given.keys():
                    raise
                mistakes.messages.update(found)
                rest = urlencode([pair for pair in given.multi_items() if pair[0] not in found])
                scope = {**request.scope, "query_string": rest.encode()}
                try:
                    response = await attempt(Request(scope, request.receive), mistakes)
                except RequestValidationError:
                    # The page cannot do without that parameter.
                    raise error from None
                response.status_code = status_of(error)
                return response

        return answer_despite_mistakes


def status_of(error: Exception) -> HTTPStatus:
    if isinstance(error, EditConflict):
        return HTTPStatus.CONFLICT
    return HTTPStatus.NOT_FOUND if isinstance(error, NotFound) else HTTPStatus.UNPROCESSABLE_ENTITY


def _field_of(fault: Mapping[str, Any]) -> str:
    source, *path = fault["loc"]
    return ".".join(step for step in path if isinstance(step, str)) or source


def _advice(fault: Mapping[str, Any]) -> str:
    for kind, advice in _ADVICE.items():
        if fault["type"].startswith(kind):
            return advice.format_map(fault.get("ctx", {}))
    return f"{fault['msg']}."


def _as_sentence(message: str) -> str:
    """The library words its errors to follow the command line's `Error:`."""
    return f"{message[:1].upper()}{message[1:].removesuffix('.')}."
